cli_library = static_library(
  'cli',
  'arguments.cpp',
  'command.cpp',
  'compare_command.cpp',
  'dump_commands.cpp',
  'help.cpp',
  'inspect_command.cpp',
  'job_commands.cpp',
  'shard_commands.cpp',
  'signals.cpp',
  'terminal.cpp',
  'ui_command.cpp',
  dependencies: [rowdiff_dep, shard_dep, ui_dep, dependency('CLI11')],
)
cli_dep = declare_dependency(link_with: cli_library, dependencies: rowdiff_dep)
program_main = files('main.cpp')

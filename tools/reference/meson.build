reference = executable(
  'reference',
  files('bash.cpp', 'fish.cpp', 'main.cpp', 'manual.cpp', 'vocabulary.cpp', 'zsh.cpp'),
  dependencies: cli_dep,
)
run_target('manual', command: [reference, 'update', manual])
test('manual', reference, args: ['check', manual], suite: 'cli')

reference_files = []
foreach command : ['cat', 'dump', 'inspect', 'run', 'shard', 'ui']
  reference_files += custom_target(
    output: 'rowdiff-@0@.1'.format(command),
    command: [reference, 'page', command],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach

completions = {
  'bash': ['bash-completion/completions', 'rowdiff'],
  'fish': ['fish/vendor_completions.d', 'rowdiff.fish'],
  'zsh': ['zsh/site-functions', '_rowdiff'],
}
foreach shell, place : completions
  reference_files += custom_target(
    shell + '-completion',
    output: place[1],
    command: [reference, 'completion', shell],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / place[0],
  )
endforeach

# Checks rowdiff's answer on a small copy of every workload. No time is judged.
test(
  'workloads',
  find_program(meson.project_source_root() / 'tools/bench'),
  args: ['--built', meson.project_build_root(), '--rows=10000', '--runs=1', '--no-peer'],
  depends: [program, table_generator],
  suite: 'bench',
)

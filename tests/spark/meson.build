# Spark comes from conda-forge, which `tools/test spark` sees to, so the suite runs only when it is named.
add_test_setup('usual', exclude_suites: 'spark', is_default: true)
test(
  'spark',
  find_program('python3'),
  args: [
    '-B',
    files('spark_test.py'),
    meson.project_build_root() / 'spark/bin/spark-submit',
    meson.project_build_root() / 'rowdiff',
  ],
  depends: program,
  suite: 'spark',
  timeout: 180,
)

test(
  'report in a browser',
  find_program('python3'),
  args: ['-B', files('report_test.py'), meson.project_build_root() / 'rowdiff'],
  suite: 'browser',
  timeout: 60,
)

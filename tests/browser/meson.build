test(
  'report in a browser',
  find_program('python3'),
  args: ['-B', files('report_test.py'), meson.project_build_root() / 'rowdiff'],
  suite: 'browser',
  timeout: 60,
)

foreach name, script : {'page in a browser': 'ui_test.py', 'page server': 'ui_server_test.py'}
  test(
    name,
    find_program('python3'),
    args: ['-B', files(script), meson.project_build_root() / 'rowdiff'],
    suite: 'browser',
    timeout: 120,
  )
endforeach

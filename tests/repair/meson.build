test(
  'repair',
  executable(
    'repair_test',
    files('property_test.cpp', 'script_test.cpp', 'shortcut_test.cpp'),
    dependencies: test_dep,
    override_options: ['optimization=0'],
  ),
  depends: program,
  suite: 'repair',
  timeout: 300,
)

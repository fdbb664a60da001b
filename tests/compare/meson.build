compare_test = executable(
  'compare_test',
  files('lagging_copy_test.cpp', 'levels_test.cpp'),
  dependencies: test_dep,
  # Its time goes into the servers.
  override_options: ['optimization=0'],
)
test('levels and live tables', compare_test, suite: 'compare', timeout: 120)

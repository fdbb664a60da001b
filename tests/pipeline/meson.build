pipeline_test = executable(
  'pipeline_test',
  'deadline_test.cpp',
  'forged_dump_test.cpp',
  'naive_test.cpp',
  'sort_test.cpp',
  'text_test.cpp',
  dependencies: test_dep,
)
test('pipeline', pipeline_test, suite: 'pipeline', timeout: 600)

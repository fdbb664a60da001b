test(
  'report',
  executable('report_test', 'feed.cpp', 'formats_test.cpp', 'outputs_test.cpp', dependencies: test_dep),
  suite: 'report',
)

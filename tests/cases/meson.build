cases_test = executable(
  'cases_test',
  files('answer.cpp', 'case_files.cpp', 'cases_test.cpp', 'modes.cpp', 'repair.cpp'),
  dependencies: [test_dep, dependency('tomlplusplus'), cpp.find_library('boost_json')],
  # Its time goes into other programs.
  override_options: ['optimization=0'],
)
foreach kind : ['comparisons', 'commands', 'repairs']
  test(kind, cases_test, args: ['--test-case=' + kind], depends: program, suite: 'cases', timeout: 120, priority: 1)
endforeach

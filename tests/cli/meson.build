cli_test = executable('cli_test', 'command_line_test.cpp', 'dump_test.cpp', dependencies: [test_dep, cli_dep])
test('cli', cli_test, depends: program, suite: 'cli', timeout: 600)

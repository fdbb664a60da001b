reference = executable('reference', 'main.cpp', dependencies: cli_dep)
run_target('manual', command: [reference, 'update', manual])
test('manual', reference, args: ['check', manual], suite: 'cli')

faulty_calls = shared_module('faulty_calls', 'faulty_calls.cpp', dependencies: dependency('dl'))

foreach name : ['calls', 'allocations', 'limits', 'servers', 'passwords']
  test(
    name,
    # Debian's own interpreter is the one that finds python3-aiosmtpd.
    find_program('/usr/bin/python3'),
    args: ['-B', files(name + '_test.py')],
    env: {
      'ROWDIFF': program.full_path(),
      'ROWDIFF_FAULTY_CALLS': faulty_calls.full_path(),
      'PYTHONPATH': meson.project_source_root() / 'tools' + ':' + meson.project_source_root() / 'tests/job',
    },
    depends: [program, faulty_calls],
    suite: 'faults',
    timeout: 180,
  )
endforeach

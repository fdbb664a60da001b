# A sanitizer's build runs neither under an emulator nor in a program that was linked without it.
if get_option('b_sanitize') == 'none'
  install_tests = {
    'installed files': [files('install_test.py'), meson.project_build_root()],
    'completions': [files('completion_test.py'), meson.project_build_root()],
  }
  if host_machine.cpu_family() == 'x86_64'
    install_tests += {'old processors': [files('processor_test.py'), program, table_generator]}
  endif
  foreach name, arguments : install_tests
    test(
      name,
      find_program('python3'),
      args: ['-B', arguments],
      env: {'CXX': ' '.join(cpp.cmd_array())},
      depends: [program, reference_files],
      suite: 'install',
      timeout: 180,
    )
  endforeach
endif

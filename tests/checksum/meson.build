checksum_test = executable(
  'checksum_test',
  files('both_methods.cpp', 'property_test.cpp', 'traps_test.cpp'),
  dependencies: test_dep,
  # Its time goes into other programs.
  override_options: ['optimization=0'],
)
checksum_settings = {'depends': program, 'suite': 'checksum', 'timeout': 600}
test('checksums', checksum_test, args: ['--test-suite-exclude=alone'], kwargs: checksum_settings)
# It changes a setting of the whole server.
test('checksums-alone', checksum_test, args: ['--test-suite=alone'], is_parallel: false, kwargs: checksum_settings)
test(
  'network',
  find_program('network_test.py'),
  args: [program],
  env: {'PYTHONPATH': meson.project_source_root() / 'tools', 'PYTHONDONTWRITEBYTECODE': '1'},
  kwargs: checksum_settings,
)

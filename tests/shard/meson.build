shard_test = executable(
  'shard_test',
  files('property_test.cpp'),
  dependencies: test_dep,
  # Its time goes into other programs.
  override_options: ['optimization=0'],
)
test('shards against one run', shard_test, depends: program, suite: 'shard', timeout: 120)

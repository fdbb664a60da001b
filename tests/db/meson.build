# Their time goes into the servers.
unoptimized = ['optimization=0']

# It copies every cell, which is slow under a sanitizer unless it is optimized.
db_reading = static_library('db_reading', 'reading.cpp', dependencies: test_dep, override_options: ['optimization=1'])

db_test = executable(
  'db_test',
  files('catalog_test.cpp', 'connecting_test.cpp', 'exactness_test.cpp', 'round_trip_test.cpp', 'streaming_test.cpp'),
  link_with: db_reading,
  dependencies: test_dep,
  override_options: unoptimized,
)
test('db', db_test, depends: program, suite: 'db', timeout: 180, priority: 1)

scripted_driver = shared_module('scripted_driver', 'scripted_driver.cpp', include_directories: '..', override_options: unoptimized)
scripted_test = executable(
  'scripted_test',
  'scripted_test.cpp',
  link_with: db_reading,
  dependencies: [test_dep, dependency('dl')],
  override_options: unoptimized,
)
test('scripted drivers', scripted_test, depends: scripted_driver, suite: 'db')

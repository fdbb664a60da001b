test_support = static_library(
  'test_support',
  files('process.cpp', 'scratch_database.cpp', 'scratch_folder.cpp'),
  cpp_args: [
    '-DROWDIFF_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
    '-DROWDIFF_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  ],
  include_directories: '..',
  dependencies: rowdiff_dep,
)
test_dep = declare_dependency(
  link_with: [test_main, test_support],
  dependencies: [rowdiff_dep, doctest],
  include_directories: '..',
)

test('support', executable('support_test', 'support_test.cpp', dependencies: test_dep), suite: 'support')

project(
  'rowdiff',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'cpp_std=c++20',
    'warning_level=3',
    'buildtype=release',
    'optimization=2',
    # Most of the time for one file goes into library headers, so many files are compiled as one.
    'unity=on',
    'unity_size=40',
  ],
)

cpp = meson.get_compiler('cpp')
add_project_arguments(
  cpp.get_supported_arguments('-Wshadow', '-Wnon-virtual-dtor', '-Woverloaded-virtual', '-Wimplicit-fallthrough'),
  # Designated initializers leave the other members at their defaults on purpose.
  '-Wno-missing-field-initializers',
  # GCC 12 reports overlaps that cannot happen in std::string's operator+.
  cpp.get_supported_arguments('-Wno-restrict'),
  language: 'cpp',
)

if cpp.get_id() == 'clang'
  # The std::stable_sort of GCC 12's library calls a function that the same library has deprecated.
  add_project_arguments('-Wno-deprecated-declarations', language: 'cpp')
  # doctest's macros use __COUNTER__.
  add_project_arguments(cpp.get_supported_arguments('-Wno-c2y-extensions'), language: 'cpp')
  if get_option('b_sanitize').contains('undefined')
    unchecked = meson.project_source_root() / 'tools/variants/undefined.ignore'
    add_project_arguments('-fsanitize-ignorelist=' + unchecked, language: 'cpp')
  endif
elif cpp.get_id() == 'gcc' and get_option('unity') != 'off'
  # GCC takes each file of a unit for a header, and stops inlining in a large unit before the hot loops are done.
  add_project_arguments('-Wno-subobject-linkage', '--param=inline-unit-growth=100', language: 'cpp')
endif

subdir('src')
program = executable(
  'rowdiff',
  program_main,
  cpp_args: '-DROWDIFF_VERSION="@0@"'.format(meson.project_version()),
  dependencies: cli_dep,
  install: true,
)

install_data('tools/rowdiff-spark.py', install_dir: get_option('bindir'))

install_subdir('include/rowdiff', install_dir: get_option('includedir'))
# The library is static, since its structures change from release to release.
import('pkgconfig').generate(rowdiff_library, description: 'Tells exactly how two large tables differ')

manual = files('man/rowdiff.1')
install_man(manual)
doc_folder = get_option('datadir') / 'doc/rowdiff'
install_data('README.md', 'CHANGELOG.md', install_dir: doc_folder)
install_subdir('docs', install_dir: doc_folder)

subdir('tools/generate')
subdir('tools/reference')
if get_option('tests')
  subdir('tests')
endif

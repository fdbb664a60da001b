# Each folder adds its files and the libraries that it uses.
sources = []
libraries = [dependency('threads'), dependency('fmt')]

# `sources += embed.process('page.css')` gives a header "page.css.h" with the file as `assets::kPageCss`.
embed = generator(find_program('../tools/embed'), output: '@PLAINNAME@.h', arguments: ['@INPUT@', '@OUTPUT@'])

subdir('base')
subdir('row')
subdir('sort')
subdir('text')
subdir('db')
subdir('merge')
subdir('report')
subdir('compare')
subdir('job')

headers = include_directories('.', '../include')
rowdiff_library = static_library(
  'rowdiff',
  sources,
  include_directories: headers,
  dependencies: libraries,
  install: true,
)
rowdiff_dep = declare_dependency(link_with: rowdiff_library, include_directories: headers, dependencies: libraries)

subdir('shard')
subdir('ui')
subdir('cli')

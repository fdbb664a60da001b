libraries += [dependency('boost', modules: ['iostreams']), dependency('libhwy'), dependency('libisal'), dependency('libzstd')]
sources += files(
  'blocks.cpp',
  'decoding.cpp',
  'decompressor.cpp',
  'field.cpp',
  'header_search.cpp',
  'preamble.cpp',
  'record_stream.cpp',
  'sample.cpp',
  'scanner.cpp',
  'text_layout.cpp',
  'text_source.cpp',
  'vector_scan.cpp',
)

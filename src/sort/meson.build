libraries += [dependency('libhwy-contrib'), dependency('libxxhash'), dependency('libzstd')]
sources += files(
  'key_sorter.cpp',
  'row_pile.cpp',
  'run.cpp',
  'run_builder.cpp',
  'run_stream.cpp',
  'run_writer.cpp',
  'sorted_rows.cpp',
  'zstd_codec.cpp',
)

libraries += [dependency('libhwy-contrib'), dependency('libxxhash'), dependency('libzstd')]
sources += files(
  'block_file.cpp',
  'dump_block.cpp',
  'dump_format.cpp',
  'dump_source.cpp',
  'dump_writer.cpp',
  'key_sorter.cpp',
  'row_pile.cpp',
  'run.cpp',
  'run_builder.cpp',
  'run_stream.cpp',
  'run_writer.cpp',
  'sorted_rows.cpp',
  'zstd_codec.cpp',
)

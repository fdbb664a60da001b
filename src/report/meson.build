libraries += [dependency('libisal'), dependency('libzstd')]
sources += files(
  'columns.cpp',
  'compressor.cpp',
  'csv_field.cpp',
  'csv_writer.cpp',
  'destination.cpp',
  'excerpt.cpp',
  'findings.cpp',
  'formats.cpp',
  'glyph.cpp',
  'json_text.cpp',
  'jsonl_writer.cpp',
  'key_writer.cpp',
  'line_writer.cpp',
  'report.cpp',
  'summary_json.cpp',
  'summary_words.cpp',
  'text_table.cpp',
  'text_value.cpp',
  'text_writer.cpp',
)

subdir('html')
subdir('sql')

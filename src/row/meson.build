libraries += dependency('libutf8proc')
sources += files(
  'order_check.cpp',
  'packed_layout.cpp',
  'schema.cpp',
  'side_rows.cpp',
)

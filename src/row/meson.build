libraries += dependency('libutf8proc')
sources += files(
  'packed_layout.cpp',
  'schema.cpp',
)

sources += files(
  'listener.cpp',
  'merge.cpp',
  'repeated_key.cpp',
  'row_judge.cpp',
  'slicer.cpp',
)

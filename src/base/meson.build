sources += files(
  'buffer.cpp',
  'deadline.cpp',
  'file.cpp',
  'input.cpp',
  'machine.cpp',
  'mapping.cpp',
  'output_folder.cpp',
  'parallel.cpp',
  'shell.cpp',
  'spool.cpp',
  'words.cpp',
)

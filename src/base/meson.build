sources += files('buffer.cpp', 'file.cpp', 'parallel.cpp', 'spool.cpp', 'words.cpp')

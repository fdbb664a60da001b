sources += files('capacity.cpp', 'mariadb.cpp', 'postgresql.cpp', 'sqlite.cpp', 'writable_table.cpp')

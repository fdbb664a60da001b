sources += files('doubts.cpp', 'new_value.cpp', 'repair_plan.cpp', 'shortcut.cpp', 'sql_writer.cpp', 'statements.cpp')

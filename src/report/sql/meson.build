sources += files('doubts.cpp', 'new_value.cpp', 'repair_plan.cpp', 'sql_writer.cpp', 'statements.cpp')

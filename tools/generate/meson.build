table_generator = executable('generate', 'main.cpp', 'shapes.cpp', dependencies: rowdiff_dep, build_by_default: false)

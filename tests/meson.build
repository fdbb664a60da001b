doctest = dependency('doctest')
test_main = static_library('test_main', 'main.cpp', dependencies: doctest)
test_dep = declare_dependency(link_with: test_main, dependencies: [rowdiff_dep, doctest], include_directories: '.')

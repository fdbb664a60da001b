doctest = dependency('doctest')
test_main = static_library('test_main', 'main.cpp', dependencies: doctest)
subdir('support')
subdir('cases')

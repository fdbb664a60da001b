test(
  'row',
  executable(
    'row_test',
    files('column.cpp', 'diagnosis_test.cpp', 'property_test.cpp', 'rules_test.cpp'),
    dependencies: test_dep,
  ),
  suite: 'row',
)

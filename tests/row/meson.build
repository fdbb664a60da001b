rule_helpers = files('column.cpp', 'consistency.cpp')
test(
  'row',
  executable(
    'row_test',
    rule_helpers,
    files('diagnosis_test.cpp', 'property_test.cpp', 'rules_test.cpp'),
    dependencies: test_dep,
  ),
  suite: 'row',
)

docs_environment = environment()
foreach folder : ['tools', 'tests/install', 'tests/job']
  docs_environment.append('PYTHONPATH', meson.project_source_root() / folder)
endforeach

# Debian's own interpreter is the one that finds python3-aiosmtpd.
test(
  'examples, links and options',
  find_program('/usr/bin/python3'),
  args: ['-B', files('docs_test.py'), program],
  env: docs_environment,
  suite: 'docs',
  timeout: 120,
)

test('layers', find_program('python3'), args: ['-B', files('layers_test.py')], suite: 'docs')

# Debian's own interpreter is the one that finds python3-aiosmtpd.
test(
  'nightly job and mail',
  find_program('/usr/bin/python3'),
  args: ['-B', files('nightly_test.py'), meson.project_build_root() / 'rowdiff'],
  depends: program,
  suite: 'job',
  timeout: 120,
)

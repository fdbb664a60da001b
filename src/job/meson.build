# libcurl is loaded when a mail is sent, so only its headers are used here.
libraries += [dependency('tomlplusplus'), dependency('dl'), dependency('libcurl').partial_dependency(compile_args: true)]
sources += files(
  'connections.cpp',
  'history.cpp',
  'index_page.cpp',
  'job_file.cpp',
  'job_options.cpp',
  'job_text.cpp',
  'junit.cpp',
  'mail.cpp',
  'mail_settings.cpp',
  'report_folder.cpp',
  'result.cpp',
  'run_check.cpp',
  'run_job.cpp',
  'runner.cpp',
  'schema_differences.cpp',
  'selection.cpp',
  'settings.cpp',
  'smtp.cpp',
  'tables.cpp',
  'toml_text.cpp',
  'toml_writing.cpp',
  'variables.cpp',
)
sources += embed.process('index.css', 'index.html')

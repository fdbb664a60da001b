sources += files(
  'html.cpp',
  'html_writer.cpp',
  'page.cpp',
  'row_sample.cpp',
  'rows_section.cpp',
  'saved_difference.cpp',
  'strip.cpp',
  'summary_section.cpp',
)
sources += embed.process(
  'page.css',
  'page.html',
  'report.css',
  'rows.html',
  'rows.js',
  'strip.html',
  'summary.html',
)

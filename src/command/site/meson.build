store_sources += files(
  'address.c',
  'facts.c',
  'files.c',
  'filing.c',
  'frame.c',
  'identity.c',
  'intake.c',
  'list-page.c',
  'lists.c',
  'manifest.c',
  'paths.c',
  'publish.c',
  'site.c',
  'threads.c',
)

store_headers += library_headers

store_sources += custom_target(
  output: 'style-sheets.h',
  input: ['bar.css', 'frame.css', 'lists.css'],
  command: make_style_sheets,
)

store_sources += custom_target(
  output: 'search-script.h',
  input: 'search.js',
  command: [python, files('make_search_script.py'), '@OUTPUT@', '@INPUT@'],
)

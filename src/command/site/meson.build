store_sources += files(
  'index.c',
  'site.c',
)

store_sources += custom_target(
  output: 'style-sheets.h',
  input: 'index.css',
  command: make_style_sheets,
)

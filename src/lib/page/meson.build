library_sources += files(
  'direction.c',
  'page.c',
  'plain-text.c',
  'render.c',
  'shell.c',
  'writer.c',
)

subdir('sanitise')

make_style_sheets = [python, files('make_style_sheets.py'), '@OUTPUT@', '@INPUT@']
generated_headers += custom_target(
  output: 'style-sheets.h',
  input: ['box.css', 'corner.css', 'page.css'],
  command: make_style_sheets,
)

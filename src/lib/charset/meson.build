library_sources += files(
  'ascii-view.c',
  'charset.c',
  'converter.c',
  'corrections.c',
  'east-asian.c',
  'multibyte.c',
  'to-utf8.c',
  'unicode.c',
)

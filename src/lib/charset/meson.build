library_sources += files(
  'ascii-view.c',
  'charset.c',
  'multibyte.c',
  'to-utf8.c',
  'unicode.c',
)

library_sources += files(
  'bare-url.c',
  'text.c',
  'uuencode.c',
)

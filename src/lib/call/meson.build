library_sources += files(
  'call.c',
  'options.c',
)

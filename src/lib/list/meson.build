library_sources += files(
  'copies.c',
  'describer.c',
  'lister.c',
)

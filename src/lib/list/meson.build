library_sources += files(
  'copies.c',
  'coverage.c',
  'describer.c',
  'lister.c',
  'visible-urls.c',
)

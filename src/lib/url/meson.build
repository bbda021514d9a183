library_sources += files(
  'ascii.c',
  'not-urls.c',
  'resolve.c',
  'scheme.c',
  'split.c',
  'whatwg.c',
)

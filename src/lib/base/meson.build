library_sources += files(
  'base.c',
  'feed.c',
  'header-url.c',
  'scope.c',
)

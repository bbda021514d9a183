library_sources += files(
  'document.c',
  'links.c',
  'part.c',
  'walk.c',
)

library_sources += files(
  'elements.c',
  'looks.c',
  'media.c',
  'properties.c',
  'selectors.c',
  'sheets.c',
  'tree.c',
)

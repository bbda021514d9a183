library_sources += files(
  'blocks.c',
  'document.c',
  'elements.c',
  'inlines.c',
  'looks.c',
  'media.c',
  'properties.c',
  'selectors.c',
  'sheets.c',
  'tree.c',
)

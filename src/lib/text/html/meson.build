library_sources += files(
  'blocks.c',
  'document.c',
  'inlines.c',
)

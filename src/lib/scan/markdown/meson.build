library_sources += files(
  'blocks.c',
  'escapes.c',
  'html.c',
  'labels.c',
  'link.c',
  'markdown.c',
)

library_sources += files(
  'allowed.c',
  'anchors.c',
  'attributes.c',
  'box-style.c',
  'box-tables.c',
  'disarm.c',
  'document.c',
  'markup.c',
  'resource.c',
  'selectors.c',
  'style.c',
)

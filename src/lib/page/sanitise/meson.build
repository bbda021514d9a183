library_sources += files(
  'allowed.c',
  'anchors.c',
  'attributes.c',
  'box-style.c',
  'disarm.c',
  'document.c',
  'markup.c',
  'resource.c',
  'style.c',
)

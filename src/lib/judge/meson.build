library_sources += files(
  'anchors.c',
  'armour.c',
  'protection.c',
  'related.c',
  'verdict.c',
)

library_sources += files(
  'anchors.c',
  'armour.c',
  'link-edits.c',
  'link.c',
  'protection.c',
  'read-back.c',
  'related.c',
  'verdict.c',
)

library_sources += files(
  'document.c',
  'linkless.c',
  'links.c',
  'loose-text.c',
  'part.c',
  'problem.c',
  'walk.c',
)

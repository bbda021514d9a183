library_sources += files(
  'document.c',
  'links.c',
  'loose-text.c',
  'part.c',
  'problem.c',
  'walk.c',
)

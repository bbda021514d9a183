library_sources += files(
  'characters.c',
  'flow.c',
  'grid.c',
  'links.c',
  'plain.c',
  'printer.c',
  'render.c',
  'shown.c',
  'tables.c',
  'typeset.c',
  'wrap.c',
)

loaded_libraries += {'libunibreak': 'unibreak'}

subdir('html')

library_sources += files(
  'header.c',
  'place.c',
  'purpose.c',
  'reading.c',
  'reference.c',
)

wide_sources += files('header-items.c')

subdir('css')
subdir('html')
subdir('markdown')
subdir('text')

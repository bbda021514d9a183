library_sources += files(
  'buffer.c',
  'edits.c',
  'escapes.c',
  'numbering.c',
  'shared-library.c',
  'span.c',
  'string-table.c',
  'wide.c',
)

wide_sources += files('search.c')

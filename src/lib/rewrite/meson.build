library_sources += files(
  'link-edits.c',
  'rewriter.c',
)

library_sources += files(
  'rewriter.c',
)

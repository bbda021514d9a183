library_sources += files(
  'choice.c',
  'enriched.c',
  'files.c',
  'first-body.c',
  'plain-text.c',
  'present.c',
  'presentation.c',
  'sections.c',
  'source.c',
  'substance.c',
  'wingdings.c',
  'workbook.c',
)

library_sources += files(
  'budget.c',
  'options.c',
)

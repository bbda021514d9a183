library_sources += files(
  'declared-charset.c',
  'entities.c',
  'html.c',
  'open-elements.c',
  'skip.c',
  'values.c',
)

wide_sources += files('candidates.c', 'reader.c')

generated_headers += custom_target(
  output: 'entity-table.inc',
  input: 'make_entity_table.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

library_sources += custom_target(
  output: 'names.c',
  input: 'names.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

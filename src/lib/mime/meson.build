library_sources += files(
  'base64.c',
  'body.c',
  'date.c',
  'encoded-words.c',
  'entity.c',
  'field.c',
  'gmime.c',
  'header-text.c',
  'header.c',
  'other-formats.c',
  'parameter.c',
  'quoted-printable.c',
  'size-fields.c',
  'tree.c',
  'uuencode.c',
)

wide_sources += files(
  'base64-digits.c',
  'header-lines.c',
  'quoted-printable-decoder.c',
)

generated_headers += custom_target(
  output: 'packings.inc',
  input: 'make_packings.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

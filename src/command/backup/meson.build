store_sources += files(
  'backup.c',
  'catalogue.c',
  'fingerprint.c',
  'record.c',
  'restore.c',
)

# xxHash is inlined.
store_headers += dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

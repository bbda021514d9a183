store_sources += files(
  'as-sent.c',
  'emlx.c',
  'folder.c',
  'foreign.c',
  'mail-file.c',
  'mail-reader.c',
  'mail-writer.c',
  'maildir.c',
  'mbox-swap.c',
  'mbox.c',
  'named-path.c',
  'separator.c',
)

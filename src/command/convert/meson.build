store_sources += files(
  'convert.c',
  'copy.c',
  'folder-files.c',
  'in-place.c',
  'long-text.c',
  'pass.c',
  'pipeline.c',
  'reports.c',
  'run.c',
  'tasks.c',
  'tree.c',
)

archive_sources = files(
  '../archive/archive.c',
  '../archive/backup.c',
  '../archive/error.c',
  '../archive/files.c',
  '../archive/filter.c',
  '../archive/folder.c',
  '../archive/folders.c',
  '../archive/in-place.c',
  '../archive/listing.c',
  '../archive/lock.c',
  '../archive/mail-file.c',
  '../archive/maildir.c',
  '../archive/mbox.c',
  '../archive/metadata.c',
  '../archive/named-path.c',
  '../archive/output.c',
  '../archive/pipeline.c',
  '../archive/reader.c',
  '../archive/run.c',
  '../archive/separator.c',
  '../archive/source.c',
  '../archive/staged.c',
  '../archive/stream.c',
  '../archive/visit.c',
)

command_sources = files(
  'convert.c',
  'explain.c',
  'io.c',
  'links.c',
  'main.c',
  'parse.c',
  'progress.c',
  'resolve.c',
  'rewrite.c',
  'settings.c',
  'status.c',
  'summary.c',
  'text.c',
)

archive_dependencies = [
  core_dep,
  dependency('zlib'),
  dependency('threads'),
  cc.find_library('lockfile', has_headers: 'lockfile.h'),
]
archive_dep = declare_dependency(
  link_with: static_library('archive', archive_sources, dependencies: archive_dependencies),
  dependencies: archive_dependencies,
)

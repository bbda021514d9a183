store_sources = files(
  '../io/compression.c',
  '../io/directory.c',
  '../io/error.c',
  '../io/input.c',
  '../io/linux.c',
  '../io/lock.c',
  '../io/metadata.c',
  '../io/output-file.c',
  '../io/output.c',
  '../io/staged.c',
  '../io/text.c',
  '../mailbox/emlx.c',
  '../mailbox/folder.c',
  '../mailbox/foreign.c',
  '../mailbox/mail-file.c',
  '../mailbox/mail-reader.c',
  '../mailbox/mail-writer.c',
  '../mailbox/maildir.c',
  '../mailbox/mbox-swap.c',
  '../mailbox/mbox.c',
  '../mailbox/named-path.c',
  '../mailbox/separator.c',
  '../backup/backup.c',
  '../backup/catalogue.c',
  '../backup/fingerprint.c',
  '../backup/record.c',
  '../backup/restore.c',
  '../convert/convert.c',
  '../convert/copy.c',
  '../convert/folder-files.c',
  '../convert/in-place.c',
  '../convert/long-text.c',
  '../convert/pass.c',
  '../convert/pipeline.c',
  '../convert/reports.c',
  '../convert/run.c',
  '../convert/site.c',
  '../convert/tasks.c',
  '../convert/tree.c',
  '../page/index.c',
)

command_sources = files(
  'browser.c',
  'convert.c',
  'explain.c',
  'links.c',
  'main.c',
  'options.c',
  'parse.c',
  'progress.c',
  'repeats.c',
  'resolve.c',
  'rewrite.c',
  'settings.c',
  'status.c',
  'streams.c',
  'summary.c',
  'undo.c',
  'view.c',
)

# Only their headers are used here: xxHash is inlined, and the rest are loaded when they are needed.
headers_only = []
cc.has_header('bzlib.h', required: true)
cc.has_header('libdeflate.h', required: true)
foreach name : ['libxxhash', 'zlib', 'liblzma', 'libzstd']
  headers_only += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

store_dependencies = [core_dep, dependency('threads')]
store_dep = declare_dependency(
  link_with: static_library('stores', store_sources, style_sheets, dependencies: store_dependencies + headers_only),
  dependencies: store_dependencies,
)

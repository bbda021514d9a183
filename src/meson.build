library_sources = files(
  'bytes/buffer.c',
  'bytes/edits.c',
  'bytes/escapes.c',
  'bytes/search.c',
  'bytes/span.c',
  'url/ascii.c',
  'url/resolve.c',
  'url/scheme.c',
  'url/split.c',
  'mime/base64.c',
  'mime/body.c',
  'charset/ascii-view.c',
  'charset/charset.c',
  'charset/multibyte.c',
  'charset/to-utf8.c',
  'charset/unicode.c',
  'mime/field.c',
  'mime/gmime.c',
  'mime/header.c',
  'mime/size-fields.c',
  'mime/other-formats.c',
  'mime/parameter.c',
  'mime/quoted-printable.c',
  'mime/tree.c',
  'mime/encoded-words.c',
  'scan/bare-url.c',
  'scan/css.c',
  'scan/entities.c',
  'scan/header.c',
  'scan/html-names.c',
  'scan/html-reader.c',
  'scan/html-skip.c',
  'scan/html-values.c',
  'scan/html.c',
  'scan/markdown-blocks.c',
  'scan/markdown-escapes.c',
  'scan/markdown-html.c',
  'scan/markdown-labels.c',
  'scan/markdown-link.c',
  'scan/markdown.c',
  'scan/place.c',
  'scan/reference.c',
  'scan/text.c',
  'scan/uuencode.c',
  'rewrite/anchors.c',
  'rewrite/armour.c',
  'rewrite/base.c',
  'rewrite/bridge.c',
  'rewrite/content.c',
  'rewrite/edit.c',
  'rewrite/guess.c',
  'rewrite/headers.c',
  'rewrite/job.c',
  'rewrite/location.c',
  'rewrite/names.c',
  'rewrite/options.c',
  'rewrite/public-url.c',
  'rewrite/related.c',
  'rewrite/report.c',
  'rewrite/result.c',
  'rewrite/scope.c',
  'rewrite/site.c',
  'rewrite/table.c',
  'rewrite/types.c',
  'rewrite/verdict.c',
  'rewrite/walk.c',
)

entity_table = custom_target(
  output: 'entity-table.inc',
  input: 'scan/make-entity-table.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

internal_include = [public_include, include_directories('.')]

core = static_library(
  'core',
  library_sources,
  entity_table,
  include_directories: internal_include,
  dependencies: [glib, gmime],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core,
  include_directories: internal_include,
  dependencies: [glib, gmime],
)

libbasemail = shared_library(
  'basemail',
  link_whole: core,
  dependencies: [glib, gmime],
  version: meson.project_version(),
  install: true,
)

# Merged into one object, the internal symbols can be made local, so that names such as
# buffer_grow cannot collide with those of a program that links the static library.
merged = custom_target(
  output: 'merged.o',
  input: core.extract_all_objects(recursive: false),
  command: [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'],
)
sealed = custom_target(
  output: 'basemail.o',
  input: merged,
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)
libbasemail_static = static_library('basemail', sealed, dependencies: [glib, gmime], install: true)

basemail_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? libbasemail_static : libbasemail,
  include_directories: public_include,
  dependencies: [glib, gmime],
)
meson.override_dependency('basemail', basemail_dep)

if get_option('command')
  subdir('cli')
endif

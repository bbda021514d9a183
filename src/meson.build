library_sources = files(
  'bytes/buffer.c',
  'bytes/edits.c',
  'bytes/escapes.c',
  'bytes/span.c',
  'bytes/string-table.c',
  'bytes/wide.c',
  'url/ascii.c',
  'url/not-urls.c',
  'url/resolve.c',
  'url/scheme.c',
  'url/split.c',
  'url/whatwg.c',
  'charset/ascii-view.c',
  'charset/charset.c',
  'charset/multibyte.c',
  'charset/to-utf8.c',
  'charset/unicode.c',
  'mime/base64.c',
  'mime/body.c',
  'mime/encoded-words.c',
  'mime/entity.c',
  'mime/field.c',
  'mime/gmime.c',
  'mime/header.c',
  'mime/other-formats.c',
  'mime/parameter.c',
  'mime/quoted-printable.c',
  'mime/size-fields.c',
  'mime/tree.c',
  'scan/bare-url.c',
  'scan/css.c',
  'scan/declared-charset.c',
  'scan/entities.c',
  'scan/header.c',
  'scan/html-open-elements.c',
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
  'scan/purpose.c',
  'scan/reading.c',
  'scan/reference.c',
  'scan/text.c',
  'scan/uuencode.c',
  'call/budget.c',
  'call/options.c',
  'base/base.c',
  'base/feed.c',
  'base/header-url.c',
  'base/scope.c',
  'keep/anchors.c',
  'keep/armour.c',
  'keep/protection.c',
  'keep/related.c',
  'keep/verdict.c',
  'walk/document.c',
  'walk/links.c',
  'walk/part.c',
  'walk/walk.c',
  'rewrite/link-edits.c',
  'rewrite/rewriter.c',
  'report/copies.c',
  'report/describer.c',
  'report/lister.c',
  'page/allowed.c',
  'page/anchors.c',
  'page/attributes.c',
  'page/box-style.c',
  'page/choice.c',
  'page/document.c',
  'page/enriched.c',
  'page/escape.c',
  'page/files.c',
  'page/headers.c',
  'page/markup.c',
  'page/page.c',
  'page/plain-text.c',
  'page/render.c',
  'page/resource.c',
  'page/shell.c',
  'page/source.c',
  'page/style.c',
  'api/cancellable.c',
  'api/enum-names.c',
  'api/gmime-message.c',
  'api/inspect.c',
  'api/options.c',
  'api/page.c',
  'api/rewrite.c',
  'api/types.c',
  'api/url.c',
  'api/version.c',
)

# These are compiled once for each width of vector. See bytes/wide.h.
wide_sources = files(
  'bytes/search.c',
  'mime/base64-digits.c',
  'mime/header-lines.c',
  'mime/quoted-printable-decoder.c',
  'scan/css-sieve.c',
  'scan/html-sieve.c',
)

vector_flags = {'16': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  vector_flags += {'32': avx2, '64': [avx2, '-mavx512bw', '-mavx512vbmi']}
endif

entity_table = custom_target(
  output: 'entity-table.inc',
  input: 'scan/make_entity_table.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

html_names = custom_target(
  output: 'html-names.c',
  input: 'scan/html_names.py',
  command: [python, '@INPUT@', '@OUTPUT@'],
)

style_sheets = custom_target(
  output: 'style-sheets.h',
  input: ['page/make_style_sheets.py', 'page/box.css', 'page/corner.css', 'page/index.css', 'page/page.css'],
  command: [python, '@INPUT0@', '@OUTPUT@', '@INPUT1@', '@INPUT2@', '@INPUT3@', '@INPUT4@'],
)

enum_types = import('gnome').mkenums(
  'enum-types',
  sources: public_header,
  c_template: 'api/enum-types.c.in',
)

version_parts = meson.project_version().split('.')

internal_include = [public_include, include_directories('.')]

wide_objects = []
foreach size, flags : vector_flags
  wide_objects += static_library(
    'wide' + size,
    wide_sources,
    c_args: ['-DVECTOR_SIZE=' + size, flags],
    include_directories: internal_include,
    dependencies: [glib, gmime],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ).extract_all_objects(recursive: false)
endforeach

core = static_library(
  'core',
  library_sources,
  entity_table,
  html_names,
  style_sheets,
  enum_types,
  objects: wide_objects,
  c_args: [
    '-DPROJECT_MAJOR_VERSION=' + version_parts[0],
    '-DPROJECT_MINOR_VERSION=' + version_parts[1],
    '-DPROJECT_MICRO_VERSION=' + version_parts[2],
  ],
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
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'api/symbols.map',
  link_depends: 'api/symbols.map',
  dependencies: [glib, gmime],
  version: meson.project_version(),
  install: true,
)

# Merged into one object, the internal symbols can be made local, so that names such as
# buffer_grow cannot collide with those of a program that links the static library.
merged = custom_target(
  output: 'merged.o',
  input: [core.extract_all_objects(recursive: false), wide_objects],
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

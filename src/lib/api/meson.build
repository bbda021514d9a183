library_sources += files(
  'cancellable.c',
  'enum-names.c',
  'gmime-message.c',
  'inspect.c',
  'options.c',
  'page.c',
  'rewrite.c',
  'target-options.c',
  'text.c',
  'types.c',
  'url.c',
  'version.c',
)

library_sources += import('gnome').mkenums(
  'enum-types',
  sources: public_header,
  c_template: 'enum-types.c.in',
)

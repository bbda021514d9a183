sample_messages = meson.project_source_root() / 'samples/messages'

support_dep = declare_dependency(
  link_with: static_library(
    'support',
    files(
      'support/cases.c',
      'support/files.c',
      'support/model.c',
      'support/promises.c',
      'support/survey.c',
      'support/unit.c',
    ),
    dependencies: [core_dep, cmocka],
  ),
  include_directories: '.',
  link_args: separate_link_args,
  dependencies: core_dep,
)

subdir('fuzz')
if not get_option('fuzz')
  subdir('unit')
  subdir('faults')
endif

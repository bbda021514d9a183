samples_folder = meson.project_source_root() / 'samples'

support_dep = declare_dependency(
  link_with: static_library(
    'support',
    files('support/files.c', 'support/model.c', 'support/promises.c'),
    dependencies: core_dep,
  ),
  include_directories: '.',
  dependencies: core_dep,
)

subdir('fuzz')

project('basemail-claws', 'c', default_options: ['c_std=gnu11', 'warning_level=2'])

claws = dependency('claws-mail', include_type: 'system')

shared_module(
  'basemail',
  'plugin.c',
  name_prefix: '',
  dependencies: [claws, dependency('gtk+-3.0', include_type: 'system'), dependency('basemail')],
  install: true,
  install_dir: claws.get_variable('plugindir'),
)

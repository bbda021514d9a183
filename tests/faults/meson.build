shared_module(
  'faults',
  'faults.c',
  name_prefix: '',
  c_args: '-U_FORTIFY_SOURCE',
  dependencies: [glib, cc.find_library('dl', required: false)],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
)

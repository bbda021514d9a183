units = [
  'api',
  'bases',
  'charsets',
  'css',
  'encodings',
  'feeds',
  'gmime',
  'html',
  'limits',
  'markdown',
  'mbox',
  'memory',
  'related',
  'resolve',
  'search',
  'structure',
  'text',
  'trees',
]

flags = [
  # The rows of a table leave out the fields that they do not use.
  '-Wno-missing-field-initializers',
  # Sanitizers make stack frames several times as large.
  '-DSTACK_FACTOR=@0@'.format(get_option('b_sanitize') == 'none' ? 1 : 16),
]

foreach unit : units
  test(
    unit,
    executable(unit, unit + '.c', c_args: flags, dependencies: [support_dep, store_dep, cmocka]),
    args: sample_messages,
    env: {'G_SLICE': 'always-malloc'},
    timeout: 120,
  )
endforeach

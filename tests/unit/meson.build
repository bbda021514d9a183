units = [
  'api',
  'bare-urls',
  'bases',
  'browsers',
  'charsets',
  'css',
  'dates',
  'decoding',
  'encodings',
  'feeds',
  'formats',
  'gmime',
  'html',
  'limits',
  'markdown',
  'mbox',
  'memory',
  'output',
  'page',
  'pager',
  'plugins',
  'read-back',
  'related',
  'resolve',
  'retarget',
  'retarget-memory',
  'search',
  'splices',
  'structure',
  'text',
  'trees',
  'vectors',
  'wrappers',
  'writer',
]

flags = [
  # The rows of a table leave out the fields that they do not use.
  '-Wno-missing-field-initializers',
  '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
]

# Hiding a feature from the C library makes the wide files use narrower vectors.
hidden_features = {'-without-avx512': 'AVX512BW', '-without-avx2': 'AVX2'}

foreach unit : units
  program = executable(
    unit,
    unit + '.c',
    c_args: flags,
    dependencies: [support_dep, store_dep, cmocka],
  )
  test(unit, program, args: sample_messages, env: {'G_SLICE': 'always-malloc'}, timeout: 120)
  if unit in ['search', 'vectors']
    foreach suffix, feature : hidden_features
      tunables = 'glibc.cpu.hwcaps=-' + feature
      test(unit + suffix, program, env: {'GLIBC_TUNABLES': tunables}, timeout: 120)
    endforeach
  endif
endforeach

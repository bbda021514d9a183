targets = [
  'candidates',
  'containers',
  'css',
  'encodings',
  'header',
  'html',
  'invitation',
  'markdown',
  'mbox',
  'mork',
  'page',
  'pager',
  'resolver',
  'retarget',
  'rewrite',
  'text',
  'undo',
  'walker',
]

foreach target : targets
  program = executable(
    'fuzz-' + target,
    target + '.c',
    get_option('fuzz') ? 'engine.c' : 'replay.c',
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: [support_dep, store_dep, target == 'page' ? dependency('gumbo') : []],
  )
  if not get_option('fuzz')
    test(
      'replay-' + target,
      program,
      args: [sample_messages, meson.current_source_dir() / 'regressions'],
    )
  endif
endforeach

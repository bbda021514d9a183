targets = [
  'walker',
  'html',
  'css',
  'text',
  'markdown',
  'header',
  'resolver',
  'encodings',
  'mbox',
  'undo',
  'rewrite',
  'page',
]

foreach target : targets
  program = executable(
    'fuzz-' + target,
    target + '.c',
    get_option('fuzz') ? 'engine.c' : 'replay.c',
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    dependencies: [support_dep, store_dep],
  )
  if not get_option('fuzz')
    test(
      'replay-' + target,
      program,
      args: [sample_messages, meson.current_source_dir() / 'regressions'],
    )
  endif
endforeach

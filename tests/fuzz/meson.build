# Each C file here that defines fuzz() is a target.
search = 'grep -l "^void fuzz(" "$0"/*.c | xargs basename -s .c'
targets = run_command('sh', '-c', search, meson.current_source_dir(), check: true).stdout().split()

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

library_sources += files(
  'archive.c',
  'destination.c',
  'host.c',
  'map.c',
  'retarget.c',
  'tracking.c',
  'wrapper-decoders.c',
  'wrappers.c',
)

loaded_libraries += {'libidn2': 'idn2', 'libpsl': 'psl'}

library_sources += files(
  'compressed-rtf.c',
  'container.c',
  'invitation.c',
  'media-types.c',
  'repack.c',
  'signed-data.c',
  'tnef.c',
)

loaded_libraries += {'gnutls': 'gnutls', 'libical': 'ical'}

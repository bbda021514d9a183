libxml = dependency('libxml-2.0', include_type: 'system')
uriparser = dependency('liburiparser', include_type: 'system')

executable('start', 'start.c', dependencies: dependency('glib-2.0', include_type: 'system'))
executable('peer-filter', 'peer-filter.c', 'peer.c', dependencies: [gmime, libxml])
executable('library', 'library.c', 'peer.c', dependencies: [basemail_dep, libxml])
executable('resolver', 'resolver.c', dependencies: [basemail_dep, uriparser])

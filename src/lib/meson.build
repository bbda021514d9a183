# Each folder adds to these lists.
library_sources = []
wide_sources = [] # compiled once for each width of vector; see bytes/wide.h
generated_headers = []
# Libraries that are loaded only when a message needs them: pkg-config's name, and the linker's.
loaded_libraries = {}

subdir('bytes')
subdir('url')
subdir('charset')
subdir('mime')
subdir('scan')
subdir('call')
subdir('formats')
subdir('base')
subdir('target')
subdir('judge')
subdir('walk')
subdir('rewrite')
subdir('list')
subdir('window')
subdir('present')
subdir('page')
subdir('text')
subdir('api')

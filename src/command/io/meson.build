store_sources += files(
  'compression.c',
  'directory.c',
  'error.c',
  'input.c',
  'linux.c',
  'lock.c',
  'metadata.c',
  'output-file.c',
  'output.c',
  'staged.c',
  'text.c',
)

# Only their headers are used here: the libraries are loaded when they are needed.
cc.has_header('bzlib.h', required: true)
cc.has_header('libdeflate.h', required: true)
foreach name : ['zlib', 'liblzma', 'libzstd']
  store_headers += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

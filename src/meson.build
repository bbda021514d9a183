subdir('lib')

vector_flags = {'16': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mbmi', '-mbmi2', '-mlzcnt', '-mpopcnt']
  vector_flags += {'32': avx2, '64': [avx2, '-mavx512bw', '-mavx512vbmi', '-mavx512vbmi2']}
endif

# The file to load is the one that goes with the headers, whose name differs between releases.
library_headers = []
foreach package, name : loaded_libraries
  found = dependency(package, include_type: 'system')
  file = found.get_variable(pkgconfig: 'libdir') / 'lib@0@.so'.format(name)
  listing = run_command('objdump', '-p', file, check: true).stdout()
  soname = listing.split('SONAME')[1].split()[0]
  library_headers += declare_dependency(
    compile_args: '-DSONAME_@0@="@1@"'.format(name.to_upper(), soname),
    dependencies: found.partial_dependency(compile_args: true, includes: true),
  )
endforeach

version_parts = meson.project_version().split('.')

internal_include = [public_include, include_directories('lib')]

wide_objects = []
foreach size, flags : vector_flags
  wide_objects += static_library(
    'wide' + size,
    wide_sources,
    generated_headers,
    c_args: ['-DVECTOR_SIZE=' + size, flags],
    include_directories: internal_include,
    dependencies: [glib, gmime],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ).extract_all_objects(recursive: false)
endforeach

core = static_library(
  'core',
  library_sources,
  generated_headers,
  objects: wide_objects,
  c_args: [
    '-DPROJECT_MAJOR_VERSION=' + version_parts[0],
    '-DPROJECT_MINOR_VERSION=' + version_parts[1],
    '-DPROJECT_MICRO_VERSION=' + version_parts[2],
  ],
  include_directories: internal_include,
  dependencies: [glib, gmime, library_headers],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  sources: generated_headers,
  link_with: core,
  include_directories: internal_include,
  dependencies: [glib, gmime],
)

libbasemail = shared_library(
  'basemail',
  link_whole: core,
  link_args: [
    whole_program_args,
    '-Wl,--version-script=' + meson.current_source_dir() / 'lib/api/symbols.map',
  ],
  link_depends: 'lib/api/symbols.map',
  dependencies: [glib, gmime],
  version: meson.project_version(),
  install: true,
)

# Merged into one object, the internal symbols can be made local, so that names such as
# buffer_grow cannot collide with those of a program that links the static library.
merged = custom_target(
  output: 'merged.o',
  input: [core.extract_all_objects(recursive: false), wide_objects],
  command: [cc.cmd_array(), separate_link_args, '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'],
)
sealed = custom_target(
  output: 'basemail.o',
  input: merged,
  command: [
    [find_program('objcopy'), '--localize-hidden', '--remove-section=.gnu.*lto_*'],
    ['@INPUT@', '@OUTPUT@'],
  ],
)
libbasemail_static = static_library('basemail', sealed, dependencies: [glib, gmime], install: true)

basemail_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? libbasemail_static : libbasemail,
  include_directories: public_include,
  dependencies: [glib, gmime],
)
meson.override_dependency('basemail', basemail_dep)

if get_option('command')
  subdir('command')
endif

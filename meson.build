project(
  'basemail',
  'c',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release', 'b_pie=true'],
)

cc = meson.get_compiler('c')
python = find_program('python3')

hardening = ['-fstack-protector-strong', '-fstack-clash-protection', '-fcf-protection']
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  hardening += ['-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2']
endif
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="basemail"',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
    '-fno-plt',
    # On x86, GCC would clear a small structure with "rep stos", which is slow to start.
    '-mstringop-strategy=libcall',
  ),
  cc.get_supported_arguments(hardening),
  language: 'c',
)
add_project_link_arguments(
  cc.get_supported_link_arguments('-Wl,-z,relro', '-Wl,-z,now', '-Wl,-z,noexecstack'),
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
  add_project_link_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# A link passes through a dozen small files, so the command and the shared library are each
# optimised as a whole. The objects have ordinary code too, which the tests link much sooner.
whole_program_args = []
separate_link_args = []
if cc.get_id() == 'gcc' and get_option('optimization') in ['3', 'plain']
  whole_program_args = ['-flto=auto']
  separate_link_args = ['-fno-lto']
  add_project_arguments(whole_program_args, '-ffat-lto-objects', language: 'c')
endif

glib = dependency('gobject-2.0', version: '>= 2.68', include_type: 'system')
gmime = dependency('gmime-3.0', version: '>= 3.2', include_type: 'system')

public_include = include_directories('include')
public_header = files('include/basemail.h')

subdir('src')

if get_option('command')
  basemail = executable(
    'basemail',
    command_sources,
    c_args: '-DVERSION="@0@"'.format(meson.project_version()),
    link_args: whole_program_args,
    dependencies: store_dep,
    install: true,
  )
  install_man('docs/man/basemail.1')
endif

install_headers(public_header)
install_man('docs/man/libbasemail.3')
subdir('data')

cmocka = dependency('cmocka', required: get_option('tests').disable_auto_if(meson.is_subproject()))
if cmocka.found() and get_option('command')
  subdir('tests')
endif

if get_option('bench')
  subdir('bench')
endif

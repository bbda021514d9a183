import('pkgconfig').generate(
  name: 'basemail',
  description: 'Shows, lists and mends the links in e-mail',
  libraries: ['-L${libdir}', '-lbasemail'],
  requires: ['gmime-3.0', 'gobject-2.0'],
)

if get_option('command')
  install_data(
    'completion.bash',
    rename: 'basemail',
    install_dir: get_option('datadir') / 'bash-completion/completions',
  )
  install_data(
    'completion.zsh',
    rename: '_basemail',
    install_dir: get_option('datadir') / 'zsh/site-functions',
  )
endif

introspection = get_option('introspection').disable_auto_if(
  meson.is_subproject() or meson.is_cross_build() or get_option('b_sanitize') != 'none',
)
if dependency('gobject-introspection-1.0', required: introspection).found()
  # gnome.generate_gir() would run the scanner beside the command, which it takes for the library.
  gir = custom_target(
    output: 'Basemail-0.gir',
    depends: libbasemail,
    depend_files: public_header,
    command: [
      ['env', '-C', meson.current_build_dir(), find_program('g-ir-scanner')],
      ['--quiet', '--warn-all', get_option('werror') ? '--warn-error' : [], '--no-libtool'],
      ['--namespace=Basemail', '--nsversion=0', '--include=GMime-3.0', '--pkg=gmime-3.0'],
      ['--c-include=basemail.h', '--pkg-export=basemail', '-L../src', '--library=basemail'],
      ['--output=Basemail-0.gir', meson.project_source_root() / 'include/basemail.h'],
    ],
    install: true,
    install_dir: get_option('datadir') / 'gir-1.0',
  )
  custom_target(
    output: 'Basemail-0.typelib',
    input: gir,
    command: [find_program('g-ir-compiler'), '--output=@OUTPUT@', '@INPUT@'],
    install: true,
    install_dir: get_option('libdir') / 'girepository-1.0',
  )

  # PyGObject comes from the system's packages, so the system's Python is the one that has it.
  python_folder = run_command(
    find_program('/usr/bin/python3', 'python3'),
    files('python_folder.py'),
    get_option('prefix'),
    check: true,
  )
  install_data('Basemail.py', install_dir: python_folder.stdout().strip() / 'gi/overrides')
endif

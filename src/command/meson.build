# Each folder adds to these lists. The unit tests link with all but the command line.
store_sources = []
store_headers = [] # of other libraries, which are not linked
command_sources = []

subdir('io')
subdir('mailbox')
subdir('backup')
subdir('convert')
subdir('site')
subdir('cli')

store_dependencies = [core_dep, dependency('threads')]
store_dep = declare_dependency(
  link_with: static_library(
    'stores',
    store_sources,
    dependencies: store_dependencies + store_headers,
  ),
  include_directories: '.',
  dependencies: store_dependencies,
)

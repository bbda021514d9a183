project('basemail-client', 'c')

# If basemail is not installed, this builds subprojects/basemail.
basemail = dependency('basemail', fallback: 'basemail', default_options: 'command=false')

executable('client', 'client.c', dependencies: basemail)

library_sources += files('css.c', 'token.c')

wide_sources += files('sieve.c')

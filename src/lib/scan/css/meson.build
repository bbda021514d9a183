library_sources += files('css.c')

wide_sources += files('sieve.c')

/* What every cmocka program includes. */
#pragma once

#include "bytes/span.h"

#include <basemail.h>

/* cmocka.h needs these before it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMessage, g_object_unref)

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* Rewrites @text, which must not be refused. */
GBytes *unit_rewrite(const BasemailOptions *options, Span text);

/* The same, for text without NUL. */
char *unit_rewrite_string(const BasemailOptions *options, const char *text);

/* Options from words such as "base=http://a/ strip-base". */
BasemailOptions *unit_options(const char *words);

/* GMime's reading of @text, or NULL. */
GMimeMessage *unit_parse(Span text);

/* What GMime has for the body of @object, a leaf, with or without its transfer encoding. */
GByteArray *unit_body(GMimeObject *object, bool decoded);

/* @count times @text. */
char *unit_repeat(const char *text, size_t count);

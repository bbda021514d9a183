/* The parameters of a Content-Type or Content-Disposition. */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"
#include "mime/entity.h"

/* How many of a message's parts are asked for its charset. Its text comes first. */
#define DECLARING_ENTITIES 16

/*
 * The value of the lower-case parameter @name in @parameters; empty if there is none. A value
 * that needs decoding is allocated, and *@decoded is set for the caller to free.
 */
Span parameter_find(Span parameters, Span name, char **decoded);

/* Whether the parameter @name is, in any letter case, one of the space-separated @words. */
bool parameter_is_one_of(Span parameters, Span name, const char *words);

/* What the charset parameter names; NULL if there is none or it is unknown. */
const Charset *parameters_charset(Span parameters);

/* The first charset beyond ASCII that @entity and its parts declare, or else its message does. */
const Charset *parameters_declared_charset(const Entity *entity);

/* Appends the file name that the parameters of @entity give, if any, as UTF-8. */
void parameters_append_file_name(const Entity *entity, Buffer *out);

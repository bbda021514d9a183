/* The parameters of a Content-Type or Content-Disposition. */
#pragma once

#include "bytes/buffer.h"
#include "mime/entity.h"

/*
 * The value of the lower-case parameter @name in @parameters; empty if there is none. A value
 * that needs decoding is allocated, and *@decoded is set for the caller to free.
 */
Span parameter_find(Span parameters, Span name, char **decoded);

/* Whether the parameter @name is, in any letter case, one of the space-separated @words. */
bool parameter_is_one_of(Span parameters, Span name, const char *words);

/* Appends the file name that the parameters of @entity give, if any, as UTF-8. */
void parameters_append_file_name(const Entity *entity, Buffer *out);

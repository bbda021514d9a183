/* The media types of everyday files, and their extensions. */
#pragma once

#include "mime/entity.h"

/* The type of a file called @name, or else "application/octet-stream". */
const char *media_type_of_name(Span name);

/* The usual extension for the type of @entity, without the dot; empty if none is known. */
Span media_type_extension(const Entity *entity);

/* A reference as one line of JSON. */
#pragma once

#include "convert/task.h"

/* It serves one thread, for one message after another. */
typedef struct JsonWriter JsonWriter;

JsonWriter *json_writer_new(void);
void json_writer_free(void *data);

void json_writer_begin_message(JsonWriter *writer);
void json_writer_append(JsonWriter *writer, Message *message, const BasemailReference *reference);

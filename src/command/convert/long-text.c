#include "convert/long-text.h"

#include "io/text.h"

static void flush(void *message)
{
    message_flush(message);
}

void message_append_printable(Message *message, const char *text)
{
    text_append_escaped(message->out, text, false, &(Drain){flush, message});
}

bool message_append_json(Message *message, const char *text)
{
    return text_append_escaped(message->out, text, true, &(Drain){flush, message});
}

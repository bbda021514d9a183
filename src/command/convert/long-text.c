#include "convert/long-text.h"

#include "io/text.h"

#define PIECE_SIZE ((size_t)64 << 10)

static void append_in_pieces(Message *message, Span text, bool json)
{
    while (text.length > PIECE_SIZE) {
        Span piece = span_head_utf8(text, PIECE_SIZE);

        text_append_escaped(message->out, piece, json);
        message_flush(message);
        text = span_skip(text, piece.length);
    }
    text_append_escaped(message->out, text, json);
}

void message_append_printable(Message *message, const char *text)
{
    append_in_pieces(message, span_of_string(text), false);
}

void message_append_json(Message *message, const char *text)
{
    if (text == NULL) {
        text_append_json(message->out, NULL);
        return;
    }
    buffer_append_byte(message->out, '"');
    append_in_pieces(message, span_of_string(text), true);
    buffer_append_byte(message->out, '"');
}

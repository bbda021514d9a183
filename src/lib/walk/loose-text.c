#include "walk/loose-text.h"

#include "mime/field.h"

#define LONGEST_NOTICE_SENTENCE 200

/* After a line of prose, "Note: ..." is more prose. Only these names resume the header. */
static bool is_surely_field(Span line)
{
    return span_in_list_nocase(field_name(line),
                               "from to cc bcc date subject sender reply-to in-reply-to references "
                               "received return-path delivered-to message-id mime-version lines "
                               "status base archived-at link content-* list-* dkim-* arc-* x-*");
}

/* The "https:" of a URL looks like the name of a field. */
static inline bool is_stray(Span line)
{
    const char *end = span_end(line);
    const char *colon = search_word_end(line.data, end, "-");

    /* Every line of every header comes here, and nearly all are like this. */
    if (colon > line.data && end - colon > 2 && *colon == ':' && colon[1] == ' ' && colon[2] > '/')
        return false;
    if (field_name(line).length == 0)
        return !span_starts(line, SPAN("From ")) && !span_starts(line, SPAN(">From "));
    return span_starts(field_value(line), SPAN("//")) && !is_surely_field(line);
}

/* The next run of stray lines from field *@index on, which moves past it; empty if none. */
static Span take_stray_lines(const Entity *entity, size_t *index)
{
    while (*index < entity->field_count && !is_stray(entity_field_at(entity, *index)))
        ++*index;
    if (*index == entity->field_count)
        return SPAN("");

    const char *start = entity_field_at(entity, *index).data;
    do
        ++*index;
    while (*index < entity->field_count && !is_surely_field(entity_field_at(entity, *index)));
    return span_between(start, span_end(entity_field_at(entity, *index - 1)));
}

/* Before encoded data, a stray line is more likely the rest of a field that lost its indent. */
void loose_text_join_body(Entity *entity)
{
    bool reads_as_text =
        span_equal_nocase(entity->type, SPAN("text")) && entity->encoding != ENCODING_BASE64;
    Span last = SPAN("");

    if (entity->kind != ENTITY_LEAF || (!reads_as_text && span_trim(entity->body).length > 0))
        return;
    entity->has_only_fields = true;
    for (size_t index = 0; index < entity->field_count;) {
        last = take_stray_lines(entity, &index);
        entity->has_only_fields &= last.length == 0;
    }
    if (last.length == 0)
        return;
    while (entity->field_count > 0 &&
           entity_field_at(entity, entity->field_count - 1).data >= last.data)
        entity->field_count--;
    for (KnownField field = 0; field < FIELD_COUNT; field++) {
        if (entity->known[field] > entity->field_count)
            entity->known[field] = 0;
    }
    entity->header = span_between(entity->header.data, last.data);
    entity->body = span_between(last.data, MAX(span_end(entity->body), last.data));
}

static void report(const Part *part, Span text, LooseTextFunction found, void *data)
{
    Span words = span_trim(text);

    if (words.length > 0)
        found(part, span_between(search_line_start(text.data, words.data), span_end(words)), data);
}

/* Whether @text has one of the @words, a list for span_in_list_nocase(). */
static bool mentions(Span text, const char *words)
{
    for (const char *at = text.data, *end = span_end(text); at < end; at++) {
        Span word = span_between(at, search_word_end(at, end, "-"));

        if (word.length > 0 && span_in_list_nocase(word, words))
            return true;
        at = MIN(span_end(word), end - 1);
    }
    return false;
}

/* It ends at a full stop, or at a blank line. */
static Span first_sentence(Span text)
{
    const char *end = span_end(text);
    const char *at = text.data;

    while ((at = search_any(at, end, ".\n")) < end && ++at < end &&
           !(at[-1] == '.' ? byte_is_space(*at) : span_starts_with_line_end(span_between(at, end))))
        continue;
    return span_between(text.data, at);
}

/* Sentences such as "This is a multi-part message in MIME format" are meant for other readers. */
static Span skip_mime_notice(Span preamble)
{
    Span rest = span_trim(preamble);
    Span sentence = first_sentence(rest);

    if (!mentions(sentence, "mime* multipart multi-part") ||
        !mentions(sentence, "this message format* mail reader"))
        return preamble;
    while (sentence.length <= LONGEST_NOTICE_SENTENCE && !span_has_text(sentence, SPAN("--")) &&
           mentions(sentence, "mime* multipart multi-part format reader")) {
        rest = span_trim(span_skip(rest, sentence.length));
        sentence = first_sentence(rest);
    }
    return rest;
}

void loose_text_find_before(const Part *part, LooseTextFunction found, void *data)
{
    const Entity *entity = part->entity;

    for (size_t index = 0; index < entity->field_count && !entity->has_only_fields;)
        report(part, take_stray_lines(entity, &index), found, data);
    if (entity->kind != ENTITY_MULTIPART)
        return;
    if (entity->descendants == 0) {
        report(part, entity->body, found, data);
        return;
    }

    Span opening = span_chomp(span_between(entity->body.data, entity[1].header.data));
    Span preamble = span_between(opening.data, search_line_start(opening.data, span_end(opening)));
    report(part, skip_mime_notice(preamble), found, data);
}

static Span find_epilogue(const Part *multipart)
{
    const char *end = span_end(multipart->entity->body);
    const char *last = MIN(span_end(part_last_child(multipart)->entity->body), end);
    Span rest = span_between(skip_spaces(last, end), end);
    Span line = span_trim(span_take_line(&rest));

    /* Any other boundary opens a part that is past a limit. */
    return span_ends(line, SPAN("--")) && line.length == multipart->entity->boundary.length + 4
               ? rest
               : SPAN("");
}

void loose_text_find_after(const Part *part, Memory *memory, LooseTextFunction found, void *data)
{
    const Entity *entity = part->entity;

    if (entity->kind != ENTITY_MULTIPART)
        report(part, body_find_footer(entity, memory), found, data);
    else if (entity->descendants > 0)
        report(part, find_epilogue(part), found, data);
}

const Part *stand_in_init(StandIn *stand_in, const Part *part, Span text, TextOrigin origin)
{
    stand_in->entity = (Entity){
        .parent = part->entity->parent,
        .is_message = part->entity->is_message,
        .encoding = ENCODING_BINARY,
        .header = span_head(text, 0),
        .body = text,
        .type = SPAN("text"),
        .subtype = SPAN("plain"),
        .parameters = origin == TEXT_IN_UTF8 ? SPAN("; charset=utf-8") : part->entity->parameters,
    };
    stand_in->part = (Part){
        .entity = &stand_in->entity,
        .parent = part->parent,
        .serial = part->serial,
        .depth = part->depth,
        .position = part->position,
        .decodings = part->decodings + 1,
        .syntax = SYNTAX_TEXT,
        .scope.base = scope_base(&part->scope),
        .protection.reason = BASEMAIL_REASON_READ_ONLY,
        .is_stand_in = true,
        .is_in_utf8 = origin == TEXT_IN_UTF8,
    };
    return &stand_in->part;
}

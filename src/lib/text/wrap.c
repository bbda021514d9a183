/*
 * A line breaks at a space, as a person would break it, so that "e-mail" and a short URL stay
 * whole. The Unicode rules (UAX #14) are asked only about a word that is wider than a line or has
 * wide characters, as Chinese and Japanese have no spaces. So most mail never loads libunibreak.
 */
#include "text/wrap.h"

#include "bytes/shared-library.h"
#include "text/characters.h"

#include <linebreak.h>

/* How many characters before the end of a line are searched for a break within a word. */
#define WINDOW 40
#define NO_BREAK_SPACE 0xA0

static SharedLibrary unibreak = {.file = SONAME_UNIBREAK};

static bool load_unibreak(void)
{
    static GMutex lock;
    static bool is_ready;

    if (!shared_library_load(&unibreak))
        return false;
    g_mutex_lock(&lock);
    if (!is_ready)
        SHARED(unibreak, init_linebreak)();
    is_ready = true;
    g_mutex_unlock(&lock);
    return true;
}

/* Reads a character or a code. A style takes no room, and neither do its digits. */
static inline Character read_unit(const char *at, const char *end)
{
    if ((guchar)*at >= 0x80)
        return character_read_unusual(at, end);
    return (Character){(gunichar)*at, 1, !byte_is_code(*at) || *at == CODE_GLUE || *at == CODE_TIE,
                       CHARACTER_VISIBLE};
}

size_t wrap_columns(Span text)
{
    size_t columns = 0;

    for (const char *at = text.data; at < span_end(text);) {
        Character unit = read_unit(at, span_end(text));

        columns += unit.columns;
        at += unit.length;
    }
    return columns;
}

size_t wrap_widest_word(Span text)
{
    size_t widest = 0;
    size_t columns = 0;

    for (const char *at = text.data; at < span_end(text);) {
        Character unit = read_unit(at, span_end(text));

        columns = *at == ' ' ? 0 : unit.columns == 2 ? 2 : columns + unit.columns;
        widest = MAX(widest, columns);
        at += unit.length;
    }
    return widest;
}

/* Whether the word that starts @text is better moved to a line of its own than broken. */
static bool stays_whole(Span text, size_t room)
{
    size_t columns = 0;

    for (const char *at = text.data; at < span_end(text) && *at != ' ';) {
        Character unit = read_unit(at, span_end(text));

        if (unit.columns == 2 || (columns += unit.columns) > room)
            return false;
        at += unit.length;
    }
    return true;
}

/* The last place in @word, which runs up to the character that does not fit, where it may break. */
static const char *find_break_in_word(Span word, const char *end)
{
    utf32_t codes[WINDOW];
    const char *starts[WINDOW];
    char breaks[WINDOW];
    size_t first = WINDOW;

    for (const char *at = span_end(word); first > 0 && at >= word.data; at--) {
        if (!byte_continues_utf8(*at) && (!byte_is_code(*at) || read_unit(at, end).columns > 0)) {
            starts[--first] = at;
            codes[first] = *at == CODE_GLUE  ? ' '
                           : *at == CODE_TIE ? NO_BREAK_SPACE
                                             : read_unit(at, end).code;
        }
        if (at == word.data)
            break;
    }
    if (WINDOW - first < 2 || !load_unibreak())
        return NULL;
    SHARED(unibreak, set_linebreaks_utf32)(codes + first, WINDOW - first, NULL, breaks + first);
    for (size_t i = WINDOW - 1; i > first; i--) {
        if (breaks[i - 1] == LINEBREAK_ALLOWBREAK && *starts[i] != CODE_TIE)
            return starts[i];
    }
    return NULL;
}

/* How far a line can run. */
typedef struct {
    const char *overflow; /* the first character that does not fit, or the end */
    const char *word;     /* the start of the word that it is in */
    const char *cut;      /* the last place where the word can be cut, if nothing else serves */
} Fit;

static Fit fit_line(Span paragraph, size_t room)
{
    const char *end = span_end(paragraph);
    Fit fit = {paragraph.data, paragraph.data, NULL};
    bool in_number = false;

    for (size_t columns = 0; fit.overflow < end;) {
        const char *at = fit.overflow;
        Character unit = read_unit(at, end);

        in_number |= *at == CODE_TIE;
        if (unit.columns > 0 && columns > 0 && !in_number)
            fit.cut = at;
        if (columns > 0 && columns + unit.columns > room)
            break;
        in_number &= *at != ']';
        columns += unit.columns;
        fit.overflow += unit.length;
        if (*at == ' ')
            fit.word = fit.overflow;
    }
    return fit;
}

static const char *find_break(Span paragraph, size_t room)
{
    const char *end = span_end(paragraph);
    Fit fit = fit_line(paragraph, room);
    bool follows_space = fit.word > paragraph.data;

    if (fit.overflow == end || *fit.overflow == ' ')
        return fit.overflow;
    if (follows_space && stays_whole(span_between(fit.word, end), room))
        return fit.word;

    const char *inside = find_break_in_word(span_between(fit.word, fit.overflow), end);
    if (inside != NULL)
        return inside;
    return follows_space ? fit.word : fit.cut != NULL ? fit.cut : fit.overflow;
}

Span wrap_take_line(Span *paragraph, size_t room)
{
    const char *end = span_end(*paragraph);
    const char *stop = find_break(*paragraph, room);
    Span line = span_between(paragraph->data, stop);

    while (line.length > 0 && (span_end(line)[-1] == ' ' || span_end(line)[-1] == CODE_GLUE))
        line.length--;
    while (stop < end && (*stop == ' ' || *stop == CODE_GLUE))
        stop++;
    *paragraph = span_between(stop, end);
    return line;
}

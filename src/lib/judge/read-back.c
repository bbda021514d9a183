#include "judge/read-back.h"

#include "bytes/search.h"
#include "judge/link-edits.h"
#include "mime/encoded-words.h"
#include "scan/text/quote-marks.h"
#include "url/ascii.h"

const LanguageRisks language_risks[] = {
    /* Any byte can be part of an encoded-word, whose third question mark has "=" after it. */
    [LANGUAGE_HEADER] = {NULL, {"http://a/", "http://a/?=a?=a?=a", "?=a?=a?=a"}},
    /* A line end has quote marks after it. */
    [LANGUAGE_TEXT] = {"\n", {"http://a/"}},
    [LANGUAGE_URI_LIST] = {"", {NULL}},
    /* The end of a comment, of CDATA or of a style element counts even inside a URL. */
    [LANGUAGE_HTML] = {"<>", {"http://a/"}},
    [LANGUAGE_CSS] = {"", {NULL}},
    /* Even the length of a URL counts, since that of a label is limited. */
    [LANGUAGE_MARKDOWN] = {NULL, {"http://a/", "http://a/)))"}},
};

bool link_has_active_bytes(const Link *link)
{
    const char *active = language_risks[link->passage->proofs->language].active;

    /* A frame's own markup is written with character references. */
    if (link->reference->place.frames > 0)
        return true;
    for (; *active != '\0'; active++) {
        if (span_has(link->reference->raw, *active))
            return true;
    }
    return false;
}

/* Elsewhere than between the quotes of an attribute, it matters with what byte a URL ends. */
G_GNUC_NO_INLINE bool link_is_inert_when_cut(const Link *link)
{
    Place place = link->reference->place;
    Span raw = link->reference->raw;
    const char *end = span_end(raw);
    const char *query = search_any(raw.data, end, "?");

    if (place.language != LANGUAGE_HTML || place.in_srcset || place.frames > 0 ||
        (place.attribute != QUOTING_DOUBLE && place.attribute != QUOTING_SINGLE))
        return false;

    /* Of all that needs unescaping, only "&amp;" and "&name=" in a query are never cut or joined.
     */
    for (const char *at = raw.data; (at = search_unprintable_or(at, end, " \\<>&")) < end; at++) {
        Span rest = span_between(search_word_end(at + 1, end, "_"), end);

        if (*at != '&' || at < query ||
            !(span_starts(rest, SPAN("=")) || span_starts(span_between(at, end), SPAN("&amp;"))))
            return false;
    }
    return true;
}

/*
 * Equal for two spellings of a URL that only escaping or the charset sets apart. An escaped
 * delimiter is not such a spelling, because it moves bytes to another component.
 */
static guint32 digest_url(Span url)
{
    guint32 digest = 0x811C9DC5; /* FNV-1a */

    for (const char *at = url.data, *end = span_end(url); at < end; at++) {
        char byte = *at;

        if (byte == '%' && end - at > 2 && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2])) {
            char escaped = (char)(g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]));

            if (!byte_is_one_of(escaped, "/?#&=;:@%")) {
                byte = escaped;
                at += 2;
            }
        }
        if (g_ascii_isprint(byte))
            digest = (digest ^ (guchar)(byte == '\\' ? '/' : byte)) * 0x01000193;
    }
    return digest;
}

Drafts drafts_new(Memory *memory)
{
    return (Drafts){NULL, buffer_new(memory), edits_new(memory), buffer_new(memory)};
}

void drafts_clear(Drafts *drafts)
{
    buffer_clear(&drafts->list);
    edits_clear(&drafts->edits);
    buffer_clear(&drafts->scratch);
}

G_GNUC_NO_INLINE void drafts_add(Drafts *drafts, const Link *link, Span replacement)
{
    LinkEditor editor = {&drafts->edits, &drafts->scratch, NULL};
    Buffer *intended = &drafts->scratch;

    intended->length = 0;
    if (replacement.data != NULL) {
        url_append_ascii(intended, replacement);
        link_edits_replace(&editor, link, buffer_span(intended));
    } else {
        link_edits_make_usual(&editor, link);
        intended->length = 0;
        link_append_url(link, intended);
    }

    Draft draft = {(guint32)(link->reference->raw.data - link->passage->view->text.data),
                   (guint32)edits_count(&drafts->edits), digest_url(buffer_span(intended)),
                   DRAFT_STANDS, (guint8)(replacement.data == NULL ? link->retargeted.changes : 0)};
    drafts->passage = link->passage;
    BUFFER_PUSH(&drafts->list, draft);
}

/* Landmarks: what must be found again */

#define NOWHERE G_MAXUINT32
#define SETTING_OF_WORD G_MAXUINT32

/* A reference, an encoded-word or the end of a style element. */
typedef struct {
    guint32 start;
    guint32 end;
    guint32 setting; /* its role, its place and the quote depth at its end, packed */
    guint32 draft;   /* its index, or NOWHERE */
} Landmark;

typedef struct Check Check;

struct Check {
    Drafts *drafts;
    const Proofs *proofs;
    Buffer landmarks; /* of the passage as it is written */
    Reading reading;

    /* For the text that is being scanned: */
    Span text;
    void (*found)(Check *check, Landmark landmark, const Reference *reference);
    Span word;           /* the next encoded-word */
    const char *reached; /* how far the quote depth has been followed */
    size_t quote_depth;
    size_t next;  /* the draft, or in a splice the landmark, that is to be met next */
    gint64 shift; /* how far the edits before that landmark have moved it */

    /* For the round: */
    unsigned round;
    bool has_faults;
    size_t fault;        /* the landmark where the current run of faults starts, or NOWHERE */
    size_t blamed_until; /* no landmark is looked at twice for blame */
};

static void meet_landmark(Check *check, Span span, guint32 setting, const Reference *reference)
{
    guint32 start = (guint32)(span.data - check->text.data);

    check->found(check, (Landmark){start, start + (guint32)span.length, setting, NOWHERE},
                 reference);
}

static void meet_words(Check *check, const char *until)
{
    for (; check->word.length > 0 && check->word.data < until;
         check->word = words_find(span_between(span_end(check->word), span_end(check->text))))
        meet_landmark(check, check->word, SETTING_OF_WORD, NULL);
}

static void follow_quote_depth(Check *check, const char *at)
{
    const char *line = search_line_start(check->reached, MAX(at, check->reached));

    if (line > check->reached || check->reached == span_skip_bom(check->text).data)
        check->quote_depth = quote_marks_read(line, span_end(check->text), SIZE_MAX).depth;
    check->reached = MAX(at, check->reached);
}

static void meet_reference(const Reference *reference, void *data)
{
    Check *check = data;
    Language language = check->proofs->language;
    Place place = reference->place;

    meet_words(check, reference->raw.data);
    if (language == LANGUAGE_TEXT || language == LANGUAGE_MARKDOWN)
        follow_quote_depth(check, span_end(reference->raw));
    meet_landmark(check, reference->raw,
                  (guint32)check->quote_depth << 16 | (guint32)(guchar)place.inner_quote << 8 |
                      place.language << 4 | reference->role,
                  reference);
}

static void find_landmarks(Check *check, Span text,
                           void (*found)(Check *, Landmark, const Reference *))
{
    const Proofs *proofs = check->proofs;

    check->text = text;
    check->found = found;
    check->word = proofs->language == LANGUAGE_HEADER ? words_find(text) : SPAN("");
    check->reached = span_skip_bom(text).data;
    check->next = 0;
    check->shift = 0;
    proofs->scan(proofs->data, text,
                 &(Sink){meet_reference, check, check->landmarks.memory, .wants_ends = true});
    meet_words(check, span_end(text));
}

static void note_landmark(Check *check, Landmark landmark, const Reference *reference)
{
    if (reference != NULL && reference->role != ROLE_END &&
        check->next < drafts_count(check->drafts) &&
        drafts_get(check->drafts, check->next)->offset == landmark.start)
        landmark.draft = (guint32)check->next++;
    BUFFER_PUSH(&check->landmarks, landmark);
}

static size_t count_landmarks(const Check *check)
{
    return BUFFER_COUNT(&check->landmarks, Landmark);
}

/* The draft that is spliced in at the landmark @index, or NULL. */
static Draft *draft_at(const Check *check, size_t index)
{
    guint32 number = BUFFER_ITEMS(&check->landmarks, Landmark)[index].draft;
    Draft *draft = number != NOWHERE ? drafts_get(check->drafts, number) : NULL;

    return draft != NULL && draft->state != DRAFT_WITHDRAWN ? draft : NULL;
}

/*
 * Blame
 *
 * A draft is chosen by its position alone, never by how many others there are. So a second run,
 * which has only the withdrawn ones to try, withdraws them again.
 */

/* In these rounds only the first draft of a run is blamed, as it may have caused the rest. */
#define SPARING_ROUNDS 2

/* After these, the blame reaches 16 times further in each round. That keeps the rounds few. */
#define NEAR_ROUNDS 4

/* Blames the drafts at the landmarks from @start up to @end. False if there is none. */
static bool blame(const Check *check, size_t start, size_t end)
{
    bool has_any = false;

    for (size_t i = start; i < end && !(has_any && check->round < SPARING_ROUNDS); i++) {
        if (draft_at(check, i) != NULL) {
            draft_at(check, i)->state = DRAFT_BLAMED;
            has_any = true;
        }
    }
    return has_any;
}

/* Ends the run of faults. If it has no draft, the one before it is to blame. */
static void blame_run(Check *check)
{
    if (check->fault == NOWHERE)
        return;

    guint64 reach = check->round < NEAR_ROUNDS ? 0 : 1ULL << 4 * MIN(check->round - NEAR_ROUNDS, 8);
    size_t end = (size_t)MIN(check->next + reach, count_landmarks(check));
    size_t start = MAX(check->fault, check->blamed_until);

    if (!blame(check, start, end)) {
        while (start > check->blamed_until && draft_at(check, --start) == NULL)
            continue;
        blame(check, start - (size_t)MIN(reach, start - check->blamed_until), end);
    }
    check->has_faults = true;
    check->blamed_until = end;
    check->fault = NOWHERE;
}

/* Comparing a splice with the passage */

/* Where the next landmark should be in the splice. */
static Landmark expect(const Check *check)
{
    Landmark landmark = BUFFER_ITEMS(&check->landmarks, Landmark)[check->next];
    const Draft *draft = draft_at(check, check->next);
    Splice edits = draft != NULL ? drafts_splice(check->drafts, draft) : (Splice){0};

    /* The length of a splice of nothing is its growth, which may be negative. */
    landmark.start += (guint32)check->shift;
    landmark.end += (guint32)check->shift + (guint32)splice_length(&edits);
    return landmark;
}

static void pass_landmark(Check *check, Landmark expected, bool is_intact)
{
    if (!is_intact)
        check->fault = MIN(check->fault, check->next);
    check->shift =
        (gint64)expected.end - BUFFER_ITEMS(&check->landmarks, Landmark)[check->next++].end;
}

static bool is_as_intended(Check *check, Landmark expected, Landmark found,
                           const Reference *reference)
{
    const Draft *draft = draft_at(check, check->next);

    if (found.setting != expected.setting)
        return false;
    if (draft == NULL)
        return found.start == expected.start && found.end == expected.end;

    /* An edit may have written more than the URL, such as the quotes of an attribute. */
    reading_decode(&check->reading, reference->raw, reference->place);
    return found.start >= expected.start && found.end <= expected.end &&
           digest_url(check->reading.url) == draft->digest;
}

static void compare_landmark(Check *check, Landmark found, const Reference *reference)
{
    Landmark expected = {0};

    while (check->next < count_landmarks(check) && (expected = expect(check)).end < found.start)
        pass_landmark(check, expected, false);
    if (check->next == count_landmarks(check) || found.end < expected.start) {
        check->fault = MIN(check->fault, check->next);
        return;
    }
    /* Once the scan is in step again, what went wrong before has ended. */
    if (found.setting == expected.setting)
        blame_run(check);
    pass_landmark(check, expected, is_as_intended(check, expected, found, reference));
}

/* Writes the passage with the drafts that stand. False if there are none. */
static bool splice_drafts(const Drafts *drafts, Buffer *out)
{
    Span rest = drafts->passage->view->text;
    bool has_any = false;

    out->length = 0;
    buffer_reserve(out, rest.length + (size_t)MAX(drafts->edits.growth, 0));
    for (size_t i = 0; i < drafts_count(drafts); i++) {
        Splice splice = drafts_splice(drafts, drafts_get(drafts, i));

        if (drafts_get(drafts, i)->state != DRAFT_STANDS || splice.first == splice.last)
            continue;
        splice.source =
            span_between(rest.data, span_end(edits_get(&drafts->edits, splice.last - 1)->old));
        splice_append(&splice, out);
        rest = span_skip(rest, splice.source.length);
        has_any = true;
    }
    buffer_append(out, rest);
    return has_any;
}

/* Returns whether @splice is as it should be. If not, it withdraws the drafts that it blames. */
static bool read_splice(Check *check, Span splice)
{
    check->has_faults = false;
    check->fault = NOWHERE;
    check->blamed_until = 0;
    find_landmarks(check, splice, compare_landmark);
    while (check->next < count_landmarks(check))
        pass_landmark(check, expect(check), false);
    blame_run(check);
    for (size_t i = 0; i < drafts_count(check->drafts); i++) {
        if (drafts_get(check->drafts, i)->state == DRAFT_BLAMED)
            drafts_get(check->drafts, i)->state = DRAFT_WITHDRAWN;
    }
    return !check->has_faults;
}

void drafts_read_back(Drafts *drafts)
{
    if (drafts_count(drafts) == 0)
        return;

    Call *call = drafts->passage->call;
    Memory *memory = call->memory;
    Check check = {
        .drafts = drafts, .proofs = drafts->passage->proofs, .landmarks = buffer_new(memory)};
    g_auto(Buffer) splice = buffer_new(memory);

    reading_init(&check.reading, memory);
    find_landmarks(&check, drafts->passage->view->text, note_landmark);
    while (!memory->exhausted && splice_drafts(drafts, &splice) && call_may_go_on(call) &&
           !read_splice(&check, buffer_span(&splice)))
        check.round++;
    reading_clear(&check.reading);
    buffer_clear(&check.landmarks);
}

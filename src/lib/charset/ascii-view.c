#include "charset/ascii-view.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"
#include "charset/unicode.h"

static bool hides_ascii(const Charset *charset)
{
    return charset->family == CHARSET_SHIFT_JIS || charset->family == CHARSET_DOUBLE_BYTE ||
           charset->family == CHARSET_ISO_2022 || charset->family == CHARSET_HZ;
}

static void convert(AsciiView *view)
{
    view->converted = true;
    if (charset_differs_from_utf8(view->charset, view->source)) {
        view->findings.damaged = !charset_append_utf8(&view->storage, view->charset, view->source);
        view->text = buffer_span(&view->storage);
    }
}

static inline void init_unchanged(AsciiView *view, Span source, const Charset *charset,
                                  Memory *memory)
{
    *view = (AsciiView){.charset = charset};
    view->source = view->text = source;
    view->storage = buffer_new(memory);
}

void ascii_view_init(AsciiView *view, Span source, const Charset *charset, Memory *memory)
{
    init_unchanged(view, source, charset, memory);
    if (charset_is_wide(charset)) {
        convert(view);
    } else if (hides_ascii(charset)) {
        buffer_append(&view->storage, source);
        view->text = buffer_span(&view->storage);
        if (view->text.length > 0)
            view->findings = multibyte_hide(charset->family, view->storage.data, view->text.length);
    }
}

void ascii_view_init_utf8(AsciiView *view, Span source, const Charset *charset, Memory *memory)
{
    init_unchanged(view, source, charset, memory);
    convert(view);
    view->text = span_skip_bom(view->text);
}

/* @part as it was before its bytes were hidden. */
static Span reveal(const AsciiView *view, Span part)
{
    if (view->converted)
        return part;
    return (Span){view->source.data + (part.data - view->text.data), part.length};
}

static const Charset *revealed_charset(const AsciiView *view)
{
    return view->converted ? charset_utf8() : view->charset;
}

bool ascii_view_is_plain(const AsciiView *view, Span part)
{
    /* A byte of a multibyte character may look like ASCII in the source, but not in the view. */
    return span_is_printable(part) ||
           (span_is_ascii(part) &&
            !charset_differs_from_utf8(revealed_charset(view), reveal(view, part)));
}

void ascii_view_append_utf8(const AsciiView *view, Span part, Buffer *out)
{
    charset_append_utf8(out, revealed_charset(view), reveal(view, part));
}

static void reveal_edits(const AsciiView *view, const Edits *edits, Edits *out)
{
    for (size_t i = 0; i < edits_count(edits); i++) {
        const Edit *edit = edits_get(edits, i);
        Span text = edits_text(edits, edit);

        for (const char *at = text.data; at < span_end(text); at++) {
            if (*at == '~' && view->findings.unsafe_tilde)
                buffer_append_hex(&out->text, "%", *at);
            else
                buffer_append_byte(&out->text, *at);
        }
        edits_commit(out, reveal(view, edit->old));
    }
}

void ascii_view_translate_edits(const AsciiView *view, Edits *edits)
{
    if (view->text.data == view->source.data)
        return;

    Edits translated = edits_new(edits->text.memory);
    if (view->converted)
        unicode_translate_edits(view->charset, view->source, view->text, edits, &translated);
    else
        reveal_edits(view, edits, &translated);
    edits_clear(edits);
    *edits = translated;
}

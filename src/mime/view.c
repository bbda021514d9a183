#include "mime/view.h"

#include "mime/unicode.h"

static bool is_converted(const View *view)
{
    return view->charset.family >= CHARSET_UTF_7;
}

static void convert(View *view)
{
    const char *name = view->charset.name.data;
    Span source = view->source;
    gsize read = 0;
    gsize size = 0;

    view->converted =
        g_convert(source.data, (gssize)source.length, "UTF-8", name, &read, &size, NULL);
    view->findings.damaged = view->converted == NULL || read < source.length;
    /* What comes before the damage still has links to list. */
    if (view->converted == NULL)
        view->converted = g_convert(source.data, (gssize)read, "UTF-8", name, &read, &size, NULL);
    view->text = view->converted != NULL ? (Span){view->converted, size} : SPAN("");
}

void view_init(View *view, Span source, Span label, Memory *memory)
{
    *view = (View){
        .charset = charset_of(label, source),
        .source = source,
        .text = source,
        .masked = buffer_new(memory),
    };
    if (is_converted(view)) {
        convert(view);
    } else if (view->charset.family != CHARSET_PLAIN) {
        buffer_append(&view->masked, source);
        view->text = buffer_span(&view->masked);
        if (view->text.length > 0)
            view->findings = mask_apply(view->charset.family, view->masked.data, view->text.length);
    }
}

void view_clear(View *view)
{
    buffer_clear(&view->masked);
    g_clear_pointer(&view->converted, g_free);
}

/* @part as it was before masking. */
static Span unmask(const View *view, Span part)
{
    if (is_converted(view))
        return part;
    return (Span){view->source.data + (part.data - view->text.data), part.length};
}

static Charset unmasked_charset(const View *view)
{
    return is_converted(view) ? CHARSET_UTF_8 : view->charset;
}

bool view_is_plain(const View *view, Span part)
{
    /* Masking can hide bytes that would pass for ASCII on their own. */
    return !charset_differs_from_utf8(unmasked_charset(view), unmask(view, part)) &&
           (view->masked.data == NULL || span_is_ascii(part));
}

void view_append_utf8(const View *view, Span part, Buffer *out)
{
    charset_append_utf8(out, unmasked_charset(view), unmask(view, part));
}

static void unmask_edits(const View *view, const Edits *edits, Edits *out)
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
        edits_commit(out, unmask(view, edit->old));
    }
}

void view_translate_edits(const View *view, Edits *edits)
{
    if (view->charset.family == CHARSET_PLAIN)
        return;

    Edits translated = edits_new(edits->text.memory);
    if (is_converted(view))
        unicode_translate_edits(view->charset, view->source, view->text, edits, &translated);
    else
        unmask_edits(view, edits, &translated);
    edits_clear(edits);
    *edits = translated;
}

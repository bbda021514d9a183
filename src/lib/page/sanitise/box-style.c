#include "page/sanitise/box-style.h"

#include "bytes/search.h"
#include "scan/css/token.h"

/*
 * Nothing here guards against a sender: the result is disarmed afterwards. A sheet that is read
 * wrongly only looks wrong.
 */

static void append_selector(Span selector, Buffer *out)
{
    CssToken before = {.kind = CSS_SPACE};

    for (CssToken token; (token = css_take_token(&selector)).kind != CSS_END; before = token) {
        bool is_word = token.kind == CSS_WORD;
        bool is_type = is_word && !(before.kind == CSS_DELIMITER &&
                                    byte_is_one_of(*before.source.data, ".:[="));

        if (is_word && css_token_is_delimiter(&before, ':') && css_token_is(&token, "root"))
            buffer_append(out, SPAN("is(" BOX_HTML ")"));
        else if (is_type && css_token_is(&token, "html"))
            buffer_append(out, SPAN(BOX_HTML));
        else if (is_type && css_token_is(&token, "body"))
            buffer_append(out, SPAN(BOX_BODY));
        else
            buffer_append(out, token.source);
    }
}

void box_style_adapt(Span statement, Buffer *out)
{
    if (span_ends(statement, SPAN("{")))
        append_selector(statement, out);
    else
        buffer_append(out, statement);
}

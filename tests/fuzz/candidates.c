/* The input is markup. With each width of vector, the search must miss no tag that matters. */
#include "candidates.h"
#include "target.h"

/* The first and last bytes of a document are read token by token, whatever they are. */
#define MARGIN 100

static void check_widths(Span text, bool xml)
{
    static const HtmlFlags modes[] = {0, HTML_SKIP_ABSOLUTE, HTML_ANCHORS};
    int widest = widest_vector;

    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        size_t count = check_candidates((Markup){text, xml}, modes[i]);

        for (widest_vector = 16; widest_vector < widest; widest_vector *= 2)
            g_assert_cmpuint(check_candidates((Markup){text, xml}, modes[i]), ==, count);
    }
}

void fuzz(Span input)
{
    size_t length = MARGIN + input.length + MARGIN;
    g_autofree char *padded = memset(g_malloc(length), '.', length);

    memcpy(padded + MARGIN, input.data, input.length);
    check_widths((Span){padded, length}, input.length % 4 == 0);
    check_widths(input, input.length % 4 == 0);
}

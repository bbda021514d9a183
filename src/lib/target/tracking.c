#include "target/tracking.h"

#include "target/query.h"

/*
 * Only names that mean the same on every site belong here. Marketo's mkt_tok does not, because its
 * pages for unsubscribing need it.
 */
static const char tracking_names[] =
    "utm_* "
    /* Clicks on advertisements and posts */
    "fbclid gclid gclsrc dclid gbraid wbraid msclkid twclid ttclid yclid ysclid igshid li_fat_id "
    /* Subscribers and mailings */
    "mc_eid mc_cid _hsenc _hsmi __hsfp __hssc __hstc __s _kx ck_subscriber_id ml_subscriber "
    "ml_subscriber_hash oly_anon_id oly_enc_id vero_id vero_conv";

bool tracking_strip(Span url, Span rest, Buffer *out)
{
    UrlParts parts = split_rest(rest);
    size_t start = out->length;
    bool has_tracking = false;
    char separator = '?';

    if (parts.query.length == 0)
        return false;
    buffer_append(out, span_between(url.data, parts.query.data));

    size_t query_start = out->length;
    for (Span query = parts.query; query.length > 0;) {
        QueryParameter parameter = query_take_parameter(&query);

        if (span_in_list_nocase(parameter.name, tracking_names)) {
            has_tracking = true;
        } else {
            buffer_append_byte(out, separator);
            buffer_append(out, parameter.whole);
            separator = '&';
        }
    }
    if (out->length == query_start + 1)
        out->length = query_start;
    buffer_append(out, parts.fragment);
    if (!has_tracking)
        out->length = start;
    return has_tracking;
}

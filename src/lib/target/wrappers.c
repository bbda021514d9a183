#include "target/wrappers.h"

#include "target/query.h"
#include "target/wrapper-decoders.h"
#include "url/ascii.h"
#include "url/scheme.h"
#include "url/whatwg.h"

/* What of a wrapper its decoder is given. */
typedef enum {
    IN_QUERY,     /* the value of a parameter */
    IN_SEGMENT_2, /* the second segment of the path */
    IN_LAST_SEGMENT,
    FROM_SEGMENT_1, /* the path from that segment on */
    FROM_SEGMENT_2,
    FROM_SEGMENT_3,
    IN_ALL, /* all that follows the host */
} Holder;

/* The lists are as span_in_list_nocase() takes them. */
typedef struct {
    const char *name;
    /* Its host is the stem and one of the endings, with or without more labels before them. */
    Span stem;
    const char *endings;
    const char *paths; /* without a final slash */
    Holder holder;
    WrapperDecoder decode;
    const char *parameters;
} Wrapper;

/* A pattern would not do: anyone can register a name such as google.com.de. */
static const char google_endings[] =
    "com ad ae al am as at az ba be bf bg bi bj bs bt by ca cat cd cf cg ch ci cl cm cn cv cz de "
    "dj dk dm dz ee es fi fm fr ga ge gg gl gm gr gy hn hr ht hu ie im iq is it je jo kg ki kz la "
    "li lk lt lu lv md me mg mk ml mn ms mu mv mw ne nl no nr nu pl pn ps pt ro rs ru rw sc se sh "
    "si sk sm sn so sr st td tg tl tm tn to tt vg vu ws "
    "co.ao co.bw co.ck co.cr co.id co.il co.in co.jp co.ke co.kr co.ls co.ma co.mz co.nz co.th "
    "co.tz co.ug co.uk co.uz co.ve co.vi co.za co.zm co.zw "
    "com.af com.ag com.ai com.ar com.au com.bd com.bh com.bn com.bo com.br com.bz com.co com.cu "
    "com.cy com.do com.ec com.eg com.et com.fj com.gh com.gi com.gt com.hk com.jm com.kh com.kw "
    "com.lb com.ly com.mm com.mt com.mx com.my com.na com.ng com.ni com.np com.om com.pa com.pe "
    "com.pg com.ph com.pk com.pr com.py com.qa com.sa com.sb com.sg com.sl com.sv com.tj com.tr "
    "com.tw com.ua com.uy com.vc com.vn";

static const char safe_links_endings[] =
    "outlook.com office365.us apps.mil outlook.de partner.outlook.cn";
static const char proofpoint_endings[] = "com proofpoint.com us";
static const char kit_endings[] = ".com 1.com 2.com 3.com 4.com 5.com 6.com 7.com 8.com 9.com";

#define HOST(stem, endings) SPAN_INIT(stem), endings
#define PARAMETER(names, decoder) IN_QUERY, decoder, names

/* clang-format off */
static const Wrapper wrappers[] = {
    {"Safe Links", HOST("safelinks.protection.", safe_links_endings), "*", PARAMETER("url", decode_percent)},
    {"Safe Links in Teams", HOST("teams.cdn.office.", "net"), "/evergreen-assets/safelinks/*", PARAMETER("url", decode_percent)},
    {"Safe Links in Teams", HOST("outlook.office.", "com"), "/mail/safelink.html", PARAMETER("url", decode_percent)},
    {"Proofpoint v1", HOST("urldefense.", proofpoint_endings), "/v1/url", PARAMETER("u", decode_percent)},
    {"Proofpoint v2", HOST("urldefense.", proofpoint_endings), "/v2/url", PARAMETER("u", decode_dashes)},
    {"Proofpoint v3", HOST("urldefense.", proofpoint_endings), "/v3/__*", IN_ALL, decode_stars, NULL},
    {"Barracuda", HOST("linkprotect.cudasvc.", "com"), "/url", PARAMETER("a", decode_percent)},
    {"Cisco", HOST("secure-web.cisco.", "com"), "*", FROM_SEGMENT_2, decode_percent, NULL},
    {"Sophos", HOST("protection.sophos.", "com"), "/", PARAMETER("u", decode_base64)},
    {"Trend Micro", HOST("trendmicro.", "com eu"), "/wis/clicktime/* /v1/query", PARAMETER("url", decode_percent)},
    {"Check Point", HOST("protect.checkpoint.", "com"), "*", IN_ALL, decode_underscores, NULL},
    {"Check Point", HOST("url.avanan.", "click"), "*", IN_ALL, decode_underscores, NULL},
    {"Symantec", HOST("clicktime.symantec.", "com"), "*", PARAMETER("u", decode_percent)},
    {"Google", HOST("google.", google_endings), "/url", PARAMETER("q url", decode_percent)},
    {"Facebook", HOST("l.", "facebook.com messenger.com instagram.com"), "/l.php /", PARAMETER("u", decode_percent)},
    {"Facebook", HOST("lm.", "facebook.com"), "/l.php", PARAMETER("u", decode_percent)},
    {"LinkedIn", HOST("linkedin.", "com"), "/safety/go /redir/redirect", PARAMETER("url", decode_percent)},
    {"YouTube", HOST("youtube.", "com"), "/redirect", PARAMETER("q", decode_percent)},
    {"Slack", HOST("slack-redir.", "net"), "/link", PARAMETER("url", decode_percent)},
    {"Amazon SES", HOST("awstrack.", "me"), "/l0/*", IN_SEGMENT_2, decode_percent, NULL},
    {"Postmark", HOST("pstmrk.", "it"), "/1* /2* /3* /4*", FROM_SEGMENT_1, decode_flagged, NULL},
    {"Mailjet", HOST("mjt.", "lu"), "/lnk/*", IN_LAST_SEGMENT, decode_base64, NULL},
    {"Kit", HOST("click.convertkit-mail", kit_endings), "*", FROM_SEGMENT_3, decode_base64, NULL},
    {"iContact", HOST("click.icptrack.", "com"), "/icp/*", PARAMETER("destination", decode_percent)},
    {"Squarespace", HOST("engage.squarespace-mail.", "com"), "/r", PARAMETER("u", decode_percent)},
};
/* clang-format on */

static Span path_of(Span rest)
{
    return url_path(rest, URL_RFC3986);
}

/* @labels starts with the first letter of the stem. */
static bool matches(const Wrapper *wrapper, Span labels, Span rest)
{
    if (!span_starts_nocase(labels, wrapper->stem) ||
        !span_in_list_nocase(span_skip(labels, wrapper->stem.length), wrapper->endings))
        return false;

    Span path = path_of(rest);
    path.length -= span_ends(path, SPAN("/")) ? 1 : 0;
    return span_in_list_nocase(path.length > 0 ? path : SPAN("/"), wrapper->paths);
}

static const Wrapper *find_wrapper(const Authority *link)
{
    const char *end = span_end(link->host) - (span_ends(link->host, SPAN(".")) ? 1 : 0);

    for (const char *at = link->host.data, *dot;
         link->is_web && (dot = search_any(at, end, ".")) < end; at = dot + 1) {
        char first = byte_lower(*at);

        /* Unrolled, this compares with constants. Every link that is listed comes through here. */
#pragma GCC unroll 64
        for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
            if (first == *wrappers[i].stem.data &&
                matches(&wrappers[i], span_between(at, end), link->rest))
                return &wrappers[i];
        }
    }
    return NULL;
}

bool is_wrapper(const Authority *link)
{
    return find_wrapper(link) != NULL;
}

static Span skip_slashes(Span path, unsigned count)
{
    for (; count > 0; count--)
        path =
            span_skip(span_between(search_byte(path.data, span_end(path), '/'), span_end(path)), 1);
    return path;
}

static Span find_in_path(Holder holder, Span path)
{
    if (holder == IN_LAST_SEGMENT)
        return span_between((const char *)memrchr(path.data, '/', path.length) + 1, span_end(path));
    if (holder != IN_SEGMENT_2)
        return skip_slashes(path, holder - FROM_SEGMENT_1 + 1);
    path = skip_slashes(path, 2);
    return span_between(path.data, search_byte(path.data, span_end(path), '/'));
}

static bool has_control(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; (at = search_unprintable_or(at, end, "")) < end; at++) {
        if ((guchar)*at <= 0x7F)
            return true;
    }
    return false;
}

/* Appends the URL that @text holds, if a link may lead there. Anyone can wrap any text. */
static bool append_held(const Wrapper *wrapper, Span text, Buffer *out)
{
    size_t start = out->length;
    bool is_whole = wrapper->decode(text, out);
    Span url = span_skip(buffer_span(out), start);
    Span scheme = scheme_name(url);
    bool is_safe = is_whole && !has_control(url);

    if (is_safe && span_equal_nocase(scheme, SPAN("mailto"))) {
        is_safe = url.length > scheme.length + 1;
    } else if (is_safe) {
        Authority link = authority_of_url(url);

        is_safe = (link.is_web || span_equal_nocase(scheme, SPAN("ftp"))) &&
                  span_starts(span_skip(url, scheme.length), SPAN(":/")) && link.host.length > 0 &&
                  !whatwg_refuses(span_between(link.user_info.data - 2, link.rest.data));
    }
    if (!is_safe)
        out->length = start;
    return is_safe;
}

/* If two parameters hold a URL, there is no telling which of them the server would obey. */
static bool append_held_in_query(const Wrapper *wrapper, Span query, Buffer *out)
{
    unsigned count = 0;

    while (query.length > 0 && count < 2) {
        QueryParameter parameter = query_take_parameter(&query);

        if (span_in_list_nocase(parameter.name, wrapper->parameters))
            count += append_held(wrapper, parameter.value, out) ? 1 : 0;
    }
    return count == 1;
}

static bool decode(const Wrapper *wrapper, Span rest, Buffer *out)
{
    out->length = 0;
    if (wrapper->holder == IN_ALL)
        return append_held(wrapper, rest, out);

    UrlParts parts = split_rest(rest);
    bool is_held = wrapper->holder == IN_QUERY
                       ? append_held_in_query(wrapper, parts.query, out)
                       : append_held(wrapper, find_in_path(wrapper->holder, parts.path), out);

    /* A browser takes its fragment along through a redirect that names none. */
    if (is_held && parts.fragment.length > 0 && !span_has(buffer_span(out), '#'))
        buffer_append(out, parts.fragment);
    return is_held;
}

/* Gives "https:/host" its second slash. A backslash must become one before it is escaped. */
static void respell(Buffer *decoded, Buffer *out)
{
    Span url = buffer_span(decoded);
    Authority link = authority_of_url(url);

    out->length = 0;
    if (link.host.length > 0 && link.user_info.data != span_end(link.scheme) + strlen("://")) {
        buffer_append(out, link.scheme);
        buffer_append(out, SPAN("://"));
        buffer_append(out, span_between(link.user_info.data, span_end(url)));
    } else {
        buffer_append(out, url);
    }
    if (url_is_ascii(url))
        return;
    if (link.host.length > 0)
        whatwg_straighten_slashes(out, 0);

    Buffer straight = *out;
    *out = *decoded;
    *decoded = straight;
    out->length = 0;
    url_append_ascii(out, buffer_span(decoded));
}

Span unwrap(Unwrapper *unwrapper, Span url, Authority *link, WrapperNames *removed)
{
    Span inner = url;
    size_t count = 0;

    for (const Wrapper *wrapper; (wrapper = find_wrapper(link)) != NULL &&
                                 decode(wrapper, link->rest, &unwrapper->decoded);) {
        if (count == MOST_WRAPPERS) {
            *link = authority_of_url(inner = url);
            count = 0;
            break;
        }
        respell(&unwrapper->decoded, &unwrapper->url);
        *link = authority_of_url(inner = buffer_span(&unwrapper->url));
        removed->names[count++] = wrapper->name;
    }
    removed->names[count] = NULL;
    return inner;
}

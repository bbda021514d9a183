/*
 * libbasemail resolves and mends the links in e-mail and changes nothing else. It also lists them,
 * and shows a message as a page or as text.
 *
 * The library never exits, uses the network or changes signal handling, and it prints only GLib's
 * warnings about NULL arguments. Any number of threads may call it at once, and may share options
 * and URLs that none of them is changing.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef BASEMAIL_H
#define BASEMAIL_H

#include <gmime/gmime.h>

G_BEGIN_DECLS

#pragma GCC visibility push(default)

/* Versions */

#define BASEMAIL_MAJOR_VERSION 0
#define BASEMAIL_MINOR_VERSION 3
#define BASEMAIL_MICRO_VERSION 0

/* Whether this header is of the given version or a later one. */
#define BASEMAIL_CHECK_VERSION(major, minor, micro)                                                \
    (BASEMAIL_MAJOR_VERSION != (major)   ? BASEMAIL_MAJOR_VERSION > (major)                        \
     : BASEMAIL_MINOR_VERSION != (minor) ? BASEMAIL_MINOR_VERSION > (minor)                        \
                                         : BASEMAIL_MICRO_VERSION >= (micro))

/* Whether the library that is running can serve a program that was written for this version. */
gboolean basemail_check_version(guint major, guint minor, guint micro);

/* Errors */

/**
 * BasemailError:
 * @BASEMAIL_ERROR_INVALID: an argument is not acceptable
 * @BASEMAIL_ERROR_LIMIT: the message is past one of the #BasemailLimits
 * @BASEMAIL_ERROR_UNSUPPORTED: the message cannot be changed without harm
 * @BASEMAIL_ERROR_MEMORY: there is not enough memory for this message
 *
 * No error touches the input. After any of them, use the message as it is. A call that was
 * cancelled fails with %G_IO_ERROR_CANCELLED instead.
 */
typedef enum {
    BASEMAIL_ERROR_INVALID,
    BASEMAIL_ERROR_LIMIT,
    BASEMAIL_ERROR_UNSUPPORTED,
    BASEMAIL_ERROR_MEMORY,
} BasemailError;

#define BASEMAIL_ERROR (basemail_error_quark())
GQuark basemail_error_quark(void);

/* URLs */

/**
 * BasemailRules:
 * @BASEMAIL_RULES_AUTO: RFC 1808 for `Base:`, basemail_options_set_base() and a #BasemailUrl;
 *   RFC 3986 for every other base, and for an http(s) basemail_options_set_base() that has a
 *   slash after a semicolon
 * @BASEMAIL_RULES_RFC1808: always RFC 1808
 * @BASEMAIL_RULES_RFC3986: always RFC 3986
 */
typedef enum {
    BASEMAIL_RULES_AUTO,
    BASEMAIL_RULES_RFC1808,
    BASEMAIL_RULES_RFC3986,
} BasemailRules;

typedef enum {
    BASEMAIL_COMPONENT_SCHEME,
    BASEMAIL_COMPONENT_NET_LOC,
    BASEMAIL_COMPONENT_PATH,
    BASEMAIL_COMPONENT_PARAMS,
    BASEMAIL_COMPONENT_QUERY,
    BASEMAIL_COMPONENT_FRAGMENT,
} BasemailComponent;

/**
 * BasemailUrl:
 *
 * A URL split into its components, ready to serve as a base. It never changes.
 */
typedef struct BasemailUrl BasemailUrl;

GType basemail_url_get_type(void);

/**
 * basemail_url_new: (constructor)
 *
 * Returns: (transfer full): @text, split. Any string splits.
 */
BasemailUrl *basemail_url_new(const char *text, BasemailRules rules);
BasemailUrl *basemail_url_ref(BasemailUrl *url);
void basemail_url_unref(BasemailUrl *url);

/**
 * basemail_url_get:
 *
 * Returns: (transfer full): the component without its delimiter; empty if it is absent
 */
char *basemail_url_get(const BasemailUrl *url, BasemailComponent component);

/**
 * basemail_url_resolve:
 *
 * Returns: (transfer full): @reference resolved against @url, or as it is if @url is empty.
 *   %NULL if @reference is relative and @url is too, or is a mailto, news or telnet URL.
 */
char *basemail_url_resolve(const BasemailUrl *url, const char *reference, GError **error);

/**
 * basemail_url_resolve_into: (skip)
 *
 * Returns: the length of what basemail_url_resolve() would return, or -1 where it would fail.
 *   If that is below @size, @buffer holds the NUL-terminated URL. Nothing is allocated.
 */
gssize basemail_url_resolve_into(const BasemailUrl *url, const char *reference, gsize length,
                                 char *buffer, gsize size);

/**
 * basemail_parse_base:
 * @value: the value of a `Base:` header, such as `<URL:http://example.org/>`
 *
 * Returns: (transfer full) (nullable): its URL, or %NULL if it names no base
 */
char *basemail_parse_base(const char *value);

/* Maps */

/**
 * BasemailMap:
 *
 * Rules that say where sites have moved. Its functions fail with %BASEMAIL_ERROR_INVALID for a rule
 * that is malformed, unsafe, at odds with another or part of a cycle, and that rule is left out.
 */
typedef struct BasemailMap BasemailMap;

GType basemail_map_get_type(void);
BasemailMap *basemail_map_new(void);
BasemailMap *basemail_map_ref(BasemailMap *map);
void basemail_map_unref(BasemailMap *map);

/**
 * basemail_map_add_rule:
 * @rule: `OLD NEW`. OLD is the prefix of a URL, or `*`. NEW is an http, https or ftp URL to take
 *   its place, or `wayback` for the Wayback Machine's copy as of the message's date.
 */
gboolean basemail_map_add_rule(BasemailMap *map, const char *rule, GError **error);

/**
 * basemail_map_add_rules:
 * @text: one rule a line, with blank lines and `#` comments. An error names the line, and the
 *   rules before it have been added.
 */
gboolean basemail_map_add_rules(BasemailMap *map, GBytes *text, GError **error);

/* Options */

/**
 * BasemailLimits:
 * @nesting: levels of parts within parts; 100, and at most 200
 * @parts: parts in a message; 10,000
 * @header_size: bytes in a header field that must be interpreted; 16 KiB
 * @base_size: bytes in a base URL; 8 KiB
 * @message_size: bytes in a message; 1 GiB, and at most 2 GiB
 * @growth_size: a message may grow by this many bytes, 16 MiB, ...
 * @growth_factor: ... plus this many times its size, 4
 */
typedef struct {
    guint nesting;
    guint parts;
    gsize header_size;
    gsize base_size;
    gsize message_size;
    gsize growth_size;
    guint growth_factor;
} BasemailLimits;

/**
 * BasemailOptions:
 *
 * How to treat messages. Wherever options are taken, %NULL means the defaults. Setters copy their
 * strings, and those that can fail do so with %BASEMAIL_ERROR_INVALID and change nothing.
 */
typedef struct BasemailOptions BasemailOptions;

GType basemail_options_get_type(void);
BasemailOptions *basemail_options_new(void);
BasemailOptions *basemail_options_ref(BasemailOptions *options);
void basemail_options_unref(BasemailOptions *options);

/**
 * basemail_options_set_base:
 * @url: (nullable): where the input was retrieved from; %NULL or empty for nowhere. Its user
 *   name and password are never written.
 */
gboolean basemail_options_set_base(BasemailOptions *options, const char *url, GError **error);

/**
 * basemail_options_set_content_type:
 * @content_type: (nullable): makes the input a bare, decoded part of this type, such as
 *   `text/html; charset=utf-8`, `text/css` or `text/plain`. %NULL makes it a message again.
 */
void basemail_options_set_content_type(BasemailOptions *options, const char *content_type);

/**
 * basemail_options_set_charset:
 * @name: (nullable): the charset of all text and of raw 8-bit headers, whatever the input declares.
 *   Only a byte order mark overrides it. With %NULL, the default, labels are believed.
 */
gboolean basemail_options_set_charset(BasemailOptions *options, const char *name, GError **error);

/*
 * A header that holds the retrieval URL of a message or part. The first one added has priority.
 * Those of feed mail need not be added: they count after these and basemail_options_set_base().
 */
gboolean basemail_options_add_base_header(BasemailOptions *options, const char *name,
                                          GError **error);
/* One more header whose value is a URL. Address, trace and signature headers are refused. */
gboolean basemail_options_add_url_header(BasemailOptions *options, const char *name,
                                         GError **error);
/* One more scheme that a base may have. javascript, vbscript and data are refused. */
gboolean basemail_options_allow_scheme(BasemailOptions *options, const char *name, GError **error);

/**
 * basemail_options_set_default_scheme:
 * @name: (nullable): the scheme to write before `//host/path` where there is no base, and before
 *   a hyperlink that is only a host. With %NULL, the default, such links stay as they are, though
 *   their #BasemailReference has a URL with https.
 */
gboolean basemail_options_set_default_scheme(BasemailOptions *options, const char *name,
                                             GError **error);

/**
 * basemail_options_set_cancellable:
 * @cancellable: (nullable): stops every call that uses @options, before its next part or
 *   reference. A callback or another thread may cancel it.
 */
void basemail_options_set_cancellable(BasemailOptions *options, GCancellable *cancellable);

void basemail_options_set_rules(BasemailOptions *options, BasemailRules rules);
/* Rewrite attached files too. */
void basemail_options_set_attachments(BasemailOptions *options, gboolean rewrite);
/* Whether to leave messages with a DKIM or ARC signature alone. It is on by default. */
void basemail_options_set_keep_dkim(BasemailOptions *options, gboolean keep);
/* Remove the href of an HTML base element once it has been applied. */
void basemail_options_set_strip_base(BasemailOptions *options, gboolean strip);
/* Search the parts that have no base too, so that basemail_result_count() counts every link. */
void basemail_options_set_count_all(BasemailOptions *options, gboolean count);

/* Replace a link wrapper, such as Safe Links, with the URL in it. That skips a gateway's check. */
void basemail_options_set_unwrap(BasemailOptions *options, gboolean unwrap);
/* Remove utm_* and known click ids from hyperlinks. */
void basemail_options_set_strip_tracking(BasemailOptions *options, gboolean strip);

/**
 * basemail_options_set_map:
 * @map: (nullable): the rules to follow after those two steps. It is not copied, so add no rule to
 *   it while a call uses @options.
 */
void basemail_options_set_map(BasemailOptions *options, BasemailMap *map);

/**
 * basemail_options_get_limits:
 * @limits: (out caller-allocates): the limits now in force
 */
void basemail_options_get_limits(const BasemailOptions *options, BasemailLimits *limits);
void basemail_options_set_limits(BasemailOptions *options, const BasemailLimits *limits);

/* Entities and references */

/* Where a base comes from. */
typedef enum {
    BASEMAIL_SOURCE_NONE,
    BASEMAIL_SOURCE_CONTENT,
    BASEMAIL_SOURCE_BASE,
    BASEMAIL_SOURCE_CONTENT_BASE,
    BASEMAIL_SOURCE_CONTENT_LOCATION,
    BASEMAIL_SOURCE_RETRIEVAL,
} BasemailSource;

typedef enum {
    BASEMAIL_ACTION_ABSOLUTE,
    BASEMAIL_ACTION_RESOLVED,
    BASEMAIL_ACTION_KEPT,
} BasemailAction;

/* Why a reference is kept as written; basemail_reason_explain() says it in words. */
typedef enum {
    BASEMAIL_REASON_NONE,
    BASEMAIL_REASON_NO_BASE,
    BASEMAIL_REASON_SCHEME,
    BASEMAIL_REASON_FRAGMENT,
    BASEMAIL_REASON_EMPTY,
    BASEMAIL_REASON_TEMPLATE,
    BASEMAIL_REASON_HOST,
    BASEMAIL_REASON_ADDRESS,
    BASEMAIL_REASON_RELATED,
    BASEMAIL_REASON_CONTENT_ID,
    BASEMAIL_REASON_SIGNED,
    BASEMAIL_REASON_DKIM,
    BASEMAIL_REASON_ATTACHMENT,
    BASEMAIL_REASON_ENCODING,
    BASEMAIL_REASON_CHARSET,
    BASEMAIL_REASON_AMBIGUOUS,
    BASEMAIL_REASON_MARKUP,
    BASEMAIL_REASON_READ_ONLY,
} BasemailReason;

#define BASEMAIL_N_REASONS (BASEMAIL_REASON_READ_ONLY + 1)

/* What a reference is for. */
typedef enum {
    BASEMAIL_KIND_OTHER,
    BASEMAIL_KIND_LINK,
    BASEMAIL_KIND_IMAGE,
    BASEMAIL_KIND_STYLE,
    BASEMAIL_KIND_SCRIPT,
    BASEMAIL_KIND_FRAME,
    BASEMAIL_KIND_MEDIA,
    BASEMAIL_KIND_FORM,
    BASEMAIL_KIND_HEADER,
} BasemailKind;

/* What the options do to the URL of a reference once it is resolved. */
typedef enum /*< flags >*/ {
    BASEMAIL_CHANGE_NONE = 0,
    BASEMAIL_CHANGE_UNWRAPPED = 1 << 0,
    BASEMAIL_CHANGE_STRIPPED = 1 << 1,
    BASEMAIL_CHANGE_MOVED = 1 << 2,
    BASEMAIL_CHANGE_ARCHIVED = 1 << 3,
} BasemailChanges;

#define BASEMAIL_N_CHANGES 4

/**
 * BasemailWarnings:
 * @BASEMAIL_WARNING_NONE: nothing is odd, which does not make the link safe
 * @BASEMAIL_WARNING_TEXT_MISMATCH: its text is a URL or a host of another registrable domain
 * @BASEMAIL_WARNING_USERINFO: a user name stands before its host, and may pass for the host
 * @BASEMAIL_WARNING_IP_ADDRESS: its host is an IP address
 * @BASEMAIL_WARNING_MIXED_SCRIPT: a label of its host mixes scripts, such as Latin and Cyrillic
 */
typedef enum /*< flags >*/ {
    BASEMAIL_WARNING_NONE = 0,
    BASEMAIL_WARNING_TEXT_MISMATCH = 1 << 0,
    BASEMAIL_WARNING_USERINFO = 1 << 1,
    BASEMAIL_WARNING_IP_ADDRESS = 1 << 2,
    BASEMAIL_WARNING_MIXED_SCRIPT = 1 << 3,
} BasemailWarnings;

/* These return static strings, and NULL for NONE and for a value past the last. */
const char *basemail_source_name(BasemailSource source);
const char *basemail_action_name(BasemailAction action);
const char *basemail_kind_name(BasemailKind kind);
const char *basemail_reason_name(BasemailReason reason);
const char *basemail_reason_explain(BasemailReason reason);
/* These two take one flag. */
const char *basemail_change_name(BasemailChanges change);
const char *basemail_warning_name(BasemailWarnings warning);

/**
 * BasemailEntity:
 * @part: its IMAP part number, such as `2.1`; `TEXT` or `2.TEXT` for a message's own multipart
 * @content_type: in lower case, without parameters
 * @depth: 0 for the message itself
 * @base: (nullable): the base of its content
 * @base_source: where that comes from
 * @inherited: whether that is the base of an enclosing entity
 * @charset: (nullable): the charset of its text, found as a browser finds it, under the name that
 *   g_convert() takes; %NULL if it is not text or does not say
 * @content_id: (nullable): its Content-ID, without the angle brackets
 * @disposition: (nullable): such as `inline` or `attachment`, in lower case
 * @filename: (nullable): as the sender gave it, so it is not safe to use as a path
 * @base_header: (nullable): the name of the header that @base was read from
 * @suggested_header: (nullable): for a message that has no base, the name of a header that holds a
 *   URL and might serve as one; see basemail_options_add_base_header()
 * @unsearched: (nullable): a sentence that says why its content is not searched in full for
 *   references, such as that it is damaged or encrypted
 * @is_opaque: that is only because it is a file in a format such as PDF, and nothing is wrong
 *
 * A message or one of its parts. Only the library makes these, and it may add members.
 */
typedef struct {
    const char *part;
    const char *content_type;
    guint depth;
    const char *base;
    BasemailSource base_source;
    gboolean inherited;
    const char *charset;
    const char *content_id;
    const char *disposition;
    const char *filename;
    const char *base_header;
    const char *suggested_header;
    const char *unsearched;
    gboolean is_opaque;
} BasemailEntity;

GType basemail_entity_get_type(void);

/**
 * basemail_entity_copy:
 *
 * Returns: (transfer full): a copy that outlasts the callback, or %NULL if memory runs out. It
 *   holds a reference to the input.
 */
BasemailEntity *basemail_entity_copy(const BasemailEntity *entity);
void basemail_entity_free(BasemailEntity *entity);

/**
 * basemail_entity_get_content:
 *
 * Returns: (transfer full): its body with the transfer encoding undone, still in its charset.
 *   %NULL if that encoding is unknown or memory runs out.
 */
GBytes *basemail_entity_get_content(const BasemailEntity *entity, GError **error);

/**
 * BasemailReference:
 * @part: the part number of its entity
 * @where: `a@href` and the like, `css`, `markdown`, `text`, or the name of a header
 * @raw: as it is written
 * @url: (nullable): the absolute URL that it means, if it has one, even if it is kept
 * @base: (nullable): the base in force
 * @base_source: where that comes from
 * @action: what a rewrite does with it
 * @reason: why, if it is kept, or if it is absolute and not @replaceable
 * @kind: what it is for
 * @text: (nullable): the text of a link or the alternative text of an image, on one line and cut
 *   at 200 characters
 * @target: (nullable): the number of the part that it names by Content-ID or Content-Location
 * @message_id: (nullable): that of the outermost message, without the angle brackets
 * @replaceable: whether the answer of a #BasemailReplaceFunc is honoured. It is not where an edit
 *   could do harm, as in signed content or for a reference to a part of the message.
 * @destination: (nullable): @url with every wrapper removed
 * @host: (nullable): the host of @destination as a browser reads it: decoded, in lower case and
 *   punycode, and an IPv4 address in dotted form
 * @wrappers: (array zero-terminated=1): the names of its wrappers, outermost first
 * @warnings: what is odd about @destination
 * @date: (nullable): that of the outermost message, as in `2023-01-16T12:00:00Z`
 * @changes: what the options have done to @url, even if the reference is kept
 *
 * A URL in a message. Only the library makes these, and it may add members.
 */
typedef struct {
    const char *part;
    const char *where;
    const char *raw;
    const char *url;
    const char *base;
    BasemailSource base_source;
    BasemailAction action;
    BasemailReason reason;
    BasemailKind kind;
    const char *text;
    const char *target;
    const char *message_id;
    gboolean replaceable;
    const char *destination;
    const char *host;
    const char *const *wrappers;
    BasemailWarnings warnings;
    const char *date;
    BasemailChanges changes;
} BasemailReference;

GType basemail_reference_get_type(void);

/**
 * basemail_reference_copy:
 *
 * Returns: (transfer full): a copy that outlasts the callback, or %NULL if memory runs out
 */
BasemailReference *basemail_reference_copy(const BasemailReference *reference);
void basemail_reference_free(BasemailReference *reference);

/*
 * Callbacks run in message order. What they are given lasts until they return. Its strings are
 * valid UTF-8, but come from the message: escape them before you display them.
 */
typedef void (*BasemailEntityFunc)(const BasemailEntity *entity, gpointer user_data);
typedef void (*BasemailReferenceFunc)(const BasemailReference *reference, gpointer user_data);

/**
 * BasemailReplaceFunc:
 *
 * Returns: (transfer full) (nullable): %NULL for the usual action, a copy of `reference->raw` to
 *   keep the reference as written, or an absolute URL to write instead. The answer counts only
 *   if `reference->replaceable` is true. A URL that would not be read back as it was given, or
 *   would change how the text around it is read, is not written: the reference then stays, and is
 *   counted under %BASEMAIL_REASON_MARKUP.
 */
typedef char *(*BasemailReplaceFunc)(const BasemailReference *reference, gpointer user_data);

/**
 * basemail_visit:
 * @options: (nullable): how to read @input
 * @on_entity: (scope call) (nullable) (closure entity_data): called before an entity's references
 * @on_reference: (scope call) (nullable) (closure reference_data): called for each reference
 *
 * Reports what basemail_rewrite() would find and do, without doing it. It also reports the URLs
 * that a reader sees where a rewrite never goes, as in an invitation or in winmail.dat. Those have
 * %BASEMAIL_REASON_READ_ONLY.
 */
gboolean basemail_visit(const BasemailOptions *options, GBytes *input, BasemailEntityFunc on_entity,
                        gpointer entity_data, BasemailReferenceFunc on_reference,
                        gpointer reference_data, GError **error);

/**
 * basemail_list_entities:
 * @options: (nullable): how to read @input
 *
 * Returns: (transfer full) (element-type BasemailEntity): what basemail_visit() would report.
 *   The list is empty on error. Free it with g_list_free_full() or g_autolist().
 */
GList *basemail_list_entities(const BasemailOptions *options, GBytes *input, GError **error);

/**
 * basemail_list_references:
 * @options: (nullable): how to read @input
 *
 * Returns: (transfer full) (element-type BasemailReference): what basemail_visit() would report.
 *   The list is empty on error. Free it with g_list_free_full() or g_autolist().
 */
GList *basemail_list_references(const BasemailOptions *options, GBytes *input, GError **error);

/**
 * basemail_read_header:
 * @name: the name of a field in the header of @message, in any letter case
 *
 * Returns: (transfer full) (nullable): the value of the first such field, unfolded and decoded to
 *   UTF-8, or %NULL if there is none. Only its first 16 KiB are read.
 */
char *basemail_read_header(GBytes *message, const char *name);

/* Rewriting */

/**
 * BasemailResult:
 *
 * The input, to which it holds a reference, and a list of edits. It never changes.
 */
typedef struct BasemailResult BasemailResult;

GType basemail_result_get_type(void);
BasemailResult *basemail_result_ref(BasemailResult *result);
void basemail_result_unref(BasemailResult *result);

/**
 * basemail_rewrite:
 * @options: (nullable): how to treat @input
 * @input: one message, with or without an mbox `From ` line, or a bare part
 * @replace: (scope call) (nullable) (closure user_data): has the last word on each reference
 *
 * Returns: (transfer full): the result, or %NULL on error. @input is not copied.
 */
BasemailResult *basemail_rewrite(const BasemailOptions *options, GBytes *input,
                                 BasemailReplaceFunc replace, gpointer user_data, GError **error);

gboolean basemail_result_is_changed(const BasemailResult *result);

/**
 * basemail_result_get_bytes:
 *
 * Returns: (transfer full): the output, which is the input itself if nothing changed. %NULL only
 *   with %BASEMAIL_ERROR_MEMORY.
 */
GBytes *basemail_result_get_bytes(const BasemailResult *result, GError **error);

/**
 * basemail_result_get_piece: (skip)
 *
 * Returns: (transfer none) (nullable): piece @index, from 0, of the output, or %NULL past the
 *   last. Writing the pieces in order spares a copy. A piece may be empty.
 */
const char *basemail_result_get_piece(const BasemailResult *result, gsize index, gsize *size);

/**
 * BasemailEdit: (skip)
 * @offset: where the replaced bytes start in the input
 * @length: how many bytes are replaced
 * @text: what takes their place. It belongs to the result and does not end in NUL.
 * @text_length: how many bytes that has
 */
typedef struct {
    gsize offset;
    gsize length;
    const char *text;
    gsize text_length;
} BasemailEdit;

/**
 * basemail_result_get_edit: (skip)
 * @edit: (out caller-allocates): edit number @index, from 0. Edits are in order and never overlap.
 *
 * Returns: %FALSE past the last edit
 */
gboolean basemail_result_get_edit(const BasemailResult *result, gsize index, BasemailEdit *edit);

/*
 * How many references were kept for @reason; for BASEMAIL_REASON_NONE, how many were resolved.
 * Parts that have no base are searched only with a callback or basemail_options_set_count_all().
 */
gsize basemail_result_count(const BasemailResult *result, BasemailReason reason);
/* How many of the resolved references have undergone @change, which is one flag. */
gsize basemail_result_count_change(const BasemailResult *result, BasemailChanges change);

/**
 * basemail_rewrite_gmime:
 * @options: (nullable): how to treat @message
 *
 * Returns: (transfer full): a rewritten copy of @message, or @message itself with one more
 *   reference if nothing changed; %NULL on error. GMime does not keep every byte of what it
 *   parses, so prefer basemail_rewrite() if you have the original.
 */
GMimeMessage *basemail_rewrite_gmime(const BasemailOptions *options, GMimeMessage *message,
                                     GError **error);

/* Pages */

/**
 * BasemailPageFlags:
 * @BASEMAIL_PAGE_DEFAULT: show the headers, and load nothing from the network
 * @BASEMAIL_PAGE_NO_HEADERS: leave out the headers of the outermost message
 * @BASEMAIL_PAGE_REMOTE: let the page load images, style sheets and fonts over http and https
 * @BASEMAIL_PAGE_PREFER_PLAIN: of alternatives, show plain text rather than HTML
 * @BASEMAIL_PAGE_BOXED: show a saved page in a box, as HTML mail is, and not as the whole page
 * @BASEMAIL_PAGE_NO_HINTS: name no option of the command in a notice
 */
typedef enum /*< flags >*/ {
    BASEMAIL_PAGE_DEFAULT = 0,
    BASEMAIL_PAGE_NO_HEADERS = 1 << 0,
    BASEMAIL_PAGE_REMOTE = 1 << 1,
    BASEMAIL_PAGE_PREFER_PLAIN = 1 << 2,
    BASEMAIL_PAGE_BOXED = 1 << 3,
    BASEMAIL_PAGE_NO_HINTS = 1 << 4,
} BasemailPageFlags;

/**
 * basemail_render_page:
 * @options: (nullable): how to read @input
 * @input: one message or saved page, or a bare part
 * @flags: what the page shows and may load
 * @omissions: (out) (optional) (nullable) (transfer full): set to %NULL if the page is complete,
 *   and otherwise to the sentences in which the page says what it lacks
 *
 * Makes one HTML page in UTF-8 that holds the text, the images and the attachments of @input, with
 * every link resolved. Opening it runs no script and reads no other file, and without
 * %BASEMAIL_PAGE_REMOTE it opens no connection. A message that is damaged or past one of the
 * #BasemailLimits is no error: the page shows what could be read.
 *
 * Returns: (transfer full): the page, or %NULL on error
 */
GBytes *basemail_render_page(const BasemailOptions *options, GBytes *input, BasemailPageFlags flags,
                             char **omissions, GError **error);

/**
 * basemail_options_set_shown_link_func:
 * @replace: (scope notified) (nullable) (closure user_data) (destroy destroy): called for each URL
 *   that a page or a text would link to or load, perhaps more than once
 * @destroy: (nullable): frees @user_data when @options no longer needs it
 *
 * Lets @replace change where the links and images of a page or a text lead. Any reference that
 * names no part of the message is `replaceable` there. An answer that is not an absolute URL, such
 * as "", takes the link away. Other answers are treated as a sender's URLs are, so an image that
 * is to show without %BASEMAIL_PAGE_REMOTE needs a `data:` URL. A rewrite does not call it.
 */
void basemail_options_set_shown_link_func(BasemailOptions *options, BasemailReplaceFunc replace,
                                          gpointer user_data, GDestroyNotify destroy);

/**
 * basemail_find_body:
 * @options: (nullable): how to read @input
 * @flags: as for a page; %BASEMAIL_PAGE_PREFER_PLAIN changes the answer
 *
 * Returns: (transfer full) (nullable): the number of the first part that a page or a text shows as
 *   the message's own text, as in #BasemailEntity. %NULL if there is none, and on error.
 */
char *basemail_find_body(const BasemailOptions *options, GBytes *input, BasemailPageFlags flags,
                         GError **error);

/* Text */

/**
 * BasemailTextFlags:
 * @BASEMAIL_TEXT_DEFAULT: write no control character but the line feed
 * @BASEMAIL_TEXT_COLOUR: set off headings, links and warnings with a terminal's SGR sequences
 * @BASEMAIL_TEXT_HYPERLINKS: make each link a terminal's OSC 8 hyperlink too
 */
typedef enum /*< flags >*/ {
    BASEMAIL_TEXT_DEFAULT = 0,
    BASEMAIL_TEXT_COLOUR = 1 << 0,
    BASEMAIL_TEXT_HYPERLINKS = 1 << 1,
} BasemailTextFlags;

/**
 * basemail_render_text:
 * @options: (nullable): how to read @input
 * @input: one message or saved page, or a bare part
 * @shown: what is shown, as for a page
 * @width: the columns of a line, from 10 to 10,000, or 0 for 80. Any other is brought within those.
 * @flags: what a terminal is asked to do
 * @omissions: (out) (optional) (nullable) (transfer full): as for basemail_render_page()
 *
 * Writes what the page of @input shows in a wide window as UTF-8 text. A link is its words and a
 * number, and the text ends with one line of `[number] URL` for each distinct URL. Nothing in
 * @input can control a terminal or pass for one of those lines.
 *
 * Returns: (transfer full): the text, or %NULL on error
 */
GBytes *basemail_render_text(const BasemailOptions *options, GBytes *input, BasemailPageFlags shown,
                             guint width, BasemailTextFlags flags, char **omissions,
                             GError **error);

/**
 * basemail_visit_shown:
 * @options: (nullable): how to read @input
 * @shown: what is shown, as for a page
 * @on_reference: (scope call) (closure user_data): called once for each URL
 * @omissions: (out) (optional) (nullable) (transfer full): as for basemail_render_page()
 *
 * Reports the URLs that basemail_render_text() numbers, in that order and spelling. Each reference
 * is the first link to its URL, with the text and warnings of the most telling one.
 */
gboolean basemail_visit_shown(const BasemailOptions *options, GBytes *input,
                              BasemailPageFlags shown, BasemailReferenceFunc on_reference,
                              gpointer user_data, char **omissions, GError **error);

/* GLib's types */

GType basemail_error_get_type(void);
GType basemail_rules_get_type(void);
GType basemail_component_get_type(void);
GType basemail_source_get_type(void);
GType basemail_action_get_type(void);
GType basemail_reason_get_type(void);
GType basemail_kind_get_type(void);
GType basemail_changes_get_type(void);
GType basemail_warnings_get_type(void);
GType basemail_page_flags_get_type(void);
GType basemail_text_flags_get_type(void);

#define BASEMAIL_TYPE_ERROR (basemail_error_get_type())
#define BASEMAIL_TYPE_RULES (basemail_rules_get_type())
#define BASEMAIL_TYPE_COMPONENT (basemail_component_get_type())
#define BASEMAIL_TYPE_SOURCE (basemail_source_get_type())
#define BASEMAIL_TYPE_ACTION (basemail_action_get_type())
#define BASEMAIL_TYPE_REASON (basemail_reason_get_type())
#define BASEMAIL_TYPE_KIND (basemail_kind_get_type())
#define BASEMAIL_TYPE_CHANGES (basemail_changes_get_type())
#define BASEMAIL_TYPE_WARNINGS (basemail_warnings_get_type())
#define BASEMAIL_TYPE_PAGE_FLAGS (basemail_page_flags_get_type())
#define BASEMAIL_TYPE_TEXT_FLAGS (basemail_text_flags_get_type())
#define BASEMAIL_TYPE_URL (basemail_url_get_type())
#define BASEMAIL_TYPE_MAP (basemail_map_get_type())
#define BASEMAIL_TYPE_OPTIONS (basemail_options_get_type())
#define BASEMAIL_TYPE_ENTITY (basemail_entity_get_type())
#define BASEMAIL_TYPE_REFERENCE (basemail_reference_get_type())
#define BASEMAIL_TYPE_RESULT (basemail_result_get_type())

#pragma GCC visibility pop

#ifndef __GI_SCANNER__
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailUrl, basemail_url_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailMap, basemail_map_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailOptions, basemail_options_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailResult, basemail_result_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailEntity, basemail_entity_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BasemailReference, basemail_reference_free)
#endif

G_END_DECLS

#endif

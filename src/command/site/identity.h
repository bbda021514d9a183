/*
 * What makes two copies the same message. The names of pages come from this, so it is a format:
 * docs/site.md describes it, and no release may change it.
 */
#pragma once

#include "backup/fingerprint.h"
#include "bytes/buffer.h"

/* The first 96 bits of a SHA-256 digest, in hexadecimal, so that no sender can match another's. */
typedef struct {
    char digits[24];
} Identity;

/* Call this before the others. It loads GnuTLS, whose SHA-256 is several times as fast as GLib's.
 */
bool identity_prepare(GError **error);

/* The same whatever a store does to a copy. */
Identity identity_of_copy(const Layout *message, Memory *memory);

/* For a Message-ID, a sender or a folder. */
Identity identity_of_text(Span text);

/*
 * A number for the message without its URLs, which a conversion with any options leaves as it is.
 * It covers the Received fields, to which a server adds one that a forger cannot take away. It is 0
 * for a message that has too little header to go by.
 */
guint64 identity_outline(const Layout *message, Memory *memory);

static inline Span identity_span(const Identity *identity)
{
    return (Span){identity->digits, sizeof identity->digits};
}

static inline int identity_compare(const Identity *left, const Identity *right)
{
    return memcmp(left, right, sizeof *left);
}

/* Whether @text is whole identities, one after another. */
bool identities_are_valid(Span text);

/* Hash tables that no sender can flood. Their keys point to an Identity, or to a Span. */
GHashTable *identity_table_new(void);
GHashTable *span_table_new(void);

/* A signature tells whether a file would change, by what goes into it. These add to one. */
guint64 signature_add(guint64 signature, Span bytes);

static inline guint64 signature_add_number(guint64 signature, guint64 number)
{
    signature = (signature ^ number) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15) + 1;
    return signature ^ signature >> 29;
}

#include "formats/signed-data.h"

#include "bytes/search.h"
#include "bytes/shared-library.h"

#include <gnutls/pkcs7.h>

/* The object identifier 1.2.840.113549.1.7.2 comes after one tag and one length. */
#define IDENTIFIER SPAN("\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07\x02")
#define LONGEST_LENGTH 5

static SharedLibrary gnutls = {.file = SONAME_GNUTLS};

FormatOutcome signed_data_read(Span der, Buffer *out)
{
    gnutls_datum_t input = {(guchar *)der.data, (unsigned)der.length};
    gnutls_datum_t content = {NULL, 0};
    gnutls_pkcs7_t data = NULL;

    if (!span_has_text(span_head(der, 1 + LONGEST_LENGTH + IDENTIFIER.length), IDENTIFIER))
        return OUTCOME_NOT_FOUND;
    if (!shared_library_load(&gnutls))
        return OUTCOME_NO_LIBRARY;
    if (SHARED(gnutls, gnutls_pkcs7_init)(&data) < 0)
        return OUTCOME_DAMAGED;

    int status = SHARED(gnutls, gnutls_pkcs7_import)(data, &input, GNUTLS_X509_FMT_DER);
    if (status >= 0)
        status = SHARED(gnutls, gnutls_pkcs7_get_embedded_data)(data, 0, &content);
    SHARED(gnutls, gnutls_pkcs7_deinit)(data);
    if (status < 0)
        return status == GNUTLS_E_REQUESTED_DATA_NOT_AVAILABLE ? OUTCOME_NOT_FOUND
                                                               : OUTCOME_DAMAGED;
    buffer_append(out, (Span){(const char *)content.data, content.size});
    (*SHARED(gnutls, gnutls_free))(content.data);
    return OUTCOME_READ;
}

/*
 * The first mailbox in an address field (RFC 5322 section 3.4). GMime's parser is not used, because
 * it overflows the stack on nested groups and takes quadratic time on long lists.
 */
#pragma once

#include "bytes/buffer.h"

/*
 * Appends the mailbox's @name, unquoted but with its encoded-words as they are, and its @address.
 * Either may be empty. A group with no members gives only its name. True if more mailboxes follow.
 */
bool address_read_first(Span value, Buffer *name, Buffer *address);

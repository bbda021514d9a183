/* Seeing from its bytes that a message has no relative link, before its base is worked out. */
#pragma once

#include "walk/links.h"

/*
 * Whether @message declares a base that nothing in it can need, as is true of most plain text. That
 * base takes longer to read than the text does to search. False also when that is not plain to see.
 */
bool message_has_idle_base(const LinkFinder *finder, const Entity *message);

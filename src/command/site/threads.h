/*
 * Threads. Letters are in one thread if they share a Message-ID, as their own or among their
 * references, even if no letter has it. A letter's parent is its nearest ancestor that is there.
 */
#pragma once

#include "site/letter.h"

/*
 * Links the letters, and returns them by thread: the one with the latest mail first, and each reply
 * after its parent. Of several with one Message-ID, the first in @by_arrival gets the replies.
 */
GPtrArray *threads_build(const GPtrArray *by_arrival, const GPtrArray *by_date);

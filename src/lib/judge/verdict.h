/* Whether a link is absolute, is edited, or stays as written and why. */
#pragma once

#include "judge/link.h"

/* The references of a passage must be judged in their order. */
void link_judge(Link *link, const Reference *reference, Passage *passage, LinkReader *reader);

/* Why a host may not put a URL of its own in the place of @link; NONE if it may. */
BasemailReason link_refusal(const Link *link);

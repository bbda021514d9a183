/* The consumer that tells a host of each part and each link, and changes nothing. */
#pragma once

#include "call/call.h"

/* Either function may be NULL. */
typedef struct {
    BasemailEntityFunc on_entity;
    void *entity_data;
    BasemailReferenceFunc on_reference;
    void *reference_data;
} Listener;

void list_input(GBytes *input, const Listener *listener, Call *call);

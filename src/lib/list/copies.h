/* Copies of the public structures that outlast a callback. They are NULL if memory runs out. */
#pragma once

#include "list/describer.h"

/* One block, strings and all, to be freed with g_free(). */
BasemailReference *reference_copy(const BasemailReference *reference, Memory *memory);

/* The same for a DescribedEntity, which also holds a reference to its input. */
BasemailEntity *entity_copy(const BasemailEntity *entity, Memory *memory);

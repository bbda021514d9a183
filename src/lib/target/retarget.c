#include "target/retarget.h"

#include "target/archive.h"
#include "target/map.h"
#include "target/tracking.h"

/* How often a URL may meet a rule that is not the next of its chain, and go through the steps. */
#define MOST_DETOURS 16
#define MOST_ROUNDS 4

Retargeter retargeter_new(Call *call)
{
    Memory *memory = call->memory;

    return (Retargeter){call, buffer_new(memory), buffer_new(memory), unwrapper_new(memory)};
}

void retargeter_clear(Retargeter *retargeter)
{
    buffer_clear(&retargeter->url);
    buffer_clear(&retargeter->spare);
    unwrapper_clear(&retargeter->unwrapper);
}

/* A link on its way through the steps. Each step writes to the spare buffer. */
typedef struct {
    Retargeter *retargeter;
    BasemailKind kind;
    Retargeted now;
    Authority link;
} Journey;

static void take_spare(Journey *journey, BasemailChanges change)
{
    Retargeter *retargeter = journey->retargeter;
    Buffer written = retargeter->spare;

    retargeter->spare = retargeter->url;
    retargeter->url = written;
    journey->now.url = buffer_span(&written);
    journey->now.changes |= change;
    journey->link = authority_of_url(journey->now.url);
}

static void take_off_wrappers(Journey *journey)
{
    WrapperNames removed;

    journey->now.url =
        unwrap(&journey->retargeter->unwrapper, journey->now.url, &journey->link, &removed);
    if (removed.names[0] == NULL)
        return;
    if (journey->now.changes == 0)
        journey->now.removed = removed;
    journey->now.changes |= BASEMAIL_CHANGE_UNWRAPPED;
}

/* A wrapper's signature covers its parameters, and the archive knows a copy by its whole URL. */
static void strip_tracking(Journey *journey)
{
    Buffer *spare = &journey->retargeter->spare;
    const Authority *link = &journey->link;

    spare->length = 0;
    if (journey->kind == BASEMAIL_KIND_LINK && link->is_web &&
        tracking_strip(journey->now.url, link->rest, spare) && !is_wrapper(link) &&
        !archive_holds(link))
        take_spare(journey, BASEMAIL_CHANGE_STRIPPED);
}

/* A URL with a password is not sent to the archive. */
static void move_to_archive(Journey *journey)
{
    Retargeter *retargeter = journey->retargeter;
    const Authority *link = &journey->link;

    if (!link->is_web || link->host.length == 0 || link->user_info.length > 0 ||
        archive_holds(link))
        return;
    archive_append_prefix(retargeter->call, journey->kind, &retargeter->spare);
    buffer_append(&retargeter->spare, journey->now.url);
    take_spare(journey, BASEMAIL_CHANGE_ARCHIVED);
}

/* False if the moves do not end. A chain has no cycle, so only the detours need counting. */
static bool follow_map(Journey *journey, const BasemailMap *map)
{
    Buffer *spare = &journey->retargeter->spare;
    guint32 last = 0;

    for (unsigned detours = 0; detours <= MOST_DETOURS && !spare->memory->exhausted;) {
        Move move = map_find(map, journey->now.url, &journey->link, spare);

        spare->length = 0;
        if (move.kind == MOVE_NONE ||
            ((move.is_for_any || move.kind == MOVE_TO_ARCHIVE) && !archive_serves(journey->kind)))
            return true;
        if (move.kind == MOVE_TO_ARCHIVE) {
            move_to_archive(journey);
            return true;
        }
        map_append_moved(map, move, spare);
        take_spare(journey, BASEMAIL_CHANGE_MOVED);
        detours += move.from != last || move.is_for_any ? 1 : 0;
        last = move.to;
    }
    return false;
}

/* A move may lead to a wrapper or add a parameter, so the steps go round until the URL is still. */
static bool travel(Journey *journey)
{
    Retargeter *retargeter = journey->retargeter;
    const BasemailOptions *options = retargeter->call->options;

    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        if (options->unwrap)
            take_off_wrappers(journey);
        if (options->strip_tracking)
            strip_tracking(journey);
        if (options->map == NULL)
            return true;

        BasemailChanges before = journey->now.changes;
        journey->now.changes = 0;

        bool ends = follow_map(journey, options->map);
        bool has_moved = journey->now.changes != 0;

        journey->now.changes |= before;
        if (!ends || !has_moved)
            return ends;
    }
    return false;
}

Retargeted retarget(Retargeter *retargeter, Span url, BasemailKind kind)
{
    Journey journey = {retargeter, kind, {.url = url}, authority_of_url(url)};

    if (!travel(&journey) || call_has_failed(retargeter->call) || span_equal(journey.now.url, url))
        return (Retargeted){.url = url};
    return journey.now;
}

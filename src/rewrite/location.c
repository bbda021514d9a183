#include "rewrite/location.h"

#include "mime/encoded-words.h"

void location_init(Location *location, Job *job, Span field, HeaderKind kind)
{
    *location = (Location){
        .reference = header_single_url(field, kind),
        .storage = buffer_new(&job->memory),
    };
    if (span_chomp(field).length > job->options->limits.header_size) {
        job_exceed(job, LIMIT_HEADER);
        location->unreadable = true;
    } else if (words_are_in_url(location->reference.raw)) {
        location->unreadable = !words_decode(location->reference.raw, &location->storage);
        if (!location->unreadable) {
            location->encoded = location->reference.raw;
            location->reference.raw = span_trim(buffer_span(&location->storage));
        }
    }
}

void location_clear(Location *location)
{
    buffer_clear(&location->storage);
}

Span location_url(const Location *location, Job *job)
{
    if (location->unreadable)
        return SPAN("");
    reading_decode(&job->reading, location->reference.raw, location->reference.place);
    return job->reading.url;
}

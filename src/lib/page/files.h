/* The parts that are files: images that are shown, and downloads. */
#pragma once

#include "page/page.h"

/* Appends the name that the sender gave @part. False if it has none. */
bool files_append_name(const Part *part, Buffer *out);

/* Writes the image @part with its name, type and size. */
void files_write_image(Page *page, const Part *part);

/*
 * Writes a list of downloads, with each part of @message that the page has not shown, or that
 * a link leads to. Returns how many there are, and writes nothing if none.
 */
size_t files_write_list(Page *page, const Part *message, Writer *out);

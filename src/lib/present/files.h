/* The parts that are files: images that are shown, and downloads. */
#pragma once

#include "present/presentation.h"

/* Appends the name that the sender gave @part, or else the end of its location. False if none. */
bool files_append_name(const Part *part, Buffer *out);

/* Hands @part to the renderer as an image. False if it is not shown. */
bool files_show_image(Presentation *presentation, const Part *part);

/*
 * Offers each part of @message that the reader has not got in another way, and each that is a file
 * in any case. The messages in it have offered their own. Returns whether there was any.
 */
bool files_offer(Presentation *presentation, const Part *message, bool is_saved_page);

/* Attribute values that hold URLs among other things. Each takes the decoded value. */
#pragma once

#include "scan/reference.h"

void html_scan_srcset(Span value, Emitter *emitter);
void html_scan_refresh(Span value, Emitter *emitter);
void html_scan_url_list(Span value, Emitter *emitter);

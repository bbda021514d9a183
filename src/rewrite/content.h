/* The references in the body of one leaf entity. */
#pragma once

#include "bytes/edits.h"
#include "mime/body.h"
#include "rewrite/anchors.h"
#include "rewrite/related.h"

typedef enum {
    SYNTAX_NONE, /* not text, or not worth decoding */
    SYNTAX_TEXT,
    SYNTAX_MARKDOWN,
    SYNTAX_URI_LIST,
    SYNTAX_CSS,
    SYNTAX_HTML,
    SYNTAX_XML,
} Syntax;

typedef struct {
    Job *job;
    const Scope *scope;
    Syntax syntax;
    Span parameters; /* of the Content-Type */
    Body body;
    char *decoded_label;
    AsciiView view;
    Anchors anchors;
    const Base *base;      /* the base element's, or else the scope's */
    Base *own_base;        /* or NULL */
    const char *base_href; /* the raw value of the base element, or NULL */
} Content;

/* Decodes the body and finds its base. Without a base, it is decoded only if @always. */
void content_open(Content *content, Job *job, const Entity *entity, const Scope *scope,
                  bool always);
void content_clear(Content *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Content, content_clear)

/* Lets @related see the references. Returns whether one that stays needs the base element. */
bool content_survey(Content *content, Related *related);

void content_rewrite(Content *content, Related *related, Edits *out);

/* Puts @edits of a decoded body back into the message, or fails the job. */
void content_apply_edits(Job *job, Body *body, Edits *edits, Edits *out);

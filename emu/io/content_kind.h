/* What kind of thing a file is, so that an output never takes the place of something else. */
#ifndef EMU_IO_CONTENT_KIND_H
#define EMU_IO_CONTENT_KIND_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    CONTENT_UNDECLARED, /* of an output: whatever its first bytes turn out to say */
    CONTENT_FREE_FORM,  /* of an output: any bytes at all, such as raw code or a guest's text */
    CONTENT_TEXT,
    CONTENT_DATA,
    CONTENT_SOURCE,
    CONTENT_DOCUMENT,
    CONTENT_DISC,
    CONTENT_PROGRAM,
    CONTENT_PICTURE,
    CONTENT_SOUND,
    CONTENT_FILM,
    CONTENT_STATE,
    CONTENT_FLASH,
    CONTENT_JSON,
    CONTENT_PAGE,
    CONTENT_JUNIT,
    CONTENT_CALL_GRAPH,
    CONTENT_LISTING,
    CONTENT_INPUT_SCRIPT,
    CONTENT_FRAME_LOG,
    CONTENT_KINDS,
} content_kind;

/* With its article, such as "a saved state". */
const char *content_kind_noun(content_kind kind);

/* Whether a terminal would show it as rubbish. */
bool content_kind_is_binary(content_kind kind);

/* By the first bytes: CONTENT_TEXT or CONTENT_DATA if they are of no known format. */
content_kind content_kind_of_bytes(const void *bytes, size_t size);

/* The same for a file. CONTENT_DATA if it cannot be read. */
content_kind content_kind_of(const char *path);

/* Whether an output of `kind` may replace the plain file at `path`. If not, `other` says what that file is. */
bool content_kind_may_replace(content_kind kind, const char *path, content_kind *other);

#endif

/*
 * What a golden of a channel's buffer records beside the pixels, since they alone do not say what the viewer sees. Each
 * line is "NAME: VALUE". A name that the golden lacks is not compared.
 */
#ifndef EMU_TOOLS_GOLDEN_VIEW_NOTES_H
#define EMU_TOOLS_GOLDEN_VIEW_NOTES_H

#include "emu/tools/common/snapshot.h"
#include "emu/tools/common/view.h"

typedef struct {
    picture_source source;
    const still_picture *picture; /* of that channel */
    const picture_rule *rule;
    bool covers_overlay; /* the source is the main channel, and stands for the whole screen */
    bool is_exact;       /* there is no mask or tolerance, so a hash of the overlay will do */
} view_subject;

/* The caller frees them. NULL if there is no memory. */
char *view_notes_make(aries_machine *machine, const view_settings *settings, const view_subject *subject);

typedef enum { NOTES_SAME, NOTES_INCOMPLETE, NOTES_DIFFER } notes_verdict;

/* `expected` may be NULL. A palette's colours may differ by `tolerance` levels. `text` gets the first difference. */
notes_verdict view_notes_compare(const char *expected, const char *actual, int tolerance, aries_error *text);

#endif

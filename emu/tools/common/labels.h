/* A program's labels as one of its sections sees them, since overlays that share an address each have their own. */
#ifndef EMU_TOOLS_COMMON_LABELS_H
#define EMU_TOOLS_COMMON_LABELS_H

#include "isa/object/image.h"

typedef struct {
    const program_image *image;
    size_t section; /* from which it is seen; the caller sets this */
    size_t count;
    image_symbol *by_address, *by_name;
} label_index;

/* False if there is no memory. */
bool labels_open(label_index *labels, const program_image *image);
void labels_close(label_index *labels);

/* The section's own labels, by address: the first at or above `address`, and the one after another. Or NULL. */
const image_symbol *labels_from(const label_index *labels, uint32_t address);
const image_symbol *labels_after(const label_index *labels, const image_symbol *label);

/* The last of them at or below `address`, or NULL. Of several there, the first by name. */
const image_symbol *labels_before(const label_index *labels, uint32_t address);

/* A BIOS entry's name, or a label there that can only be the one meant. NULL if there is none. */
const char *labels_name(const label_index *labels, uint32_t address);

/* One of the labels that have this name, in any section; or NULL. */
const image_symbol *labels_named(const label_index *labels, const char *name);

/* Whether no other label has its name. */
bool labels_is_unique(const label_index *labels, const image_symbol *label);

#endif

/* What decides how the channels' buffers look on the screen: their place and scale, the border, and the palette. */
#ifndef EMU_TOOLS_COMMON_VIEW_H
#define EMU_TOOLS_COMMON_VIEW_H

#include "emu/machine/inspect.h"

typedef enum { VIEW_MAIN = VIDEO_MAIN, VIEW_OVERLAY = VIDEO_OVERLAY, VIEW_BORDER, VIEW_PARTS } view_part;

enum { VIEW_TEXT_BYTES = 200 };

/* The texts are the same in both fields, and whatever address a buffer has. Goldens store them. */
typedef struct {
    char parts[VIEW_PARTS][VIEW_TEXT_BYTES];
    bool is_shown[VIDEO_CHANNELS];
    bool is_blank;    /* there is no channel, and the border is black */
    bool has_palette; /* the overlay's pixels are indices */
    uint8_t palette[VIDEO_CLUT_ENTRIES][VIDEO_PIXEL_BYTES];
} view_settings;

/* Such as "main channel". */
extern const char *const view_part_names[VIEW_PARTS];

/* The next field's settings may be made before this field ends, so this is for use while view_is_scanning. */
void view_read_settings(const aries_machine *machine, view_settings *settings);

/* Bus cycles in a field of the console's television standard. */
static inline uint64_t view_field_cycles(const aries_machine *machine)
{
    return inspect_chip(machine)->pal ? 1080000 : 900900;
}

/* Whether the beam is on a line that the screen shows, and whether that is the last one. */
bool view_is_scanning(const aries_machine *machine);
bool view_is_on_last_line(const aries_machine *machine);

/* A cycle within the field's last line on the screen, or 0 if that line has begun. */
uint64_t view_last_line_cycle(const aries_machine *machine);

/* How many rows of the channel's buffer the beam has reached in this field. It may be more than there are. */
uint32_t view_rows_scanned(const aries_machine *machine, video_channel channel);

/* Replaces the overlay's indices with their colours, if it has a palette. */
void view_apply_palette(const view_settings *settings, uint8_t *pixels, size_t count);

#endif

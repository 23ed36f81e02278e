/* Which transfer last wrote each two bytes of RAM, and which last read them. */
#ifndef EMU_TOOLS_CHECK_SHADOW_H
#define EMU_TOOLS_CHECK_SHADOW_H

#include "emu/tools/check/order.h"
#include "emu/tools/common/footprint.h"

enum { SHADOW_UNIT = 2, SHADOW_LOCAL_UNITS = MPE_MOST_RAM / SHADOW_UNIT };

/* What the transfers of one piece of code have in common. It has no padding. */
typedef struct {
    flow_party party;
    uint32_t flags; /* less a linear command's length */
    uint8_t mpe, bus;
    uint16_t may_be_flag; /* which is there to be polled */
} transfer_origin;

typedef struct {
    uint64_t serial;
    uint32_t origin; /* its place in `origins`, from 1; or 0 if there has been none */
    uint32_t fill;   /* of a direct write */
} shadow_use;

typedef struct {
    shadow_use write, read;
} shadow_cell;

typedef struct {
    record_set origins;
    shadow_cell local[ARIES_CORES][2][SHADOW_LOCAL_UNITS];
    shadow_cell external[(SDRAM_BYTES + SYSTEM_RAM_BYTES) / SHADOW_UNIT]; /* the host maps only what is used */
} memory_shadow;

bool shadow_open(memory_shadow *shadow);

/* The origin is 0 if there is no memory for it. */
shadow_use shadow_use_of(memory_shadow *shadow, transfer_origin origin, uint64_t serial, uint32_t fill);

static inline const transfer_origin *shadow_origin(const memory_shadow *shadow, shadow_use use)
{
    return shadow->origins.all[use.origin - 1];
}

/* Whether any pixel that its origin has read has been used. */
bool *shadow_was_used(const memory_shadow *shadow, shadow_use use);

/* The cells from a system address on, as far as they are in the same RAM. Sets their count, which may be 0. */
shadow_cell *shadow_cells(memory_shadow *shadow, uint32_t address, uint32_t size, uint32_t *count);

void shadow_note_write(memory_shadow *shadow, uint32_t address, uint32_t size, shadow_use use);

static inline bool shadow_is_same(shadow_use one, shadow_use other)
{
    return one.serial == other.serial && one.origin == other.origin;
}

#endif

/* The writes to one pixel, with who made each. They outlive the machine that was watched. */
#ifndef EMU_TOOLS_PIXEL_WRITES_H
#define EMU_TOOLS_PIXEL_WRITES_H

#include "emu/tools/common/footprint.h"

typedef enum { WRITE_BY_PIXEL_DMA, WRITE_BY_LINEAR_DMA, WRITE_BY_STORE, WRITE_BY_BIOS, WRITE_UNSEEN } write_means;

typedef struct {
    uint32_t pc;
    code_name place;
    code_name source; /* such as "rocks.c:18", or empty */
} write_call;

typedef struct {
    uint64_t cycle, frame; /* in which it reached SDRAM */
    uint64_t asked;        /* the cycle in which it was started */
    unsigned mpe;
    uint32_t before, after;
    write_means means;
    uint32_t flags;  /* of DMA */
    pixel_area area; /* of pixel DMA: the rectangle or the strip that has the pixel */
    size_t depth;
    write_call *calls; /* innermost first */
} pixel_write;

typedef struct {
    size_t count, room;
    pixel_write *all;
    bool has_failed; /* for want of memory */
} pixel_writes;

write_call write_call_at(const code_site *site);

/* A write that the core is starting, with its calls, which the caller frees unless a list takes them over. */
pixel_write pixel_write_by(const core_flow *flow, write_means means);

bool pixel_write_has_same_calls(const pixel_write *one, const pixel_write *other);

void pixel_writes_add(pixel_writes *writes, pixel_write write);
void pixel_writes_drop(pixel_writes *writes, size_t first, size_t count);
void pixel_writes_sort(pixel_writes *writes);
void pixel_writes_free(pixel_writes *writes);

#endif

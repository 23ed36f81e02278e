#include "emu/tools/pixel/writes.h"

#include <stdlib.h>

write_call write_call_at(const code_site *site)
{
    return (write_call){site->key.pc, code_site_name(site),
                        site->source.line ? code_source_name(site->source) : (code_name){""}};
}

pixel_write pixel_write_by(const core_flow *flow, write_means means)
{
    pixel_write write = {.asked = chip_cycle(inspect_chip(flow->map->machine)),
                         .mpe = flow->mpe,
                         .means = means,
                         .calls = calloc(flow->depth + 1, sizeof *write.calls)};
    const code_site *site = flow->site;
    for (size_t depth = flow->depth; write.calls && depth > 0; depth--) {
        const flow_frame *frame = &flow->frames[depth - 1];
        site = site ? site : frame->entry;
        write.calls[write.depth++] = write_call_at(site);
        site = frame->kind == FRAME_INTERRUPT ? frame->way_in.last : frame->way_in.from;
    }
    return write;
}

/* A recorder that starts late knows fewer of the outer calls. */
bool pixel_write_has_same_calls(const pixel_write *one, const pixel_write *other)
{
    for (size_t i = 0; i < one->depth && i < other->depth; i++)
        if (one->calls[i].pc != other->calls[i].pc || strcmp(one->calls[i].place.text, other->calls[i].place.text) != 0)
            return false;
    return one->mpe == other->mpe && one->means == other->means;
}

void pixel_writes_add(pixel_writes *writes, pixel_write write)
{
    if (writes->count == writes->room) {
        pixel_write *larger = realloc(writes->all, (2 * writes->room + 1) * sizeof *larger);
        writes->all = larger ? larger : writes->all;
        writes->room = larger ? 2 * writes->room + 1 : writes->room;
    }
    if (writes->count < writes->room && (write.calls || write.means == WRITE_UNSEEN)) {
        writes->all[writes->count++] = write;
        return;
    }
    writes->has_failed = true;
    free(write.calls);
}

void pixel_writes_drop(pixel_writes *writes, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        free(writes->all[i].calls);
    writes->count -= count;
    if (count)
        memmove(writes->all + first, writes->all + first + count, (writes->count - first) * sizeof *writes->all);
}

static int compare_cycles(const void *one, const void *other)
{
    uint64_t cycles[] = {((const pixel_write *)one)->cycle, ((const pixel_write *)other)->cycle};
    return (cycles[0] > cycles[1]) - (cycles[0] < cycles[1]);
}

void pixel_writes_sort(pixel_writes *writes)
{
    if (writes->count)
        qsort(writes->all, writes->count, sizeof *writes->all, compare_cycles);
}

void pixel_writes_free(pixel_writes *writes)
{
    pixel_writes_drop(writes, 0, writes->count);
    free(writes->all);
    *writes = (pixel_writes){0};
}

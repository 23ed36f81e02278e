/* The checks of cache coherency. Each compares values, so that a copy which is merely the same is no finding. */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"

void checker_note_external_write(run_checker *checker, flow_party party, memory_range range)
{
    checker->writes[checker->write_count++ % CHECKER_WRITES_KEPT] = (external_write){party, range};
}

static flow_party last_writer(const run_checker *checker, uint32_t address, uint32_t size)
{
    for (uint64_t age = 1; age <= dma_earlier(checker->write_count, CHECKER_WRITES_KEPT); age++) {
        const external_write *write = &checker->writes[(checker->write_count - age) % CHECKER_WRITES_KEPT];
        if (memory_range_overlaps(write->range, address, size))
            return write->party;
    }
    return (flow_party){0};
}

static uint32_t tag_at(const mpe_core *core, uint32_t at)
{
    const mpe_cache *cache = &core->caches[DMA_DCACHE];
    return bytes_get32(cache->tags + cache_tag_offset(core, cache, at));
}

static bool differs_from_memory(run_checker *checker, const uint8_t *bytes, uint32_t address, uint32_t size)
{
    const uint8_t *memory = memory_external(checker_chip(checker), address, size);
    return memory && memcmp(bytes, memory, size) != 0;
}

static bool look_in_line(run_checker *checker, flow_party reader, memory_range range, const mpe_core *core, uint32_t at)
{
    uint32_t line_mask = core->caches[DMA_DCACHE].line_mask;
    uint32_t tag = tag_at(core, at);
    if (~tag & (TAG_VALID | TAG_DIRTY) || !memory_range_overlaps(range, tag & ~line_mask, line_mask + 1))
        return false;
    for (uint32_t offset = 0; offset < line_mask; offset += 4) {
        uint32_t address = (tag & ~line_mask) + offset;
        if (memory_range_overlaps(range, address, 4) &&
            differs_from_memory(checker, core->dtram + at + offset, address, 4)) {
            flow_party storer = {.site = checker->cores[core->index].stored_by[(at + offset) / 4]};
            findings_add(&checker->findings, FINDING_DIRTY_READ, reader, &storer, address);
            return true;
        }
    }
    return false;
}

void checker_look_for_dirty(run_checker *checker, flow_party reader, memory_range range, unsigned except_mpe)
{
    for (const mpe_core *core = checker_chip(checker)->cores; core < checker_chip(checker)->cores + ARIES_CORES;
         core++) {
        const mpe_cache *cache = &core->caches[DMA_DCACHE];
        if (!core->tag_bytes || core->index == except_mpe)
            continue;
        if (range.start % (cache->line_mask + 1) + range.size <= cache->line_mask + 1) {
            cache_lookup found = cache_find(core, DMA_DCACHE, range.start & ~cache->line_mask);
            if (found.hit)
                look_in_line(checker, reader, range, core, found.at);
            continue;
        }
        uint32_t bytes = (uint32_t)dma_earlier(cache->ways * (cache->way_mask + 1), cache_most_bytes(core));
        for (uint32_t at = 0; at < bytes; at += cache->line_mask + 1)
            if (look_in_line(checker, reader, range, core, at))
                return;
    }
}

static void note_store(checked_core *core, const code_site *site, uint32_t at, uint32_t size)
{
    for (uint32_t index = at / 4; 4 * index < at + size; index++)
        core->stored_by[index] = site;
}

void checker_watch_cached_access(run_checker *checker, const observed_cycle *cycle, bool is_store)
{
    const mpe_core *core = cycle->core;
    checked_core *checked = &checker->cores[core->index];
    const code_site *site = checker->tracker.cores[core->index].flow.site;
    if (!core->tag_bytes)
        return;
    cache_lookup line = cache_find(core, DMA_DCACHE, cycle->address);
    if (is_store && line.hit) {
        note_store(checked, site, line.at, cycle->size);
    } else if (is_store) {
        checked->missed_store = site;
        checked->missed_at = core->missed.at;
        checked->missed_size = core->missed.count;
    } else if (line.hit) {
        flow_party reader = checker_party(checker, core->index);
        checker_look_for_dirty(checker, reader, (memory_range){.start = cycle->address, .size = cycle->size},
                               core->index);
        bool is_dirty = tag_at(core, line.at) & TAG_DIRTY;
        for (uint32_t at = 0; at < cycle->size; at += 4) {
            uint32_t size = (uint32_t)dma_earlier(4, cycle->size);
            if ((is_dirty && checked->stored_by[(line.at + at) / 4]) ||
                !differs_from_memory(checker, core->dtram + line.at + at, cycle->address + at, size))
                continue;
            flow_party writer = last_writer(checker, cycle->address + at, size);
            if (!is_dirty || writer.site)
                findings_add(&checker->findings, FINDING_STALE_READ, reader, &writer, cycle->address + at);
        }
    }
}

/* Code that has been written is read by the instruction cache, which neither DMA nor the data cache tells. */
void checker_watch_cached_code(run_checker *checker, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    uint32_t length = cycle->packet->decoded.length;
    if (differs_from_memory(checker, (const uint8_t *)cycle->packet->bits, cycle->pc, length)) {
        flow_party writer = last_writer(checker, cycle->pc, length);
        findings_add(&checker->findings, FINDING_STALE_READ, checker_party(checker, mpe), &writer, cycle->pc);
    } else if (checker->cores[mpe].packets_since_fetch_miss <= 3) {
        checker_look_for_dirty(checker, checker_party(checker, mpe), (memory_range){.start = cycle->pc, .size = length},
                               ARIES_CORES);
    }
}

/* One of the data cache's transfers is done: a line has gone back to memory, or come in. */
void checker_watch_line(run_checker *checker, unsigned mpe)
{
    checked_core *checked = &checker->cores[mpe];
    const aries_chip *chip = checker_chip(checker);
    const mpe_cache *cache = &chip->cores[mpe].caches[DMA_DCACHE];
    uint32_t size = cache->line_mask + 1;
    if (cache->phase != CACHE_IDLE) {
        const code_site *storer = NULL;
        for (uint32_t index = cache->missing_at / 4; 4 * index < cache->missing_at + size; index++)
            storer = checked->stored_by[index] ? checked->stored_by[index] : storer;
        checker_note_external_write(checker, (flow_party){.site = storer},
                                    (memory_range){.start = checked->lines[cache->missing_at / 16], .size = size});
        return;
    }
    checked->lines[cache->missing_at / 16] = cache->missing_line;
    checker_note_written(checker, dma_system_address(mpe, MPE_DTRAM + cache->missing_at), size);
    note_store(checked, NULL, cache->missing_at, size);
    note_store(checked, checked->missed_store, checked->missed_at, checked->missed_size);
    checked->missed_size = 0;
}

/* The checks of each access against the transfers before it. A race is a pair that nothing orders, however it fell. */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"

enum { MOST_FLAG_BYTES = 16, LENGTH_FIELD = 255 << 16 };

static dma_progress known_of(const run_checker *checker, unsigned mpe, const transfer_origin *origin)
{
    return order_clock_of(&checker->order, mpe)->of[origin->mpe][origin->bus];
}

static bool is_over(const run_checker *checker, const transfer_origin *origin, shadow_use use)
{
    return use.serial <= checker->order.cores[origin->mpe].channels[origin->bus].done;
}

static void report_unawaited(run_checker *checker, finding_kind kind, flow_party party, shadow_use use,
                             uint32_t address)
{
    const transfer_origin *origin = shadow_origin(&checker->shadow, use);
    finding *found = findings_add(&checker->findings, kind, party, &origin->party, address);
    if (is_over(checker, origin, use))
        findings_detail(found, "the transfer happened to be over");
}

/* Cores */

/*
 * A cache goes by the same bus as any transfer to its memory, and so comes after one that the bus has read. A core that
 * cannot know that a transfer has begun may be polling for it, or be polled by it.
 */
static bool is_unawaited(const run_checker *checker, unsigned mpe, shadow_use use, bool wrote, uint32_t address)
{
    if (!use.origin)
        return false;
    const transfer_origin *origin = shadow_origin(&checker->shadow, use);
    dma_progress known = known_of(checker, mpe, origin);
    if (!dma_is_mpe_space(address))
        return use.serial > known.taken && use.serial <= known.started;
    if (use.serial <= known.done)
        return false;
    if (origin->may_be_flag)
        return use.serial <= known.started && !(origin->flags & DMA_DIRECT);
    return use.serial <= known.started || wrote || !is_over(checker, origin, use);
}

void checker_race_access(run_checker *checker, unsigned mpe, uint32_t address, uint32_t size, bool is_store)
{
    uint32_t count = 0;
    const shadow_cell *cells = shadow_cells(&checker->shadow, address, size, &count);
    if (!is_store && address - SDRAM_BASE < SDRAM_BYTES)
        findings_confirm(checker_suspect_layout(checker, &(sdram_read){checker_party(checker, mpe), .address = address},
                                                cells->write));
    (is_store ? checker_forget_fetched : checker_use_fetched)(checker, address, size);
    for (uint32_t i = 0; i < count; i++) {
        bool was_written = is_unawaited(checker, mpe, cells[i].write, true, address);
        if (was_written || (is_store && is_unawaited(checker, mpe, cells[i].read, false, address))) {
            report_unawaited(checker, FINDING_BUFFER_IN_FLIGHT, checker_party(checker, mpe),
                             was_written ? cells[i].write : cells[i].read, address);
            return;
        }
    }
}

/* A transfer is reported at the first of its packets that runs. */
void checker_race_code(run_checker *checker, const observed_cycle *cycle)
{
    unsigned mpe = cycle->mpe;
    uint32_t address = dma_system_address(mpe, cycle->pc);
    uint32_t count = 0;
    const shadow_cell *cells = shadow_cells(&checker->shadow, address, cycle->packet->decoded.length, &count);
    for (uint32_t i = 0; i < count; i++) {
        shadow_use use = cells[i].write;
        if (!use.origin || use.serial <= known_of(checker, mpe, shadow_origin(&checker->shadow, use)).done ||
            shadow_is_same(use, checker->cores[mpe].early_overlay))
            continue;
        checker->cores[mpe].early_overlay = use;
        report_unawaited(checker, FINDING_OVERLAY_IN_FLIGHT, checker_party(checker, mpe), use, 0);
    }
}

/* Transfers */

typedef struct {
    run_checker *checker;
    const transfer_origin *origin;
    shadow_use use;
    uint32_t base;
    bool writes;                        /* the memory that is being walked */
    shadow_use last_write, last_read;   /* that it has been set against */
    const uint8_t *old_code, *new_code; /* if it copies to instruction RAM */
    bool has_other_layout;
    unsigned reported; /* a bit for each finding_kind */
} transfer_walk;

/*
 * A bus works in the order in which it reads commands, but a write on the Main Bus can fetch its data before that of
 * the read ahead of it has arrived (Architecture manual, p. 158).
 */
static bool is_ordered(const transfer_walk *walk, const transfer_origin *other, shadow_use use, uint32_t address)
{
    const transfer_origin *own = walk->origin;
    dma_progress known = known_of(walk->checker, own->mpe, other);
    if (use.serial <= known.done)
        return true;
    bool can_overtake = own->bus == DMA_MAIN && dma_is_mpe_space(address) && !walk->writes && other->flags & DMA_READ &&
                        !(own->flags & DMA_READ);
    return other->bus == own->bus && !can_overtake && (other->mpe == own->mpe || use.serial <= known.taken);
}

/* Two writes that give the same result in either order. */
static bool commute(const transfer_walk *walk, const transfer_origin *other, shadow_use use)
{
    uint32_t flags = walk->origin->flags;
    unsigned compare = transfer_is_pixel(flags) && transfer_is_pixel(other->flags) ? pixel_format_of(flags).compare : 0;
    bool keeps_one_extreme = (compare & 1) != compare >> 2; /* the nearest Z, or the farthest (p. 153) */
    if (keeps_one_extreme && (compare | 2) == (pixel_format_of(other->flags).compare | 2U))
        return true;
    return flags & other->flags & DMA_DIRECT && use.fill == walk->use.fill;
}

/* FINDING_KINDS if the pair is harmless. Linear data that another core reads or writes unasked may be its mailbox. */
static finding_kind race_between(const transfer_walk *walk, const transfer_origin *other, shadow_use use,
                                 bool other_wrote, uint32_t address)
{
    const transfer_origin *own = walk->origin;
    bool both_write = walk->writes && other_wrote;
    if (is_ordered(walk, other, use, address) || (both_write && commute(walk, other, use)))
        return FINDING_KINDS;
    if (!dma_is_mpe_space(address) && transfer_is_bilinear(own->flags) && transfer_is_bilinear(other->flags))
        return FINDING_PIXEL_RACE;
    bool was_known = use.serial <= known_of(walk->checker, own->mpe, other).started;
    return was_known || (both_write && !own->may_be_flag && !other->may_be_flag) ? FINDING_DMA_RACE : FINDING_KINDS;
}

static finding *suspect_race(const transfer_walk *walk, finding_kind kind, const transfer_origin *other,
                             bool other_wrote, uint32_t address)
{
    const transfer_origin *own = walk->origin;
    finding *found = findings_suspect(&walk->checker->findings, kind, own->party, &other->party, address);
    const char *verbs[] = {walk->writes ? "writes" : "reads", other_wrote ? "writes" : "reads"};
    pixel_layout layout = pixel_layout_of(footprint_format(own->flags).type);
    uint32_t width = footprint_format(own->flags).width;
    uint32_t index = 8 * (address - walk->base) / layout.cell_bits;
    if (kind == FINDING_PIXEL_RACE && transfer_is_pixel(own->flags) && width)
        findings_detail(found, "this one %s pixel %u,%u, and the other %s it", verbs[0], index % width, index / width,
                        verbs[1]);
    else
        findings_detail(found, "this one %s, and the other %s", verbs[0], verbs[1]);
    return found;
}

static void compare_with(transfer_walk *walk, shadow_use use, bool other_wrote, uint32_t address)
{
    run_checker *checker = walk->checker;
    if (!use.origin || shadow_is_same(use, walk->use))
        return;
    const transfer_origin *other = shadow_origin(&checker->shadow, use);
    sdram_read read = {walk->origin->party, walk->origin->flags, walk->base, .address = address};
    if (other_wrote && !walk->writes && address - SDRAM_BASE < SDRAM_BYTES && !walk->has_other_layout)
        walk->has_other_layout = findings_confirm(checker_suspect_layout(checker, &read, use));
    finding_kind kind = race_between(walk, other, use, other_wrote, address);
    if (kind == FINDING_KINDS || walk->reported >> kind & 1)
        return;
    finding *found = suspect_race(walk, kind, other, other_wrote, address);
    if (!other_wrote && transfer_is_pixel(other->flags) && other->flags & DMA_READ &&
        !*shadow_was_used(&checker->shadow, use))
        found->is_cleared = shadow_was_used(&checker->shadow, use);
    else
        walk->reported |= (unsigned)findings_confirm(found) << kind;
}

finding *checker_suspect_read(run_checker *checker, shadow_use read, uint32_t base, shadow_use write, uint32_t address)
{
    if (!write.origin)
        return NULL;
    transfer_walk walk = {checker, shadow_origin(&checker->shadow, read), read, base, .writes = false};
    const transfer_origin *other = shadow_origin(&checker->shadow, write);
    finding_kind kind = race_between(&walk, other, write, true, address);
    sdram_read pixel = {walk.origin->party, walk.origin->flags, base, .address = address};
    return kind == FINDING_KINDS ? checker_suspect_layout(checker, &pixel, write)
                                 : suspect_race(&walk, kind, other, true, address);
}

static void walk_range(void *context, memory_range range)
{
    transfer_walk *walk = context;
    for (uint32_t row = 0; row < memory_range_rows(range); row++) {
        memory_range part = memory_range_row(range, row);
        uint32_t count = 0;
        shadow_cell *cells = shadow_cells(&walk->checker->shadow, part.start, part.size, &count);
        for (uint32_t i = 0; i < count; i++) {
            shadow_cell *cell = &cells[i];
            if (!shadow_is_same(cell->write, walk->last_write))
                compare_with(walk, walk->last_write = cell->write, true, part.start + SHADOW_UNIT * i);
            if (walk->writes && !shadow_is_same(cell->read, walk->last_read))
                compare_with(walk, walk->last_read = cell->read, false, part.start + SHADOW_UNIT * i);
            if (!walk->writes)
                cell->read = walk->use;
            else if (!walk->new_code ||
                     memcmp(walk->old_code + SHADOW_UNIT * i, walk->new_code + SHADOW_UNIT * i, SHADOW_UNIT) != 0)
                cell->write = walk->use;
        }
    }
}

static const uint8_t *bytes_of(const aries_chip *chip, memory_range range)
{
    const mpe_core *owner = memory_owner(chip, range.start);
    return owner ? memory_local_ram(owner, dma_system_address(0, range.start), range.size)
                 : memory_external(chip, range.start, range.size);
}

/* Overlays that start alike are loaded over the very loop that waits for them, which is safe since it stays the same.
 */
static void note_code(transfer_walk *walk, const watched_transfer *transfer)
{
    const aries_chip *chip = checker_chip(walk->checker);
    memory_range target = transfer->target;
    if (!dma_is_mpe_space(target.start) || dma_system_address(0, target.start) - MPE_IRAM >= MPE_MOST_RAM ||
        transfer->source.size != target.size || !transfer->words)
        return;
    walk->old_code = bytes_of(chip, target);
    walk->new_code = walk->old_code ? bytes_of(chip, transfer->source) : NULL;
}

/* A block for another core may have its flag at either end. */
static void mark_ends_as_flags(run_checker *checker, transfer_origin origin, const watched_transfer *transfer)
{
    origin.may_be_flag = true;
    shadow_use use = shadow_use_of(&checker->shadow, origin, transfer->serial, transfer->fill);
    memory_range block = transfer->target;
    shadow_note_write(&checker->shadow, block.start, MOST_FLAG_BYTES, use);
    shadow_note_write(&checker->shadow, block.start + block.size - MOST_FLAG_BYTES, MOST_FLAG_BYTES, use);
}

void checker_race_transfer(run_checker *checker, unsigned mpe, const watched_transfer *transfer)
{
    bool is_read = transfer->flags & DMA_READ;
    bool is_linear = !transfer_is_bilinear(transfer->flags);
    transfer_origin origin = {
        .party = transfer->party,
        .flags = transfer->flags & ~(uint32_t)(DMA_BATCH | (is_linear ? LENGTH_FIELD : 0) | (is_read ? DMA_DIRECT : 0)),
        .mpe = (uint8_t)mpe,
        .bus = (uint8_t)transfer->bus,
        .may_be_flag = is_linear && transfer->target.size <= MOST_FLAG_BYTES,
    };
    shadow_use use = shadow_use_of(&checker->shadow, origin, transfer->serial, transfer->fill);
    transfer_walk at_base = {checker, &origin, use, transfer->base, .writes = !is_read};
    transfer_walk inside = {checker, &origin, use, transfer->base, .writes = is_read};
    if (transfers_is_linear_fill(transfer->flags) && transfer->base - SDRAM_BASE < SDRAM_BYTES)
        checker->last_fill_cycle = transfer->asked;
    note_code(is_read ? &inside : &at_base, transfer);
    checker_use_fetched(checker, transfer->source.start, transfer->source.size);
    checker_forget_fetched(checker, transfer->target.start, transfer->target.size);
    if (is_read && transfer_is_pixel(transfer->flags))
        checker_fetch_pixels(checker, transfer, use);
    else
        footprint_visit_ranges_within_width(checker_chip(checker), transfer, walk_range, &at_base);
    walk_range(&inside, is_read ? transfer->target : transfer->source);
    unsigned receiver = memory_owner_index(transfer->target.start);
    if (is_linear && !origin.may_be_flag && receiver < ARIES_CORES && receiver != mpe && !inside.new_code &&
        !at_base.new_code)
        mark_ends_as_flags(checker, origin, transfer);
}

void checker_note_linear_write(run_checker *checker, unsigned mpe, uint32_t address, uint32_t size)
{
    transfer_origin origin = {.party = checker_party(checker, mpe), .mpe = (uint8_t)mpe};
    shadow_note_write(&checker->shadow, address, size, shadow_use_of(&checker->shadow, origin, 0, 0));
}

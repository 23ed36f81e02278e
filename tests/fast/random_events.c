/* Interrupt handlers, and the actions that disturb a core: masks, exceptions, caches, clocks and changes to its code.
 */
#include "dma/channel.h"
#include "tests/fast/generator.h"

enum { NOWHERE = 0x10000000, HANDLER_DMA_EVERY = 4 };

static uint32_t cached_tick(const generator *gen)
{
    return gen->core->window + CACHED_TICKS + 256 * gen->core->index;
}

/* Handlers */

static void start_dma_at_times(generator *gen, phrase done)
{
    uint32_t calls = gen->core->data + HANDLER_CALLS;
    emit(gen, "ld_s $%x,temp0; nop; add #1,temp0; st_s temp0,$%x; ftst #%u,temp0; bra ne,%s,nop", calls, calls,
         HANDLER_DMA_EVERY - 1, done.text);
    emit(gen, "st_s #$%x,%scptr", gen->core->data + HANDLER_COMMAND, bus_prefix(bus_of(gen->core->window)));
}

/* The sources are cleared last, so that those which the handler itself raises do not bring it straight back. */
void write_handler(generator *gen, unsigned level)
{
    const core_plan *core = gen->core;
    uint32_t sources = level == 1 ? core->level_1_sources : 1U << core->level_2_source;
    phrase done = new_label(gen, "handled");
    emit(gen, "handler_mpe%u_%u:", core->index, level);
    if (sources & 1 << INTERRUPT_EXCEPTION && core_has(gen, FEATURE_EXCEPTIONS)) {
        phrase sound = new_label(gen, "sound");
        emit(gen, "push temps; push temp0,cc,rzi%u,rz; ld_s rzi%u,temp0; ld_s sp,temp1; lsr #29,temp0", level, level);
        emit(gen, "bra ne,%s,nop; ld_s rz,temp0; add #8,temp1; st_s temp0,(temp1); %s:", sound.text, sound.text);
    } else {
        emit(gen, "push temps; push temp0,cc,rzi%u,rz", level);
    }
    if (sources & 1U << INTERRUPT_SYSTIMER0) {
        emit(gen, "mv_s #1,temp0; st_s temp0,$%x", core->data + TICK);
        if (core_has(gen, FEATURE_CACHED_DATA | FEATURE_POLLING))
            emit(gen, "mv_s #$%x,temp1; st_s temp0,(temp1)", cached_tick(gen));
    }
    if (sources & 1 << INTERRUPT_COMMRECV)
        emit(gen, "ld_v commrecv,v%u; nop", free_register(gen) / 4);
    random_packets(gen, 0, 4);
    if (core_has(gen, FEATURE_DMA) && !is_keeper(gen) && chance(gen, 30))
        start_dma_at_times(gen, done);
    emit(gen, "%s:; st_s #$%x,intclr; pop temp0,cc,rzi%u,rz", done.text, sources, level);
    if (chance(gen, 50))
        emit(gen, "nop; rti %s,(rzi%u); pop temps; nop; rti (rzi%u),nop", random_condition(gen), level, level);
    else
        emit(gen, "pop temps; rti (rzi%u),nop", level);
}

static void masked_stretch(generator *gen)
{
    static const uint32_t masks[] = {IMASK_SW1, IMASK_SW2, IMASK_SW1 | IMASK_SW2};
    uint32_t mask = ONE_OF(gen, masks);
    emit(gen, "st_s #$%x,intctl", mask);
    write_web(gen, roll(gen, 1, 12));
    emit(gen, "st_s #$%x,intctl", mask >> 1);
}

static void disabled_stretch(generator *gen)
{
    emit(gen, "st_s #-1,inten1clr");
    write_web(gen, roll(gen, 1, 12));
    emit(gen, "st_s #$%x,%s", gen->core->level_1_sources, chance(gen, 50) ? "inten1set" : "inten1");
}

static void interrupt_self(generator *gen)
{
    uint32_t sources = chance(gen, 50) ? 1U << gen->core->level_2_source : 0;
    emit(gen, "st_s #$%x,intsrc", sources | 1U << roll(gen, 1, 3));
}

static void wait_for_tick(generator *gen)
{
    if (!core_takes(gen->core, INTERRUPT_SYSTIMER0)) {
        emit(gen, "st_s #$%x,intclr", 1U << INTERRUPT_SYSTIMER0);
        write_poll(gen, "timer", "intsrc", 1U << INTERRUPT_SYSTIMER0, false);
    } else if (core_has(gen, FEATURE_CACHED_DATA)) {
        emit(gen, "mv_s #$%x,temp1; mv_s #0,temp0; st_s temp0,(temp1)", cached_tick(gen));
        write_poll(gen, "cached", "(temp1)", 1, false);
    } else {
        phrase tick = say("$%x", gen->core->data + TICK);
        emit(gen, "st_s #0,%s", tick.text);
        write_poll(gen, "local", tick.text, 1, false);
    }
}

/* Exceptions */

static uint32_t illegal_word(generator *gen)
{
    for (;;) {
        uint32_t word = roll(gen, 0, UINT16_MAX);
        const uint8_t bytes[] = {(uint8_t)(word >> 8), (uint8_t)word};
        isa_packet packet;
        if (isa_decode(bytes, sizeof bytes, &packet) == ISA_ILLEGAL)
            return word;
    }
}

static void raise_exception(generator *gen)
{
    uint32_t reg = free_register(gen);
    switch (roll(gen, 0, 7)) {
    case 0: emit(gen, "mv_s #$%x,temp0; ld_s (temp0),r%u; nop", NOWHERE, reg); break;
    case 1: emit(gen, "mv_s #$%x,temp0; st_s r%u,(temp0)", MPE_DTRAM + 0x10000, reg); break;
    case 2: emit(gen, "{ breakpoint; add #1,r%u }", reg); break;
    case 3: emit(gen, "st_s #$%x,excepsrc", 2U << roll(gen, 0, 11)); break;
    case 4: emit(gen, ".dc.w $%x", illegal_word(gen)); break;
    case 5: emit(gen, "ld_s excepsrc,r%u; st_s #$%x,excepclr", reg, EXCEPTION_ALL); break;
    case 6:
        emit(gen, "{ ld_s (near0),r%u; mul r%u,temp0 }; { mv_s #0,temp1; addm temp0,temp0,temp2 }", reg, reg);
        break;
    default:
        if (core_takes(gen->core, INTERRUPT_EXCEPTION)) /* the handler returns to rz */
            emit(gen, "jsr $%x,nop", NOWHERE);
    }
    random_packets(gen, 0, 3);
}

/* Masked, since a handler would be stepped too, and never return. */
static void debug_stretch(generator *gen)
{
    uint32_t switches = chance(gen, 25) ? MPECTL_SINGLE_STEP : MPECTL_READ_BREAK | MPECTL_WRITE_BREAK;
    emit(gen, "st_s #$%x,intctl; st_s near0,dabreak; st_s #$%x,mpectl", IMASK_SW1 | IMASK_SW2, switches);
    random_packets(gen, 0, 4);
    emit(gen, "ld_s (near0),temp0; st_s #$%x,mpectl; st_s #$%x,intctl", switches >> 1, (IMASK_SW1 | IMASK_SW2) >> 1);
}

/* Clocks and caches */

static void change_clock(generator *gen)
{
    emit(gen, "st_s #$%x,mpectl", MPECTL_DOUBLE_SPEED >> roll(gen, 0, 1));
}

void set_data_cache(generator *gen)
{
    uint32_t kilobytes = (gen->core->data - MPE_DTRAM) / 1024;
    uint32_t way_order = chance(gen, 25);
    uint32_t ways = roll(gen, 1, kilobytes >> way_order);
    emit(gen, "st_s #$%x,dcachectl", (ways - 1) << 8 | way_order << 4 | roll(gen, 0, 3));
}

static void clear_tags(generator *gen, uint32_t tags)
{
    phrase head = new_label(gen, "invalidate");
    uint32_t count = chance(gen, 50) ? 128 : roll(gen, 1, 16);
    emit(gen, "mv_s #$%x,temp1; mv_s #0,temp0; st_s #%u,rc0; %s:", tags + 4 * roll(gen, 0, 128 - count), count - 1,
         head.text);
    emit(gen, "{ bra c0ne,%s; dec rc0 }; st_s temp0,(temp1); add #4,temp1", head.text);
}

static void invalidate_data(generator *gen)
{
    clear_tags(gen, MPE_DTAGS);
}

static void invalidate_code(generator *gen)
{
    emit(gen, "st_s #$%x,icachectl", gen->core->icachectl);
    clear_tags(gen, MPE_ITAGS);
}

/* Code that changes */

static void call_overlay(generator *gen)
{
    unsigned index = gen->core->index;
    dma_bus bus = bus_of(gen->stored);
    if (chance(gen, 80)) {
        phrase stored = say("_overlay_mpe%u_%u_start", index, roll(gen, 1, OVERLAYS));
        start_linear(gen, bus, DMA_READ | OVERLAY_BYTES / 4 << 16, stored.text, say("slot_mpe%u_0", index).text);
        random_packets(gen, 0, 4);
        wait_for_bus(gen, bus);
    }
    write_call(gen, say("slot_mpe%u_0", index));
}

static const char *cell_move(const generator *gen)
{
    return gen->core->cell_bytes == 4 ? "s" : gen->core->cell_bytes == 8 ? "sv" : "v";
}

static const char *cell_holder(const generator *gen)
{
    return gen->core->cell_bytes == 4 ? "temp0" : "temps";
}

/* A loop of cells, which the caller counts in rc1. */
void write_patched_routine(generator *gen, const char *kind)
{
    phrase head = say("%s_mpe%u_0", kind, gen->core->index);
    emit(gen, ".align 16; %s:", head.text);
    random_cells(gen, CELLS);
    emit(gen, "dec rc1; bra c1ne,%s,nop; rts nop", head.text);
}

static void call_patched(generator *gen, const char *kind)
{
    emit(gen, "st_s #%u,rc1", random_scaled(&gen->random, 0, 60));
    write_call(gen, say("%s_mpe%u_0", kind, gen->core->index));
}

static phrase cells_at(generator *gen, const char *kind, uint32_t last)
{
    return say("%s_mpe%u_0+%u", kind, gen->core->index, roll(gen, 0, last) * gen->core->cell_bytes);
}

/* Leaves in the cell's holder one of the spare cells, which one depending on the data, and `place` in near1. */
static void take_spare_cell(generator *gen, phrase place)
{
    emit(gen, "and #%d,r%u,temp1; asl #%d,temp1; add #spare_cells_mpe%u_0,temp1", SPARE_CELLS - 1, free_register(gen),
         __builtin_ctz(gen->core->cell_bytes), gen->core->index);
    emit(gen, "st_s #$88,intctl; mv_s #%s,near1; ld_%s (temp1),%s; nop", place.text, cell_move(gen), cell_holder(gen));
}

/* The store's packet is as long as a vector, and gives near1 back. Handlers are kept out while it is borrowed. */
static void store_cell(generator *gen)
{
    emit(gen, ".align 16; { pad; pad; pad; pad; pad; %sst_%s %s,(near1); copy near0,near1 }",
         gen->core->cell_bytes == 4 ? "pad; " : "", cell_move(gen), cell_holder(gen));
}

static void patch_by_store(generator *gen)
{
    take_spare_cell(gen, cells_at(gen, "patched", CELLS - 1));
    store_cell(gen);
    emit(gen, "st_s #$44,intctl");
    call_patched(gen, "patched");
}

/* Overwrites one of the next three packets, of which two have been fetched already. */
static void patch_ahead(generator *gen)
{
    if (core_has(gen, FEATURE_CACHED_CODE))
        return;
    phrase ahead = new_label(gen, "ahead");
    take_spare_cell(gen, say("%s+%u", ahead.text, roll(gen, 0, 2) * gen->core->cell_bytes));
    store_cell(gen);
    put_label(gen, ahead);
    random_cells(gen, 3);
    emit(gen, "st_s #$44,intctl");
}

static void patch_by_dma(generator *gen)
{
    uint32_t count = roll(gen, 1, CELLS);
    phrase from = cells_at(gen, "stored_cells", STORED_CELLS - count);
    phrase to = cells_at(gen, "patched", CELLS - count);
    start_linear(gen, bus_of(gen->stored), DMA_READ | count * gen->core->cell_bytes / 4 << 16, from.text, to.text);
    call_patched(gen, "patched");
}

/* The cache goes on holding the old code until the line is dropped. */
static void patch_cached_code(generator *gen)
{
    uint32_t count = roll(gen, 1, SPARE_CELLS);
    dma_bus bus = bus_of(gen->core->cached_code);
    phrase from = cells_at(gen, "spare_cells", SPARE_CELLS - count);
    phrase to = cells_at(gen, "cached_patched", CELLS - count);
    start_linear(gen, bus, count * gen->core->cell_bytes / 4 << 16, to.text, from.text);
    if (chance(gen, 40))
        clear_tags(gen, MPE_ITAGS);
    call_patched(gen, "cached_patched");
}

const action event_actions[] = {
    {masked_stretch, 3, FEATURE_INTERRUPTS, IN_BUSY_ROUTINE},
    {disabled_stretch, 2, FEATURE_INTERRUPTS, IN_BUSY_ROUTINE},
    {interrupt_self, 2, FEATURE_INTERRUPTS, IN_BUSY_ROUTINE},
    {wait_for_tick, 5, FEATURE_POLLING, IN_MAIN_LOOP},
    {raise_exception, 10, FEATURE_EXCEPTIONS, IN_BUSY_ROUTINE},
    {debug_stretch, 2, FEATURE_EXCEPTIONS, IN_BUSY_ROUTINE},
    {change_clock, 3, FEATURE_CLOCKS, IN_BUSY_ROUTINE},
    {set_data_cache, 1, FEATURE_CACHED_DATA, IN_BUSY_ROUTINE},
    {invalidate_data, 1, FEATURE_CACHED_DATA, IN_BUSY_ROUTINE},
    {invalidate_code, 1, FEATURE_CACHED_CODE, IN_BUSY_ROUTINE},
    {call_overlay, 12, FEATURE_OVERLAYS, IN_OUTER_LOOP},
    {patch_by_store, 4, FEATURE_PATCHES, IN_BUSY_ROUTINE},
    {patch_ahead, 3, FEATURE_PATCHES, IN_BUSY_ROUTINE},
    {patch_by_dma, 5, FEATURE_PATCHES, IN_BUSY_ROUTINE},
    {patch_cached_code, 4, FEATURE_PATCHES | FEATURE_CACHED_CODE, IN_BUSY_ROUTINE},
    {0},
};

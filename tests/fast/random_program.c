/* Plans a random program, lays out each core's code, and writes the loader that hands it round. */
#include "tests/fast/generator.h"

#include "emu/machine/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    BOOT_CODE = MPE_IRAM + 0x1800, /* above all that MPE 0 uses later */
    BOOT_COMMAND = MPE_DTRAM + 0x1f00,
    BOOT_CHUNK_BYTES = 256,
    BEYOND_A_FIELD = 950000,
    LAST_ACTION_BYTES = 300, /* by which code may overshoot */
    MOST_ATTEMPTS = 30,
    CACHE_FEATURES = FEATURE_CACHED_CODE | FEATURE_CACHED_DATA,
};

/* The plan */

static uint32_t some_of(generator *gen, uint32_t bits, uint32_t percent)
{
    uint32_t kept = 0;
    for (uint32_t bit = 1; bit; bit <<= 1)
        kept |= bits & bit && chance(gen, percent) ? bit : 0;
    return kept;
}

static uint32_t any_external(generator *gen)
{
    return chance(gen, 60) ? SYSTEM_RAM_BASE : SDRAM_BASE;
}

/* Timer 0 is always among them, as waits rely on it. */
static void plan_interrupts(generator *gen, core_plan *core)
{
    static const mpe_interrupt urgent[] = {INTERRUPT_EXCEPTION, INTERRUPT_COMMRECV,  INTERRUPT_MDMADONE, 3,
                                           INTERRUPT_ODMADONE,  INTERRUPT_SYSTIMER0, INTERRUPT_SYSTIMER1};
    const uint32_t sources = 0x3ff | 1U << INTERRUPT_SYSTIMER1;
    core->level_2_source = ONE_OF(gen, urgent);
    core->level_1_sources = some_of(gen, sources, roll(gen, 10, 70)) | 1U << INTERRUPT_SYSTIMER0;
    core->level_1_sources &= ~(1U << core->level_2_source);
}

static void plan_core(generator *gen, unsigned index)
{
    core_plan *core = &gen->cores[index];
    bool has_caches = index == 0 || index == 3;
    uint32_t features = some_of(gen, gen->features, 80) & (has_caches ? ~0U : ~(uint32_t)CACHE_FEATURES);
    uint32_t cache_kb = (index == 0 || gen->features & FEATURE_CLOCKS) && chance(gen, 50) ? 4 : 2;
    *core = (core_plan){.index = index, .features = features, .data = MPE_DTRAM, .code = MPE_IRAM};
    if (features & FEATURE_CACHED_DATA || chance(gen, 30))
        core->data += 1024 * cache_kb;
    if (features & FEATURE_CACHED_CODE)
        core->code += 1024 * cache_kb;
    core->code_end = MPE_IRAM + 1024 * (cache_kb + 2);
    core->window = any_external(gen);
    core->cached_code = any_external(gen);
    uint32_t way_order = chance(gen, 30);
    core->icachectl = (roll(gen, 1, cache_kb >> way_order) - 1) << 8 | way_order << 4;
    core->icachectl |= chance(gen, 50) ? 1 : roll(gen, 0, 3);
    plan_interrupts(gen, core);
    core->cell_bytes = 4U << roll(gen, 0, 2);
    core->fullness = roll(gen, 25, 85);
    core->calmness = random_scaled(&gen->random, 1, 8);
    core->plain_count = roll(gen, 1, 3);
    core->busy_count = roll(gen, 0, 2);
}

static void plan(generator *gen, random_program *made, uint32_t allowed)
{
    gen->features = some_of(gen, allowed, roll(gen, 20, 100));
    if (chance(gen, 75))
        gen->features &= ~(uint32_t)FEATURE_ENDING;
    gen->temps = 4 * roll(gen, 0, 7);
    gen->pointers = (gen->temps + 4 * roll(gen, 1, 7)) % 32;
    gen->keeper = roll(gen, 0, ARIES_CORES - 1);
    gen->stored = any_external(gen);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        plan_core(gen, index);
    if (gen->keeper != 1 && gen->keeper != 2 && chance(gen, 40))
        gen->cores[2] = gen->cores[1];

    made->features = gen->features;
    made->cycles = chance(gen, 6) ? BEYOND_A_FIELD : roll(gen, 80000, 160000);
    made->chip = gen->features & FEATURE_CLOCKS ? ARIES_CHIP_3 : ARIES_CHIP_2;
    made->mhz = gen->features & FEATURE_CLOCKS && chance(gen, 50) ? 108 : 54;
    const aries_timing_parameter *parameter;
    for (size_t i = 0; (parameter = aries_timing_parameter_at(i)); i++) {
        ck_assert_uint_lt(i, MOST_TIMING_PARAMETERS);
        bool varies = gen->features & FEATURE_TIMING && chance(gen, 70);
        made->timing[i] = varies ? roll(gen, parameter->low, parameter->high) : parameter->usual;
    }
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        made->twin_of[index] = gen->cores[index].index;
        made->rounds_at[index] = gen->cores[index].data + ROUNDS;
    }
}

/* Segments */

static void open_text(segment_text *segment)
{
    *segment = (segment_text){0};
    segment->file = open_memstream(&segment->text, &segment->length);
    ck_assert_ptr_nonnull(segment->file);
}

static void open_segment(segment_text *segment, phrase name, uint32_t origin)
{
    open_text(segment);
    bool is_local = dma_is_mpe_space(origin);
    fprintf(segment->file, "\n.%s %s\n.origin $%x\n.%s\n", is_local ? "overlay" : "segment", name.text, origin,
            is_local ? "nocache" : "cache");
}

static void close_segment(segment_text *segment, FILE *whole)
{
    fclose(segment->file);
    fputs(segment->text, whole);
    free(segment->text);
}

/* A core */

static void write_start(generator *gen)
{
    const core_plan *core = gen->core;
    unsigned index = core->index;
    emit(gen, "start_mpe%u_0:; st_s #0,inten1; st_s #$aa,intctl; st_s #%d,excephalten; st_s #0,commctl; st_s #$%x,sp",
         index, EXCEPTION_HALT, core->data + STACK_TOP);
    if (core_has(gen, FEATURE_CACHED_CODE))
        emit(gen, "st_s #$%x,icachectl", core->icachectl);
    if (core_has(gen, FEATURE_CACHED_DATA))
        set_data_cache(gen);
    if (core_has(gen, FEATURE_CLOCKS))
        emit(gen, "st_s #$%x,mpectl", MPECTL_DOUBLE_SPEED >> roll(gen, 0, 1));
    set_pointers(gen);
    set_bilinear(gen, "xy");
    set_bilinear(gen, "uv");
    set_linear_pixels(gen);
    if (core_has(gen, FEATURE_INTERRUPTS)) {
        uint32_t flags = roll(gen, 1, 16) << 16 | (chance(gen, 50) ? DMA_READ : 0);
        emit(gen, "mv_s #$%x,temp0; mv_s #$%x,temp1; mv_s #$%x,temp2; st_v temps,$%x", flags, core->window, core->data,
             core->data + HANDLER_COMMAND);
        emit(gen, "st_s #handler_mpe%u_1,intvec1; st_s #handler_mpe%u_2,intvec2; st_s #$%x,inten1; st_s #%u,inten2sel",
             index, index, core->level_1_sources, core->level_2_source);
    } else {
        emit(gen, "st_s #%d,inten2sel", INTERRUPT_AUDIO); /* which never comes */
    }
    emit(gen, "wait_for_overlay_mpe%u_0:; ld_s %sctl,temp0; nop; ftst #$1f,temp0; bra ne,wait_for_overlay_mpe%u_0,nop",
         index, bus_prefix(bus_of(gen->stored)), index);
    emit(gen, "st_s #$55,intctl; jmp main_mpe%u_0,nop", index);
}

static void write_plain_routine(generator *gen, unsigned number)
{
    gen->place = IN_PLAIN_ROUTINE;
    put_label(gen, say("plain_mpe%u_%u", gen->core->index, number));
    write_web(gen, roll(gen, 1, 10));
    emit(gen, "rts");
    random_packets(gen, 2, 2);
}

static void write_busy_routine(generator *gen, uint32_t bytes)
{
    gen->place = IN_BUSY_ROUTINE;
    emit(gen, "push temps,rz");
    write_actions(gen, bytes);
    emit(gen, "pop temps,rz; nop; rts nop");
}

/* Timer 2 latches in intsrc, and nothing clears it. */
static void write_ending(generator *gen)
{
    static const char *const faults[] = {"breakpoint", "mv_s #0,temp0; ld_s (temp0),temp0", "jmp $10000000",
                                         "ld_s (near0),temp0; mv_s #0,temp1",
                                         "st_s #$20000000,mdmacptr; st_s #0,mdmacptr"};
    phrase alive = new_label(gen, "alive");
    emit(gen, "ld_s intsrc,temp0; nop; btst #%d,temp0; bra eq,%s,nop", INTERRUPT_SYSTIMER2, alive.text);
    emit(gen, "st_s #$88,intctl; st_s #$%x,excephalten; %s", EXCEPTION_ALL, ONE_OF(gen, faults));
    random_packets(gen, 3, 3);
    put_label(gen, alive);
}

static void write_main_loop(generator *gen, uint32_t bytes)
{
    uint32_t rounds = gen->core->data + ROUNDS;
    uint32_t end = gen->out->bytes + bytes;
    gen->place = IN_MAIN_LOOP;
    emit(gen, "main_mpe%u_0:; ld_s $%x,temp0; nop; add #1,temp0; st_s temp0,$%x", gen->core->index, rounds, rounds);
    if (is_keeper(gen) && gen->features & FEATURE_ENDING)
        write_ending(gen);
    if (is_keeper(gen))
        write_chores(gen);
    write_actions(gen, end > gen->out->bytes + LAST_ACTION_BYTES ? end - gen->out->bytes : LAST_ACTION_BYTES);
    emit(gen, "bra main_mpe%u_0,nop", gen->core->index);
}

static void write_resident_code(generator *gen)
{
    write_start(gen);
    for (unsigned level = 1; level <= 2 && core_has(gen, FEATURE_INTERRUPTS); level++)
        write_handler(gen, level);
    emit(gen, "idle_mpe%u_0:; rts nop", gen->core->index);
    write_plain_routine(gen, 1);
    if (core_has(gen, FEATURE_PATCHES)) {
        write_patched_routine(gen, "patched");
        emit(gen, ".align 16; spare_cells_mpe%u_0:", gen->core->index);
        random_cells(gen, SPARE_CELLS);
    }
}

static void write_overlays(generator *gen, FILE *whole)
{
    unsigned index = gen->core->index;
    uint32_t slot = gen->core->code_end - OVERLAY_BYTES;
    fprintf(whole, "slot_mpe%u_0 = $%x\n", index, slot);
    for (unsigned number = 1; number <= OVERLAYS; number++) {
        segment_text overlay;
        open_segment(&overlay, say("overlay_mpe%u_%u", index, number), slot);
        gen->out = &overlay;
        write_busy_routine(gen, roll(gen, 1, OVERLAY_BYTES - LAST_ACTION_BYTES));
        close_segment(&overlay, whole);
    }
}

/* `percent` is how much of the room to aim for. */
static void write_core(generator *gen, FILE *whole, uint32_t percent)
{
    const core_plan *core = gen->core;
    unsigned index = core->index;
    bool is_cached = core_has(gen, FEATURE_CACHED_CODE);
    uint32_t external = core->cached_code + index * CACHED_BYTES_A_CORE;
    segment_text resident;
    segment_text cached;
    segment_text aside;
    fprintf(whole, "\n; MPE %u has the features $%x%s.\n", index, core->features,
            is_keeper(gen) ? ", and is the keeper" : "");
    open_segment(&resident, say("resident_mpe%u", index), core->code);
    open_segment(&cached, say("cached_mpe%u", index), external + CACHED_CODE);
    open_segment(&aside, say("aside_mpe%u", index), is_cached ? external + CACHED_ASIDE : core->data + DATA_CODE);
    gen->out = &aside;
    emit(gen, "nop");
    gen->out = &resident;
    write_resident_code(gen);

    gen->out = is_cached ? &cached : &resident;
    gen->aside = &aside;
    uint32_t room = is_cached ? CACHED_BYTES_A_CORE * 3 / 4 : core->code_end - core->code - OVERLAY_BYTES;
    if (core_has(gen, FEATURE_CACHED_CODE | FEATURE_PATCHES))
        write_patched_routine(gen, "cached_patched");
    for (unsigned number = 2; number <= core->plain_count; number++)
        write_plain_routine(gen, number);
    for (unsigned number = 1; number <= core->busy_count; number++) {
        put_label(gen, say("busy_mpe%u_%u", index, number));
        write_busy_routine(gen, roll(gen, 1, room / 16));
    }
    uint32_t used = gen->out->bytes + LAST_ACTION_BYTES;
    write_main_loop(gen, room > used ? (room - used) * roll(gen, percent / 2, percent) / 100 : 0);
    close_segment(&resident, whole);
    close_segment(&cached, whole);
    close_segment(&aside, whole);
    if (core_has(gen, FEATURE_OVERLAYS))
        write_overlays(gen, whole);
}

/* The whole */

static void write_names(const generator *gen, FILE *whole)
{
    static const char *const pointers[] = {"near0", "near1", "far", "outer"};
    fprintf(whole, ".nowarnings\n.start boot\ntemps = v%u\n", gen->temps / 4);
    for (unsigned lane = 0; lane < 4; lane++)
        fprintf(whole, "temp%u = r%u\n%s = r%u\n", lane, gen->temps + lane, pointers[lane], gen->pointers + lane);
}

static void boot_copy(generator *gen, phrase from, phrase bytes, unsigned mpe, uint32_t to)
{
    emit(gen, "mv_s #%s,r1; mv_s #$%x,r2; mv_s #%s,r4; jsr boot_copy,nop", from.text, dma_system_address(mpe, to),
         bytes.text);
}

static void boot_copy_segment(generator *gen, phrase name, unsigned mpe, uint32_t to)
{
    boot_copy(gen, say("_%s_start", name.text), say("_%s_size", name.text), mpe, to);
}

static void boot_poke(generator *gen, unsigned mpe, uint32_t address, phrase value)
{
    emit(gen, "mv_s #$%x,r1; mv_s #%s,r2; jsr boot_poke,nop", dma_system_address(mpe, address), value.text);
}

static void boot_timer(generator *gen, uint32_t address, uint32_t value)
{
    emit(gen, "mv_s #$8000%04x,r0; mv_s #%u,r1; jsr boot_send,nop", address, value);
}

static void write_boot_routines(generator *gen)
{
    const char *bus = bus_prefix(bus_of(gen->stored));
    emit(gen, "boot_copy:; mv_s #$%x,r0; st_v v0,$%x; st_s #$%x,%scptr",
         DMA_READ | DMA_REMOTE | BOOT_CHUNK_BYTES / 4 << 16, BOOT_COMMAND, BOOT_COMMAND, bus);
    emit(gen, "`busy:; ld_s %sctl,r5; nop; ftst #$1f,r5; bra ne,`busy,nop", bus);
    emit(gen, "add #%1$d,r1; add #%1$d,r2; sub #%1$d,r4; bra gt,boot_copy,nop; rts nop", BOOT_CHUNK_BYTES);
    emit(gen, "boot_poke:; mv_s #$%x,r0; st_v v0,$%x; st_s #$%x,mdmacptr", DMA_DIRECT | DMA_REMOTE | 1 << 16,
         BOOT_COMMAND, BOOT_COMMAND);
    emit(gen, "`busy:; ld_s mdmactl,r5; nop; ftst #$1f,r5; bra ne,`busy,nop; rts nop");
    emit(gen, "boot_send:; st_s #%d,commctl; st_v v0,commxmit", COMM_MISC_IO);
    emit(gen, "`busy:; ld_s commctl,r5; nop; btst #15,r5; bra ne,`busy,nop; rts nop");
}

static void write_boot(generator *gen, const random_program *made)
{
    emit(gen, ".segment boot_code; .origin $%x; .nocache; boot:", BOOT_CODE);
    uint32_t step = random_scaled(&gen->random, 1, 16);
    boot_timer(gen, TIMER_PRESCALE_REGISTER, step - 1);
    boot_timer(gen, TIMER_FIRST_REGISTER, roll(gen, 400, 4000) / step);
    boot_timer(gen, TIMER_FIRST_REGISTER + 1, roll(gen, 300, 8000) / step);
    boot_timer(gen, TIMER_FIRST_REGISTER + 2, (uint32_t)made->cycles * 3 / 4 / step);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        const core_plan *core = &gen->cores[mpe];
        boot_copy_segment(gen, say("resident_mpe%u", core->index), mpe, core->code);
        if (!(core->features & FEATURE_CACHED_CODE))
            boot_copy_segment(gen, say("aside_mpe%u", core->index), mpe, core->data + DATA_CODE);
        if (core->features & FEATURE_OVERLAYS)
            boot_copy_segment(gen, say("overlay_mpe%u_1", core->index), mpe, core->code_end - OVERLAY_BYTES);
        boot_copy(gen, say("$%x", gen->stored + mpe * SCRATCH_BYTES), say("%d", SCRATCH_BYTES), mpe, core->data);
    }
    for (unsigned mpe = 1; mpe < ARIES_CORES; mpe++)
        boot_poke(gen, mpe, CONTROL_PCEXEC, say("start_mpe%u_0", gen->cores[mpe].index));
    for (unsigned mpe = 1; mpe < ARIES_CORES; mpe++)
        boot_poke(gen, mpe, CONTROL_MPECTL, say("%d", MPECTL_GO));
    emit(gen, "jmp start_mpe0_0,nop");
    write_boot_routines(gen);
}

static void write_noise(generator *gen, uint32_t base)
{
    emit(gen, ".segment noise_%x; .origin $%x", base, base);
    for (uint32_t at = 0; at < NOISE_BYTES; at += 4)
        fprintf(gen->out->file, "%s$%x%s", at % 32 ? "," : "\t.dc.s ", random_value(gen), at % 32 == 28 ? "\n" : "");
}

/* The assembler stores the overlays after this, the last segment. */
static void write_stored_cells(generator *gen)
{
    emit(gen, ".segment stored; .origin $%x; .dc.s 0", gen->stored + STORED);
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        gen->core = &gen->cores[index];
        if (gen->core->index != index || !core_has(gen, FEATURE_PATCHES))
            continue;
        emit(gen, ".align 16; stored_cells_mpe%u_0:", index);
        random_cells(gen, STORED_CELLS);
        gen->late_units = 0;
    }
}

static char *write_source(generator *gen, const random_program *made, uint32_t percent)
{
    segment_text whole;
    open_text(&whole);
    write_names(gen, whole.file);
    for (unsigned index = 0; index < ARIES_CORES; index++) {
        gen->core = &gen->cores[index];
        if (gen->core->index == index)
            write_core(gen, whole.file, percent);
    }
    gen->out = &whole;
    gen->late_units = 0;
    write_boot(gen, made);
    write_noise(gen, SDRAM_BASE);
    write_noise(gen, SYSTEM_RAM_BASE);
    write_stored_cells(gen);
    fclose(whole.file);
    gen->out = gen->aside = NULL;
    return whole.text;
}

static bool segment_fits(const aries_program *program, phrase name, uint32_t room)
{
    uint32_t size = 0;
    return !aries_program_symbol(program, say("_%s_size", name.text).text, &size) || size <= room;
}

static bool all_fits(const generator *gen, const aries_program *program)
{
    bool fits = true;
    for (const core_plan *core = gen->cores; core < gen->cores + ARIES_CORES; core++) {
        fits &= segment_fits(program, say("resident_mpe%u", core->index), core->code_end - core->code - OVERLAY_BYTES);
        fits &= segment_fits(program, say("aside_mpe%u", core->index), DATA_CODE_BYTES);
        for (unsigned number = 1; number <= OVERLAYS; number++)
            fits &= segment_fits(program, say("overlay_mpe%u_%u", core->index, number), OVERLAY_BYTES);
    }
    return fits;
}

/* Sizes are only estimated until the assembler has been, so it may take another attempt. */
random_program random_program_make(uint64_t seed, uint32_t allowed)
{
    generator gen = {.random = {seed}};
    random_program made = {0};
    plan(&gen, &made, allowed);
    for (uint32_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        aries_error error;
        made.source = write_source(&gen, &made, 100 - 3 * attempt);
        made.program = aries_program_parse("random.s", (const uint8_t *)made.source, strlen(made.source), &error);
        if (!made.program) {
            random_program_dump(&made, say("build/random-%" PRIu64, seed).text);
            ck_abort_msg("seed %" PRIu64 ": %s", seed, error.message);
        }
        if (all_fits(&gen, made.program))
            return made;
        random_program_free(&made);
    }
    ck_abort_msg("seed %" PRIu64 ": the code does not fit", seed);
}

void random_program_free(random_program *made)
{
    aries_program_free(made->program);
    free(made->source);
}

void random_program_load(const random_program *made, aries_machine *machine)
{
    aries_error error;
    aries_set_chip(machine, made->chip);
    bool is_set = aries_set_bare(machine, 0, &error) && aries_set_mhz(machine, made->mhz, &error);
    const aries_timing_parameter *parameter;
    for (size_t i = 0; is_set && (parameter = aries_timing_parameter_at(i)); i++)
        is_set = aries_set_timing(machine, parameter->name, made->timing[i], &error);
    ck_assert_msg(is_set && aries_load(machine, made->program, &error), "%s", error.message);
}

static FILE *create(const char *stem, const char *extension)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s.%s", stem, extension);
    FILE *file = fopen(path, "w");
    ck_assert_msg(file, "cannot write %s", path);
    return file;
}

static void list_section(const program_image *image, const image_section *section, FILE *file)
{
    fprintf(file, "\n%s\n", section->name);
    for (uint32_t at = 0; at < section->size;) {
        uint32_t address = section->run_address + at;
        char text[ISA_MAX_PACKET_TEXT] = "?";
        isa_packet packet;
        bool is_packet = isa_decode(section->bytes + at, section->size - at, &packet) == ISA_DECODED;
        if (is_packet)
            isa_print(&packet, address, text, sizeof text);
        const char *owner = strstr(section->name, "_mpe");
        for (const image_symbol *label = image->symbols; label < image->symbols + image->symbol_count; label++)
            if (label->is_label && label->value == address && (!owner || strstr(label->name, say("%.5s", owner).text)))
                fprintf(file, "%s:\n", label->name);
        fprintf(file, "  %08x  %s\n", address, text);
        at += is_packet ? packet.length : 2;
    }
}

void random_program_dump(const random_program *made, const char *stem)
{
    FILE *file = create(stem, "s");
    fprintf(file,
            "; aries run --headless --bare --chip aries%d --mhz %d --timing %s.timing --cycles %" PRIu64 " %s.s\n%s",
            made->chip, made->mhz, stem, made->cycles, stem, made->source);
    fclose(file);

    file = create(stem, "timing");
    const aries_timing_parameter *parameter;
    for (size_t i = 0; (parameter = aries_timing_parameter_at(i)); i++)
        if (made->timing[i] != parameter->usual)
            fprintf(file, "%s = %u\n", parameter->name, made->timing[i]);
    fclose(file);
    if (!made->program)
        return;

    file = create(stem, "lst");
    const program_image *image = &made->program->image;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->is_code)
            list_section(image, section, file);
    fclose(file);
}

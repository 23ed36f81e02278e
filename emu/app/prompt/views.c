#include "emu/app/prompt/views.h"

#include "emu/app/prompt/source_commands.h"
#include "emu/io/number.h"
#include "emu/machine/inspect.h"
#include "emu/session/report.h"
#include "emu/tools/common/c_format.h"
#include "isa/names.h"

#include <inttypes.h>

enum { VALUE_TEXT_BYTES = 2000 };

static void print_register_name(unsigned reg, FILE *out)
{
    if (reg < ISA_RX)
        fprintf(out, "r%-8u", reg);
    else
        fprintf(out, "%-9s", reg < ISA_REGISTER_COUNT ? isa_register_name((isa_register)reg) : "cc");
}

void view_registers(debugger *session)
{
    static const char *const flags[] = {"z", "c", "v", "n", "mv", "c0z", "c1z", "modge", "modmi", "cf0", "cf1"};
    const mpe_core *core = debugger_core(session);
    for (unsigned reg = 0; reg < ISA_REGISTER_COUNT; reg++) {
        print_register_name(reg, session->runner.text);
        fprintf(session->runner.text, " $%08x%s", core->r[reg], reg % 4 == 3 ? "\n" : "   ");
    }
    uint32_t cc = 0;
    aries_get_register(session->runner.machine, core->index, "cc", &cc);
    fprintf(session->runner.text, "pc        $%08x   intctl    $%08x   intsrc    $%08x   cc       ", core->execute.pc,
            core->intctl, core->intsrc);
    for (size_t flag = 0; flag < sizeof flags / sizeof *flags; flag++)
        if (cc >> flag & 1)
            fprintf(session->runner.text, " %s", flags[flag]);
    fputc('\n', session->runner.text);
}

void view_vectors(debugger *session)
{
    fprintf(session->runner.text, "%-45s%s\n", "", "as small vectors, in 2.14");
    for (unsigned vector = 0; vector < 8; vector++) {
        const uint32_t *r = debugger_core(session)->r + 4 * vector;
        fprintf(session->runner.text, "v%u  $%08x $%08x $%08x $%08x ", vector, r[0], r[1], r[2], r[3]);
        for (size_t lane = 0; lane < 4; lane++)
            fprintf(session->runner.text, " %7.4f", (int16_t)(r[lane] >> 16) / 16384.0);
        fputc('\n', session->runner.text);
    }
}

/* As st_p would store them through linpixctl. */
void view_pixels(debugger *session)
{
    const mpe_core *core = debugger_core(session);
    int32_t half = core->r[ISA_LINPIXCTL] >> 28 & 1 ? 128 : 0;
    fputs("      Y  Cr  Cb     R   G   B\n", session->runner.text);
    for (unsigned vector = 0; vector < 8; vector++) {
        uint8_t pixel[3];
        uint8_t rgb[3];
        for (size_t lane = 0; lane < 3; lane++) {
            int32_t level = ((int32_t)core->r[4 * vector + lane] >> 22) + (lane ? half : 0);
            pixel[lane] = (uint8_t)(level < 0 ? 0 : level > UINT8_MAX ? UINT8_MAX : level);
        }
        video_to_rgb(pixel, rgb, 1);
        fprintf(session->runner.text, "v%u  %3u %3u %3u   %3u %3u %3u\n", vector, pixel[0], pixel[1], pixel[2], rgb[0],
                rgb[1], rgb[2]);
    }
}

static void print_address(debugger *session, uint32_t address, code_place place)
{
    fprintf(session->runner.text, "$%08x", address);
    if (place.section)
        fprintf(session->runner.text, " <%s>", code_place_name(place, address).text);
}

static void print_packet(debugger *session, uint32_t pc, const isa_packet *packet, code_place place)
{
    char text[ISA_MAX_PACKET_TEXT];
    code_map_print(debugger_map(session), place, packet, pc, text);
    print_address(session, pc, place);
    fprintf(session->runner.text, ":  %s\n", text);
}

static void print_stage(debugger *session, const char *title, mpe_stage stage, const stored_packet *packet)
{
    fprintf(session->runner.text, "%s", title);
    if (stage.kind == STAGE_PACKET) {
        const code_site *site = code_map_site(debugger_map(session), session->mpe, stage.pc, packet);
        print_packet(session, stage.pc, &site->packet, site->place);
    } else if (stage.kind <= STAGE_AFTER_INTERRUPT) {
        fprintf(session->runner.text, "a dead cycle, after %s\n",
                stage.kind == STAGE_AFTER_JUMP ? "a jump or a start" : "an interrupt");
    } else {
        fprintf(session->runner.text, "$%08x:  no packet\n", stage.pc);
    }
}

void view_pipeline(debugger *session)
{
    const mpe_core *core = debugger_core(session);
    const core_decodings *decodings = &inspect_stepper(session->runner.machine)->cores[session->mpe];
    print_stage(session, "execute  ", core->execute, decodings->execute);
    print_stage(session, "route    ", core->route, decodings->route);
    fprintf(session->runner.text, "fetch    $%08x\n", core->pcfetch);
    if (core->delay_slots)
        fprintf(session->runner.text, "%u of a jump's two slots to go\n", core->delay_slots);
    if (core->held_until > core->clock)
        fprintf(session->runner.text, "stalled: %s\n", report_stall_names[core->hold_cause]);
    for (uint32_t i = 0; i < core->now.count; i++) {
        fputs("in flight: ", session->runner.text);
        print_register_name(core->now.entries[i].reg, session->runner.text);
        fprintf(session->runner.text, " $%08x\n", core->now.entries[i].value);
    }
}

void view_cache(debugger *session)
{
    static const char *const phases[] = {"idle", "writing a line back", "filling a line"};
    const mpe_core *core = debugger_core(session);
    if (!core->tag_bytes)
        fprintf(session->runner.text, "MPE %u has no caches.\n", session->mpe);
    for (dma_cache which = 0; core->tag_bytes && which < DMA_CACHES; which++) {
        const mpe_cache *cache = &core->caches[which];
        uint32_t valid = 0;
        for (uint32_t at = 0; at < cache->ways * (cache->way_mask + 1); at += cache->line_mask + 1) {
            uint32_t tag = bytes_get32(cache->tags + cache_tag_offset(core, cache, at));
            uint32_t line = tag & ~cache->line_mask;
            valid += tag & TAG_VALID;
            if (which != DMA_DCACHE || ~tag & (TAG_VALID | TAG_DIRTY))
                continue;
            fputs("dirty: ", session->runner.text);
            print_address(session, line, code_map_place(debugger_map(session), session->mpe, line));
            fputc('\n', session->runner.text);
        }
        fprintf(session->runner.text, "%s cache: %u x %u KB, in lines of %u bytes; %u valid; last hit in way %u; %s\n",
                which == DMA_ICACHE ? "Instruction" : "Data", cache->ways, (cache->way_mask + 1) / 1024,
                cache->line_mask + 1, valid, cache->way, phases[cache->phase]);
    }
}

static void print_transfer(debugger *session, const watched_transfer *transfer)
{
    fprintf(session->runner.text, "  %s Bus, %s: flags $%08x, ", transfer->bus == DMA_MAIN ? "Main" : "Other",
            transfers_is_pending(inspect_chip(session->runner.machine), transfer) ? "pending" : "active",
            transfer->flags);
    if (transfer->is_fill)
        fprintf(session->runner.text, "%u bytes of the value $%08x", transfer->fill_bytes, transfer->fill);
    else
        fprintf(session->runner.text, "%u bytes from $%08x",
                transfer->flags & DMA_READ ? transfer->target.size : transfer->source.size, transfer->source.start);
    fprintf(session->runner.text, " to $%08x\n    started by %s\n", transfer->target.start,
            flow_party_name(transfer->party).text);
}

void view_dma(debugger *session)
{
    const aries_chip *chip = inspect_chip(session->runner.machine);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        fprintf(session->runner.text, "MPE %u  mdmactl $%08x  odmactl $%08x  commctl $%08x\n", mpe,
                chip->main.mdmactl[mpe], chip->other.odmactl[mpe], chip->comm.commctl[mpe]);
        for (dma_bus bus = DMA_MAIN; bus <= DMA_OTHER; bus++) {
            const transfer_queue *queue = &session->traps.tracker.cores[mpe].queues[bus];
            for (const watched_transfer *transfer = queue->all; transfer < queue->all + queue->count; transfer++)
                print_transfer(session, transfer);
        }
    }
}

static void print_whereabouts(debugger *session, unsigned mpe)
{
    const mpe_core *core = &inspect_chip(session->runner.machine)->cores[mpe];
    const core_flow *flow = &session->traps.tracker.cores[mpe].flow;
    fprintf(session->runner.text, "MPE %u ", mpe);
    if (!mpe_is_running(core)) {
        fprintf(session->runner.text, "is halted at $%08x\n", core->execute.pc);
    } else if (flow->is_held) {
        print_packet(session, flow->site->key.pc, &flow->site->packet, flow->site->place);
    } else {
        uint32_t next = core->route.kind == STAGE_PACKET ? core->route.pc : core->pcfetch;
        fputs("is in a dead cycle, on its way to ", session->runner.text);
        print_address(session, next, code_map_place(debugger_map(session), mpe, next));
        fputc('\n', session->runner.text);
    }
}

void view_cores(debugger *session)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        fputs(mpe == session->mpe ? "* " : "  ", session->runner.text);
        print_whereabouts(session, mpe);
    }
}

void view_trap_source(debugger *session, const debug_trap *trap)
{
    code_source source = code_map_source(debugger_map(session), trap->places[0]);
    if (trap->kind == TRAP_BREAK && source.line && (source.function || session->steps_by_lines))
        fprintf(session->runner.text, ", %s", code_source_name(source).text);
    if (trap->place_count > 1)
        fprintf(session->runner.text, ", and %zu more %s", trap->place_count - 1,
                trap->place_count > 2 ? "places" : "place");
    fputs(*trap->watched.text ? ", " : "", session->runner.text);
    message_put_escaped(trap->watched.text, session->runner.text);
}

static void print_trap(debugger *session, const debug_trap *trap)
{
    static const char *const titles[] = {"Breakpoint", "Watchpoint", "Read watchpoint", "Access watchpoint"};
    fprintf(session->runner.text, "%s %u at ", titles[trap->kind], trap->number);
    print_address(session, trap->places[0].address, trap->places[0]);
    view_trap_source(session, trap);
}

void view_traps(debugger *session)
{
    if (!session->traps.count)
        fputs("No breakpoints or watchpoints.\n", session->runner.text);
    for (const debug_trap *trap = session->traps.all; trap < session->traps.all + session->traps.count; trap++) {
        print_trap(session, trap);
        if (trap->kind != TRAP_BREAK)
            fprintf(session->runner.text, ", %u bytes", trap->size);
        if (trap->mpe != TRAP_ANY_MPE)
            fprintf(session->runner.text, ", of MPE %d", trap->mpe);
        fputs(*trap->condition ? ", if " : "", session->runner.text);
        message_put_escaped(trap->condition, session->runner.text);
        if (trap->hits_to_ignore)
            fprintf(session->runner.text, ", after %u more hits", trap->hits_to_ignore);
        fputs(trap->is_disabled ? ", disabled" : "", session->runner.text);
        fputc('\n', session->runner.text);
    }
}

static void print_value(debugger *session, const char *title, const c_value *value)
{
    char text[VALUE_TEXT_BYTES];
    c_format(debugger_frame(session), value, FORMAT_NATURAL, text, sizeof text);
    fprintf(session->runner.text, "%s = %s\n", title, text);
}

static void print_hit(debugger *session, const debug_trap *trap)
{
    uint8_t bytes[4];
    const watched_value *watched = &trap->watched;
    print_trap(session, trap);
    fprintf(session->runner.text, ": %s", trap->kind == TRAP_BREAK ? "reached" : trap->account.message);
    unsigned viewer = memory_is_local(trap->places[0].address) ? (unsigned)trap->mpe : trap->hit_by;
    if (trap->kind != TRAP_BREAK && trap->size == 4 &&
        code_map_peek(debugger_map(session), viewer, trap->places[0].address, bytes, sizeof bytes))
        fprintf(session->runner.text, "; it is now $%08x", bytes_get32(bytes));
    fputs(*trap->complaint.message ? "; its condition cannot be worked out: " : "", session->runner.text);
    message_put_escaped(trap->complaint.message, session->runner.text);
    fputc('\n', session->runner.text);
    if (watched->now.type && *trap->account.message == 'w')
        print_value(session, "Old value", &watched->before);
    if (watched->value.type)
        print_value(session, *trap->account.message == 'w' ? "New value" : "Value",
                    watched->now.type ? &watched->now : &watched->value);
}

static void print_source(debugger *session)
{
    const stack_frame *frame = debugger_frame(session);
    c_value returned;
    if (session->stop.reason != STOP_END && frame->source.line && (frame->source.function || session->steps_by_lines)) {
        fprintf(session->runner.text, "%s\n", backtrace_frame_text(frame).text);
        source_commands_show_line(session, frame);
    }
    if (session->stop.returned_from && c_value_returned(session->stop.returned_from, &returned))
        print_value(session, "Value returned", &returned);
}

void view_stop(debugger *session)
{
    const program_runner *runner = &session->runner;
    const aries_chip *chip = inspect_chip(runner->machine);
    console_start_line(&session->runner.console);
    if (session->stop.reason == STOP_HISTORY_START)
        fputs("The history starts here.\n", session->runner.text);
    for (const debug_trap *trap = session->traps.all; trap < session->traps.all + session->traps.count; trap++)
        if (trap->is_hit)
            print_hit(session, trap);
    if (runner->stop == RUN_FAULT) {
        message_put_escaped(aries_fault_message(runner->machine), session->runner.text);
        fputc('\n', session->runner.text);
    } else if (runner->stop == RUN_EXIT) {
        fprintf(session->runner.text, "The program exited with code %d.\n", aries_exit_code(runner->machine));
    } else if (runner->stop != RUN_GOING) {
        fprintf(session->runner.text, "The run is over: %s.\n", runner_stop_names[runner->stop]);
    }
    int64_t since = session->stop.cycles;
    int64_t own = session->stop.core_cycles[session->mpe];
    fprintf(session->runner.text, "Cycle %s, frame %" PRIu64 "; %+" PRId64 " cycles since the last stop",
            number_grouped(debugger_cycle(session)).text, chip->frames, since);
    if (own != since)
        fprintf(session->runner.text, ", %+" PRId64 " of this core's", own);
    fputc('\n', session->runner.text);
    print_whereabouts(session, session->mpe);
    print_source(session);
}

static bool refuse_address(debugger *session, uint32_t address)
{
    return fail_with(&session->error, "MPE %u has no memory at $%08x", session->mpe, address);
}

bool view_memory(debugger *session, uint32_t address, uint32_t count, uint32_t size, bool in_decimal)
{
    for (uint32_t i = 0; i < count; i++, address += size) {
        uint8_t bytes[4] = {0};
        bool is_there = code_map_peek(debugger_map(session), session->mpe, address, bytes, size);
        if (i && (!is_there || i * size % 16 == 0))
            fputc('\n', session->runner.text);
        if (!is_there)
            return refuse_address(session, address);
        if (i * size % 16 == 0)
            fprintf(session->runner.text, "$%08x:", address);
        if (in_decimal)
            fprintf(session->runner.text, " %*d", 3 * (int)size, (int32_t)bytes_get32(bytes) >> (32 - 8 * size));
        else
            fprintf(session->runner.text, " %0*x", 2 * (int)size, bytes_get32(bytes) >> (32 - 8 * size));
    }
    fputc('\n', session->runner.text);
    return true;
}

bool view_code(debugger *session, uint32_t address, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint8_t bytes[ISA_MAX_PACKET_BYTES];
        size_t known = 0;
        while (known < sizeof bytes &&
               aries_peek(session->runner.machine, (int)session->mpe, address + (uint32_t)known, bytes + known, 2))
            known += 2;
        if (!known)
            return i || refuse_address(session, address);
        isa_packet packet;
        fputs(address == debugger_core(session)->execute.pc ? "=> " : "   ", session->runner.text);
        if (isa_decode(bytes, known, &packet) != ISA_DECODED) {
            fprintf(session->runner.text, "$%08x:  .dc.w $%02x%02x\n", address, bytes[0], bytes[1]);
            packet.length = 2;
        } else {
            print_packet(session, address, &packet, code_map_place(debugger_map(session), session->mpe, address));
        }
        address += packet.length;
    }
    return true;
}

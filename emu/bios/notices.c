#include "emu/bios/notices.h"

#include "emu/bios/context.h"
#include "emu/bios/guest_memory.h"
#include "emu/chip/memory_map.h"
#include "isa/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <xxhash.h>

enum { MOST_SYMBOL_CHARACTERS = 200 };

static bool is_new(notice_log *log, uint64_t subject)
{
    for (unsigned i = 0; i < log->count; i++)
        if (log->subjects[i] == subject)
            return false;
    if (log->count == MOST_NOTICES)
        return false;
    log->subjects[log->count++] = subject;
    return true;
}

static void write_notice(bios_context *context, const char *text)
{
    static const char enough[] = "there are more notices, which are not shown";
    if (!context->files.writer)
        return;
    context->files.writer(context->files.context, ARIES_NOTICE, text, strlen(text));
    if (context->notices.count == MOST_NOTICES)
        context->files.writer(context->files.context, ARIES_NOTICE, enough, sizeof enough - 1);
}

void notices_say(bios_context *context, const char *format, ...)
{
    char text[sizeof(aries_error)];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_ascii(text, "");
    if (is_new(&context->notices, XXH3_64bits(text, strlen(text))))
        write_notice(context, text);
}

void notices_drain(bios_context *context)
{
    static const struct {
        const char *before, *after;
        int digits;
        bool each_value; /* is a subject of its own */
    } wording[NOTICE_KINDS] = {
        [NOTICE_ROM] = {"read its data ROM at", "where the contents are unpublished, and got 0", 8, false},
        [NOTICE_BOOT_ROM] = {"read the console's ROM at", "which Aries does not have, and got 0", 8, false},
        [NOTICE_ZERO] = {"read address", "where there is no memory, and got 0; is that a null pointer?", 8, false},
        [NOTICE_REGISTER] = {"used control register", "which is not modelled", 8, true},
        [NOTICE_PIXEL_TYPE] = {"loaded or stored a pixel of type", "which the manual rules out; nothing moved", 1,
                               true},
        [NOTICE_SPLIT_PACKET] = {"fetched the packet at", "which crosses a cache line; a console may not run it", 8,
                                 false},
        [NOTICE_COMM_TARGET] = {"sent a packet to Comm Bus id", "which is not modelled", 2, true},
        [NOTICE_VIDEO_REGISTER] = {"used video register", "in a way that is not modelled", 4, true},
        [NOTICE_AUDIO_REGISTER] = {"used audio register", "which is not modelled", 4, true},
        [NOTICE_IO_REGISTER] = {"used miscellaneous IO register", "which is not modelled", 4, true},
    };
    aries_chip *chip = context->chip;
    for (const chip_notice *notice = chip->notices; notice < chip->notices + chip->notice_count; notice++) {
        uint64_t subject = (uint64_t)notice->kind << 32 | (wording[notice->kind].each_value ? notice->value : 0);
        if (!is_new(&context->notices, subject))
            continue;
        aries_error text;
        fail_with(&text, "MPE %u %s $%0*x, %s", notice->mpe, wording[notice->kind].before, wording[notice->kind].digits,
                  notice->value, wording[notice->kind].after);
        write_notice(context, text.message);
    }
    chip->notice_count = 0;
}

/* The mini-BIOS's addresses are its own MPE's alone, and only while it is there. */
static const image_symbol *symbol_at(const bios_context *context, const mpe_core *core, uint32_t pc)
{
    uint8_t code[8 * ISA_MAX_PACKET_BYTES];
    size_t size = guest_read(context->chip, core->index, pc, code, sizeof code);
    const image_symbol *symbol =
        context->bios->is_chained ? NULL : image_symbol_of_code(&context->program->image, pc, code, size);
    bool is_local = memory_is_local(pc);
    bool bios_is_there = is_local ? bios_has_mini_bios(context->bios, core->index) : context->chip->has_traps;
    const program_image *firmware = is_local ? bios_mini_image(context, core->index) : &context->firmware;
    const image_symbol *of_bios = bios_is_there ? image_symbol_at(firmware, pc) : NULL;
    return of_bios ? of_bios : symbol;
}

static void describe_place(const bios_context *context, const mpe_core *core, uint32_t pc, aries_error *text)
{
    const image_symbol *symbol = symbol_at(context, core, pc);
    if (!symbol)
        fail_with(text, "$%08x", pc);
    else if (symbol->value == pc)
        fail_with(text, "$%08x (%.*s)", pc, MOST_SYMBOL_CHARACTERS, symbol->name);
    else
        fail_with(text, "$%08x (%.*s+$%x)", pc, MOST_SYMBOL_CHARACTERS, symbol->name, pc - symbol->value);
    text_make_ascii(text->message, "");
}

static void describe_packet(const bios_context *context, const mpe_core *core, uint32_t pc, char *text, size_t size)
{
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    size_t known = 0;
    while (known < sizeof bytes && guest_read(context->chip, core->index, pc + (uint32_t)known, bytes + known, 2) == 2)
        known += 2;
    isa_packet packet;
    char printed[256];
    text[0] = '\0';
    if (isa_decode(bytes, known, &packet) != ISA_DECODED)
        return;
    isa_print(&packet, pc, printed, sizeof printed);
    (void)snprintf(text, size, " { %s }", printed);
}

void notices_describe_call(const bios_context *context, const mpe_core *core, const char *name, const char *cause,
                           aries_error *text)
{
    aries_error place;
    describe_place(context, core, core->r[ISA_RZ], &place);
    fail_with(text, "MPE %u faulted in %s, called from before %s: %s", core->index, name, place.message, cause);
    text_make_ascii(text->message, "");
}

void notices_describe_fault(const bios_context *context, const mpe_core *core, const char *within, aries_error *text)
{
    static const struct {
        const char *before, *after;
    } wording[FAULT_CAUSES] = {
        [FAULT_LOAD] = {"load from", ", where this MPE has nothing"},
        [FAULT_STORE] = {"store to", ", where this MPE has no RAM"},
        [FAULT_FETCH] = {"execution went on to", ", where this MPE cannot fetch a packet"},
        [FAULT_ILLEGAL_PACKET] = {"the bytes at", " are no packet"},
        [FAULT_BREAKPOINT] = {"breakpoint at", ""},
        [FAULT_DATA_BREAKPOINT] = {"data breakpoint at", ""},
        [FAULT_MEM_PORT] = {"the move at", " follows a load, and they share a write port"},
        [FAULT_MUL_PORT] = {"the addm or subm at", " follows a multiply, and they share a write port"},
        [FAULT_DMA_ADDRESS] = {"its DMA command reaches", ", where that bus has nothing"},
        [FAULT_DMA_POINTER] = {"its DMA command lies at", ", where this MPE has no RAM"},
        [FAULT_DMA_PENDING] = {"the DMA command at", " was started while another was pending"},
        [FAULT_DMA_COMMAND] = {"its DMA command has the flags", ", for MPEG decoding, which is not modelled"},
        [FAULT_DMA_TO_TAGS] = {"its DMA command writes the instruction tags at", ", which the Main Bus cannot"},
        [FAULT_RAISED] = {"the program raised the exceptions", ""},
        [FAULT_BIOS_ADDRESS] = {"it was given the address", ", where this MPE has no memory"},
    };
    const mpe_fault *fault = &core->fault;
    const char *after = wording[fault->cause].after;
    if (fault->cause == FAULT_FETCH && core->tag_bytes && memory_is_empty_bios(context->chip, fault->address))
        after = ", in the BIOS's memory, where only a particular console's firmware has code";
    aries_error place;
    char packet[300];
    describe_place(context, core, fault->packet, &place);
    describe_packet(context, core, fault->packet, packet, sizeof packet);
    if (within)
        fail_with(text, "MPE %u faulted in %s, called to return to %s: %s $%08x%s", core->index, within, place.message,
                  wording[fault->cause].before, fault->address, after);
    else
        fail_with(text, "MPE %u faulted at %s%s: %s $%08x%s", core->index, place.message, packet,
                  wording[fault->cause].before, fault->address, after);
}

void notices_describe_watchdog(const bios_context *context, aries_error *text)
{
    const chip_watchdog *watchdog = &context->chip->watchdog;
    const mpe_core *core = &context->chip->cores[watchdog->keeper];
    aries_error place;
    describe_place(context, core, core->execute.pc, &place);
    fail_with(text, "MPE %u let the watchdog's %u cycles run out, which resets a console; it was at %s", core->index,
              watchdog->interval, place.message);
}

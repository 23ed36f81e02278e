#include "emu/bios/bios.h"

#include "emu/bios/entries.h"
#include "emu/bios/services.h"
#include "emu/bios/table.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "emu/mpe/reset.h"
#include "video/beam.h"

extern const uint8_t firmware_bios[], firmware_small_mini_bios[];
extern const size_t firmware_bios_size, firmware_small_mini_bios_size;

enum {
    DCACHE_3_WAYS_OF_1_KB = 0x201,
    BIOS_EXIT_ENTRY = 30,
};

void bios_power_on(bios_state *bios)
{
    memset(bios, 0, sizeof *bios);
    bios_restart(bios);
}

void bios_restart(bios_state *bios)
{
    memset(bios, 0, offsetof(bios_state, calendar));
    bios->pad_detected[0] = true;
}

static bool find_layout(bios_context *context, aries_error *error)
{
    bios_layout *layout = &context->layout;
    const struct {
        const char *name;
        uint32_t *address;
    } wanted[] = {
        {"level_1", &layout->level_1},
        {"level_2", &layout->level_2},
        {"field_count", &layout->field_count},
        {"field_wanted", &layout->field_wanted},
        {"mini_bios_mpe", &layout->mini_bios_mpe},
        {"comm_handlers", &layout->comm_handlers},
        {"vectors", &layout->vectors},
        {"controllers", &layout->controllers},
        {"media_busy", &layout->media_busy},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++) {
        const image_symbol *symbol = image_symbol_named(&context->firmware, wanted[i].name);
        if (!symbol)
            return fail_with(error, "the built-in BIOS has no symbol %s", wanted[i].name);
        *wanted[i].address = symbol->value;
    }
    return true;
}

static void copy_firmware(bios_context *context)
{
    const program_image *image = &context->firmware;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++) {
        uint8_t *memory = memory_external(context->chip, section->load_address, section->size);
        if (memory && section->bytes)
            memcpy(memory, section->bytes, section->size);
    }
}

const program_image *bios_mini_image(const bios_context *context, unsigned mpe)
{
    return bios_leaves_room(&context->chip->cores[mpe]) ? &context->firmware : &context->small_mini_bios;
}

/* The firmware is told of the mini-BIOS only where a program can run beside it. */
static void set_mini_bios(bios_context *context, unsigned mpe, bool present)
{
    aries_chip *chip = context->chip;
    bios_call call = {.context = context, .mpe = BIOS_MPE, .name = "the BIOS"};
    call_store(&call, context->layout.mini_bios_mpe,
               present && bios_leaves_room(&chip->cores[mpe]) ? mpe : BIOS_FAILURE);
    context->bios->has_mini_bios = present;
    context->bios->mini_bios_mpe = (uint8_t)mpe;
    context->bios->allocated[mpe] = false;
    chip_reset_core(chip, &chip->cores[mpe]);
    cache_write_control(&chip->cores[mpe].caches[DMA_DCACHE], 0);
    chip_note_written(chip, CONTROL_DCACHECTL, 4);
    comm_bus_read_commrecv(&chip->comm, mpe, 3, chip_cycle(chip));
}

void bios_start_mini_bios(bios_context *context, unsigned mpe)
{
    const program_image *image = bios_mini_image(context, mpe);
    mpe_core *core = &context->chip->cores[mpe];
    bios_call call = {.context = context, .mpe = (int)mpe, .name = "the BIOS"};
    set_mini_bios(context, mpe, true);
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->bytes && memory_is_local(section->load_address))
            call_write(&call, section->load_address, section->bytes, section->size);
    mpe_set_pc(core, image_symbol_named(image, "mini_start")->value);
    core->intctl = IMASK_SW1 | IMASK_SW2;
    core->mpectl |= MPECTL_GO;
}

void bios_stop_mini_bios(bios_context *context)
{
    set_mini_bios(context, context->bios->mini_bios_mpe, false);
}

uint32_t bios_icache_control(const chip_timing *timing, bool aries_3_mode)
{
    /* In 1, 2 or 4 ways. MPE 3 has 128 tags, so a larger cache needs longer lines. */
    static const uint32_t of_4_kb[] = {0x021, 0x111, 0x301};
    static const uint32_t of_8_kb[] = {0x032, 0x122, 0x312};
    return (aries_3_mode ? of_8_kb : of_4_kb)[timing->icache_way_order];
}

void bios_set_up_caches(mpe_core *core, const chip_timing *timing)
{
    cache_write_control(&core->caches[DMA_ICACHE], bios_icache_control(timing, false));
    cache_write_control(&core->caches[DMA_DCACHE], DCACHE_3_WAYS_OF_1_KB);
}

bool bios_find_firmware(bios_context *context, aries_error *error)
{
    aries_error cause;
    return context->small_mini_bios.section_count ||
           ((context->firmware.section_count ||
             image_parse(firmware_bios, firmware_bios_size, &context->firmware, &cause)) &&
            image_parse(firmware_small_mini_bios, firmware_small_mini_bios_size, &context->small_mini_bios, &cause)) ||
           fail_with(error, "the built-in BIOS: %s", cause.message);
}

/* BIOS manual, p. 1 */
static void show_boot_picture(bios_context *context)
{
    aries_chip *chip = context->chip;
    if (file_host_read(&context->files, "nuon.n16", 0, chip->sdram, VIDEO_BOOT_PICTURE_BYTES) <= 0)
        return;
    video_service_show_boot_buffer(&context->bios->video);
    video_service_field(&context->bios->video, &chip->video, chip_cycle(chip));
}

bool bios_boot(bios_context *context, aries_error *error)
{
    aries_chip *chip = context->chip;
    if (!bios_find_firmware(context, error) || !find_layout(context, error))
        return false;
    chip->has_traps = true;
    copy_firmware(context);
    bios_start_mini_bios(context, 0);
    video_service_boot(&context->bios->video, &chip->video, chip_cycle(chip));
    show_boot_picture(context);
    clock_boot(chip);

    mpe_core *core = &chip->cores[BIOS_MPE];
    core->r[BIOS_C_STACK] = PROGRAM_RAM_END;
    core->r[ISA_SP] = MPE_DTRAM + core->ram_bytes;
    core->r[ISA_RZ] = BIOS_TABLE + BIOS_EXIT_ENTRY * BIOS_ENTRY_BYTES;
    core->intvec1 = context->layout.level_1;
    core->intvec2 = context->layout.level_2;
    core->inten1 = BIOS_INTERRUPTS;
    core->inten2sel = INTERRUPT_COMMRECV;
    return true;
}

/* What a program changes in its video interrupt routine shows in the field that follows that blanking. */
static uint32_t run_video_service(const bios_entry *entry, bios_call *call)
{
    bios_context *context = call->context;
    uint32_t result = entry->video(call, &context->bios->video);
    if (call_core(call)->intctl & IMASK_HW1 && video_beam_is_between_pictures(&context->chip->video))
        video_service_field(&context->bios->video, &context->chip->video, chip_cycle(context->chip));
    return result;
}

static uint32_t run_service(const bios_entry *entry, bios_call *call)
{
    bios_context *context = call->context;
    if (entry->changes_display)
        call_store(call, context->layout.field_wanted, call_load(call, context->layout.field_count) + 1);
    if (entry->service)
        return entry->service(call);
    if (entry->video)
        return run_video_service(entry, call);
    if (entry->file)
        return entry->file(call, &context->bios->files, &context->files);
    call_notice(call, "this BIOS call is not provided, and returns -1");
    return BIOS_FAILURE;
}

void bios_serve(bios_context *context, mpe_core *core)
{
    const bios_entry *entry = bios_entry_of(core->trap);
    core->trapped = false;
    if (!entry) {
        notices_say(context, "MPE %u asked for BIOS service %u, which does not exist", core->index, core->trap);
        return;
    }
    bios_call call = {.context = context, .mpe = core->index, .name = entry->name};
    mpe_land(core, &core->now);
    memcpy(call.arg, core->r, sizeof call.arg);
    core->r[0] = run_service(entry, &call);
    examination_note_service(core, core->r[0] == BIOS_FAILURE ? SERVICE_ANSWERS : entry->kind);
    uint64_t extra = call.cycles * (core->mpectl & MPECTL_DOUBLE_SPEED ? 2 : 1);
    mpe_hold(core, context->chip->timing.bios_service + extra, ARIES_STALL_BIOS);
}

void bios_forgive_fault(bios_context *context, mpe_core *core)
{
    if (core->fault.cause == FAULT_NONE)
        return;
    aries_error text;
    notices_describe_fault(context, core, NULL, &text);
    notices_say(context, "%s; the program went on", text.message);
    if (!*context->survived_fault.message)
        context->survived_fault = text;
    core->fault = (mpe_fault){0};
}

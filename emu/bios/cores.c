/* Who has which MPE, and how fast they run (BIOS manual, pp. 9-10, 21-25 and 55-56). */
#include "emu/bios/services.h"
#include "emu/chip/memory_map.h"
#include "emu/mpe/reset.h"

enum {
    HAS_CACHES = 0x03,
    HAS_8_KB_RAMS = 0x0c,
    HAS_MINI_BIOS = 0x10,
    ABILITIES = 0xffffff,
    ALLOCATED_BY_USER = 0x1000000,
    ALLOCATED_BY_BIOS = 0x2000000,
};

static uint32_t status_of(const bios_context *context, unsigned mpe)
{
    const mpe_core *core = &context->chip->cores[mpe];
    return (core->tag_bytes ? HAS_CACHES : 0U) | (bios_leaves_room(core) ? HAS_8_KB_RAMS : 0U) |
           (bios_has_mini_bios(context->bios, mpe) ? HAS_MINI_BIOS | ALLOCATED_BY_BIOS : 0U) |
           (context->bios->allocated[mpe] ? ALLOCATED_BY_USER : 0U) |
           (mpe == BIOS_MPE ? ALLOCATED_BY_USER | ALLOCATED_BY_BIOS : 0U);
}

static bool is_free(const bios_context *context, unsigned mpe)
{
    return !(status_of(context, mpe) & (ALLOCATED_BY_USER | ALLOCATED_BY_BIOS));
}

/* Beside the mini-BIOS a program has neither the caches nor the upper RAM, and a small MPE has no other. */
static bool suits(uint32_t status, uint32_t wanted)
{
    if (status & ALLOCATED_BY_USER)
        return false;
    return status & HAS_MINI_BIOS ? wanted == HAS_MINI_BIOS && status & HAS_8_KB_RAMS : (status & wanted) == wanted;
}

/* Takes the plainest MPE that will do, so that MPE 0 is left for a caller that needs it. */
uint32_t cores_alloc(bios_call *call)
{
    static const unsigned plainest_first[] = {1, 2, 0};
    for (size_t i = 0; i < sizeof plainest_first / sizeof *plainest_first; i++) {
        unsigned mpe = plainest_first[i];
        if (suits(status_of(call->context, mpe), call->arg[0] & ABILITIES)) {
            call->context->bios->allocated[mpe] = true;
            return mpe;
        }
    }
    return BIOS_FAILURE;
}

uint32_t cores_alloc_specific(bios_call *call)
{
    uint32_t mpe = call->arg[0];
    if (mpe >= ARIES_CORES || !is_free(call->context, mpe))
        return BIOS_FAILURE;
    call->context->bios->allocated[mpe] = true;
    return mpe;
}

uint32_t cores_free(bios_call *call)
{
    uint32_t mpe = call->arg[0];
    if (mpe >= ARIES_CORES || !call->context->bios->allocated[mpe])
        return BIOS_FAILURE;
    call->context->bios->allocated[mpe] = false;
    return 0;
}

uint32_t cores_available(bios_call *call)
{
    uint32_t count = 0;
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        count += call->arg[0] == 0 || is_free(call->context, mpe);
    return count;
}

uint32_t cores_status(bios_call *call)
{
    return call->arg[0] < ARIES_CORES ? status_of(call->context, call->arg[0]) : BIOS_FAILURE;
}

/* Switches all four clocks, and leaves in r1 the mode's icachectl for the firmware to install. */
uint32_t cores_compatibility_mode(bios_call *call)
{
    aries_chip *chip = call->context->chip;
    uint32_t mode = call->arg[0];
    if (chip->model != ARIES_CHIP_3)
        return BIOS_FAILURE;
    if (mode > 1) {
        call_notice(call, "there is no mode %d", (int32_t)mode);
        return BIOS_FAILURE;
    }
    bool was_fast = call_core(call)->mpectl & MPECTL_DOUBLE_SPEED;
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES; core++)
        core->mpectl = (core->mpectl & ~(uint32_t)MPECTL_DOUBLE_SPEED) | (mode ? MPECTL_DOUBLE_SPEED : 0U);
    call_core(call)->r[1] = bios_icache_control(&chip->timing, mode);
    return was_fast;
}

/* Readies MPE arg[0] for the function arg[1], with the argument arg[2] and the stack arg[3]. The firmware starts it. */
uint32_t cores_prepare_thread(bios_call *call)
{
    bios_context *context = call->context;
    uint32_t mpe = call->arg[0];
    if (mpe >= ARIES_CORES || (status_of(context, mpe) & (HAS_CACHES | ALLOCATED_BY_BIOS)) != HAS_CACHES)
        return 0;
    mpe_core *core = &context->chip->cores[mpe];
    bios_forgive_fault(context, core);
    chip_reset_core(context->chip, core);
    memset(memory_local_ram(core, MPE_DTAGS, core->tag_bytes), 0, core->tag_bytes);
    memset(memory_local_ram(core, MPE_ITAGS, core->tag_bytes), 0, core->tag_bytes);
    chip_note_written(context->chip, MPE_ITAGS, core->tag_bytes);
    bios_set_up_caches(core, &context->chip->timing);
    core->r[0] = call->arg[2];
    core->r[1] = call->arg[1];
    core->r[BIOS_C_STACK] = call->arg[3] & ~15U;
    return 1;
}

/* It takes MPE 0, or another if the program has that (BIOS manual, p. 26). */
uint32_t cores_start_mini_bios(bios_call *call)
{
    const bios_state *bios = call->context->bios;
    for (unsigned mpe = 0; mpe < ARIES_CORES && !bios->has_mini_bios; mpe++)
        if (is_free(call->context, mpe))
            bios_start_mini_bios(call->context, mpe);
    return bios->has_mini_bios ? bios->mini_bios_mpe : BIOS_FAILURE;
}

uint32_t cores_stop_mini_bios(bios_call *call)
{
    if (call->context->bios->has_mini_bios)
        bios_stop_mini_bios(call->context);
    return 0;
}

uint32_t cores_exception_seen(bios_call *call)
{
    if (call->arg[0] < ARIES_CORES)
        bios_forgive_fault(call->context, &call->context->chip->cores[call->arg[0]]);
    return 0;
}

/* Sets the word at arg[0], in MPE 3's local RAM, until an MPE stops. */
uint32_t cores_set_alarm(bios_call *call)
{
    call->context->bios->alarm = call->arg[0];
    call_store(call, call->arg[0], 1);
    return 0;
}

void bios_ring_alarm(bios_context *context)
{
    bios_call call = {.context = context, .mpe = BIOS_MPE, .name = "_MPEWait"};
    if (context->bios->alarm)
        call_store(&call, context->bios->alarm, 0);
    context->bios->alarm = 0;
}

uint32_t cores_ring_alarm(bios_call *call)
{
    bios_ring_alarm(call->context);
    return 0;
}

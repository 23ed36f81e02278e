/* Making, setting up and running a machine. */
#include "emu/machine/machine.h"

#include "emu/step/scheduler.h"
#include "isa/base/pages.h"

#include <stdlib.h>

/* How long a program has to notice that one of its other MPEs has faulted: a field. */
enum { FAULT_GRACE_CYCLES = 900900 };

aries_machine *aries_create(void)
{
    aries_machine *machine = pages_allocate(sizeof *machine);
    if (!machine)
        return NULL;
    machine->host = (bios_context){.chip = &machine->chip, .bios = &machine->bios, .stepper = &machine->stepper};
    file_host_init(&machine->host.files);
    machine->options = machine->host.started_as = chip_default_options();
    machine->cold_visits = FAST_COLD_VISITS;
    chip_power_on_blank(&machine->chip, &machine->options);
    return machine;
}

void aries_destroy(aries_machine *machine)
{
    if (!machine)
        return;
    file_host_release(&machine->host.files);
    image_free(&machine->host.firmware);
    image_free(&machine->host.small_mini_bios);
    fast_destroy(machine->fast);
    free(machine->buffer_pixels);
    free(machine->room_to_load);
    pages_free(machine, sizeof *machine);
}

bool aries_set_bare(aries_machine *machine, int mpe, aries_error *error)
{
    if (mpe != ARIES_FILES_TARGET && (mpe < 0 || mpe >= ARIES_CORES))
        return fail_with(error, "there is no MPE %d, only 0 to 3", mpe);
    machine->bare = true;
    machine->bare_mpe = mpe;
    return true;
}

void aries_set_chip(aries_machine *machine, aries_chip_model model)
{
    machine->options.model = model == ARIES_CHIP_3 ? ARIES_CHIP_3 : ARIES_CHIP_2;
    machine->options.double_speed &= model == ARIES_CHIP_3;
}

bool aries_set_mhz(aries_machine *machine, int mhz, aries_error *error)
{
    if (mhz != 54 && mhz != 108)
        return fail_with(error, "an MPE runs at 54 or 108 MHz, not %d", mhz);
    machine->options.double_speed = mhz == 108;
    if (mhz == 108)
        machine->options.model = ARIES_CHIP_3;
    return true;
}

void aries_set_pal(aries_machine *machine, bool pal)
{
    machine->options.pal = pal;
}

bool aries_set_timing(aries_machine *machine, const char *name, uint32_t value, aries_error *error)
{
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        if (strcmp(parameter->name, name) != 0)
            continue;
        if (value < parameter->low || value > parameter->high)
            return fail_with(error, "%s is from %u to %u, not %u", name, parameter->low, parameter->high, value);
        *timing_value(&machine->options.timing, index) = value;
        return true;
    }
    return fail_with(error, "there is no timing parameter %s", name);
}

uint32_t aries_get_timing(const aries_machine *machine, size_t index)
{
    chip_timing timing = machine->chip.timing;
    return aries_timing_parameter_at(index) ? *timing_value(&timing, index) : 0;
}

void aries_set_engine(aries_machine *machine, aries_engine engine)
{
    machine->engine = engine;
}

bool aries_set_root(aries_machine *machine, const char *folder, bool writable, aries_error *error)
{
    return file_host_set_root(&machine->host.files, folder, writable, error);
}

void aries_set_writer(aries_machine *machine, aries_writer *writer, void *context)
{
    machine->host.files.writer = writer;
    machine->host.files.context = context;
}

void aries_set_listener(aries_machine *machine, aries_listener *listener, void *context)
{
    machine->sound.listener = listener;
    machine->sound.context = context;
}

void aries_unplug_pad(aries_machine *machine, int pad)
{
    if (pad >= 1 && pad <= ARIES_PADS)
        machine->chip.pads.pad[pad - 1] = (chip_pad){0};
}

void aries_set_pad(aries_machine *machine, int pad, unsigned buttons, int8_t x, int8_t y)
{
    if (pad < 1 || pad > ARIES_PADS)
        return;
    machine->chip.pads.pad[pad - 1] = (chip_pad){(uint16_t)buttons, x, y, .plugged = true};
}

bool aries_is_pad_plugged(const aries_machine *machine, int pad)
{
    return pad >= 1 && pad <= ARIES_PADS && machine->chip.pads.pad[pad - 1].plugged;
}

int aries_pad_of_player(int player)
{
    if (player < 1 || player > ARIES_PADS)
        return 0;
    return 1 + (player - 1) % PADS_PORTS * (ARIES_PADS / PADS_PORTS) + (player - 1) / PADS_PORTS;
}

void aries_set_remote(aries_machine *machine, unsigned buttons, uint32_t keys)
{
    chip_remote *remote = &machine->chip.pads.remote;
    remote->keys = keys;
    remote->buttons = (uint16_t)(buttons | (keys >> ARIES_KEY_ENTER & 1 ? ARIES_BUTTON_A : 0));
    remote->is_present |= remote->buttons || keys;
}

/* The mini-BIOS never halts, and has nobody to work for once the others have. */
static bool all_have_halted(const aries_machine *machine)
{
    for (unsigned index = 0; index < ARIES_CORES; index++)
        if (mpe_is_running(&machine->chip.cores[index]) && !bios_has_mini_bios(&machine->bios, index))
            return false;
    return true;
}

/*
 * A fault of the first core stops the run. One of another core halts only that core at first, since the BIOS lets a
 * program learn of it from _MPEWait, or start the core afresh.
 */
static void judge_faults(aries_machine *machine, bool ending)
{
    aries_chip *chip = &machine->chip;
    for (mpe_core *core = chip->cores; core < chip->cores + ARIES_CORES && !machine->host.faulted; core++) {
        if (core->fault.cause == FAULT_NONE)
            continue;
        bool is_helper = chip->has_traps && core->index != BIOS_MPE;
        if (is_helper && core->fault.cause == FAULT_FETCH && core->fault.address == 0) {
            core->fault = (mpe_fault){0}; /* it returned to the rz that _MPERun gave it */
        } else if (is_helper && !(core->excepsrc & ~(uint32_t)EXCEPTION_HALT)) {
            bios_forgive_fault(&machine->host, core);
        } else if (!is_helper || ending || chip_cycle(chip) - core->fault.cycle >= FAULT_GRACE_CYCLES) {
            notices_describe_fault(&machine->host, core, NULL, &machine->host.fault);
            machine->host.faulted = true;
        }
    }
}

static void attend(aries_machine *machine, uint32_t attention)
{
    aries_chip *chip = &machine->chip;
    sound_tap_drain(&machine->sound, &chip->audio, chip_cycle(chip)); /* before a service can change the rate */
    if (attention & ATTENTION_FIELD)
        scheduler_close_frame(chip);
    if (attention & ATTENTION_VIDEO_INTERRUPT && chip->has_traps)
        video_service_field(&machine->bios.video, &chip->video, chip_cycle(chip));
    if (attention & ATTENTION_HALT)
        bios_ring_alarm(&machine->host);
    for (mpe_core *core = chip->cores; attention & ATTENTION_TRAP && core < chip->cores + ARIES_CORES; core++)
        if (core->trapped)
            bios_serve(&machine->host, core);
    if (attention & ATTENTION_WATCHDOG) {
        notices_describe_watchdog(&machine->host, &machine->host.fault);
        machine->host.faulted = true;
    }
    notices_drain(&machine->host);
}

/* NULL for the stepper, which also stands in if there is no memory for the fast engine. */
static fast_engine *prepare_engine(aries_machine *machine)
{
    const chip_observer *observer = machine->host.observer;
    if ((machine->engine == ARIES_ENGINE_STEP && (observer || !machine->marks.test)) ||
        (observer && !observer->follower))
        return NULL;
    if (!machine->fast && (machine->fast = fast_create(&machine->chip, &machine->stepper)))
        fast_set_marks(machine->fast, machine->marks);
    if (!machine->fast)
        return NULL;
    fast_observe(machine->fast, observer);
    fast_prepare(machine->fast, machine->engine == ARIES_ENGINE_FAST, machine->cold_visits);
    return machine->fast;
}

aries_stop aries_run_frame(aries_machine *machine, uint64_t cycle_limit)
{
    aries_chip *chip = &machine->chip;
    fast_engine *fast = prepare_engine(machine);
    uint32_t attention = 0;
    for (;;) {
        bool halted = all_have_halted(machine);
        bool at_rest = halted && !scheduler_has_traffic(chip);
        judge_faults(machine, at_rest || machine->bios.exited);
        if (machine->host.faulted)
            return ARIES_STOP_FAULT;
        if (machine->bios.exited)
            return ARIES_STOP_EXIT;
        if (at_rest)
            return ARIES_STOP_HALT;
        if (attention & ATTENTION_FIELD)
            return ARIES_STOP_FRAME;
        if (chip_cycle(chip) >= cycle_limit || attention & ATTENTION_OBSERVER ||
            (machine->stepper.called && !mpe_is_running(machine->stepper.called)))
            return ARIES_STOP_CYCLES;

        /* Transfers outlive the cores that began them, and may start another. */
        uint64_t limit = halted ? chip_cycle(chip) + 1 : cycle_limit;
        if (fast)
            fast_run(fast, limit);
        else
            scheduler_run(chip, &machine->stepper, limit, machine->host.observer);
        attention = chip->attention;
        chip->attention = 0;
        attend(machine, attention);
    }
}

aries_stop aries_run_frames(aries_machine *machine, uint64_t frames)
{
    aries_stop stop = ARIES_STOP_FRAME;
    for (uint64_t frame = 0; frame < frames && stop == ARIES_STOP_FRAME; frame++)
        stop = aries_run_frame(machine, ARIES_NO_LIMIT);
    return stop;
}

aries_stop aries_run_cycles(aries_machine *machine, uint64_t cycles)
{
    uint64_t now = chip_cycle(&machine->chip);
    uint64_t limit = now + dma_earlier(cycles, ARIES_NO_LIMIT - now);
    aries_stop stop = ARIES_STOP_FRAME;
    while (stop == ARIES_STOP_FRAME)
        stop = aries_run_frame(machine, limit);
    return stop;
}

int aries_exit_code(const aries_machine *machine)
{
    return (int32_t)machine->bios.exit_code;
}

const char *aries_fault_message(const aries_machine *machine)
{
    return machine->host.fault.message;
}

/* The BIOS's smaller services, one file to a group. Each takes the arguments that the BIOS manual gives its call. */
#ifndef EMU_BIOS_SERVICES_H
#define EMU_BIOS_SERVICES_H

#include "emu/bios/call.h"
#include "emu/bios/context.h"

#define BIOS_FAILURE UINT32_MAX

/* The level 1 sources that the BIOS needs for itself. */
#define BIOS_INTERRUPTS (1U << INTERRUPT_VIDTIMER | 1U << INTERRUPT_SYSTIMER0)

static inline mpe_core *call_core(const bios_call *call)
{
    return &call->context->chip->cores[call->mpe];
}

/* Of a call that came straight from a jump table, whose entries trap and return in one packet. */
static inline uint32_t call_entry_address(const bios_call *call)
{
    return call_core(call)->last_jump;
}

/* clock.c */
void clock_boot(aries_chip *chip);
bios_service clock_timer_init, clock_time_elapsed, clock_ticks_to_sleep, clock_time_of_day;

/* cores.c */
bios_service cores_alloc, cores_alloc_specific, cores_free, cores_available, cores_status, cores_compatibility_mode;
bios_service cores_start_mini_bios, cores_stop_mini_bios, cores_exception_seen, cores_set_alarm, cores_ring_alarm;
bios_service cores_prepare_thread;

/* films.c */
bios_service films_skip, films_serve;

/* heap.c */
bios_service heap_alloc, heap_free, heap_add, heap_reset;

/* loader.c */
bios_service loader_load_game, loader_reboot, loader_stream_load, loader_load_from_memory, loader_patch_table;

/* pads.c */
bios_service pads_initialize, pads_refresh, pads_detect;

/* sound.c */
bios_service sound_reset, sound_mute, sound_query_sample_rates, sound_set_sample_rate;
bios_service sound_query_channel_mode, sound_set_channel_mode, sound_set_dma_buffer;

/* vectors.c */
bios_service vectors_set, vectors_get;

#endif

/*
 * Decides whether a loop that stores, counts or calls is nevertheless waiting. It follows a few iterations packet by
 * packet, on the stepper, and notes what each value was worked out from. The loop is waiting if all of these are true:
 *
 * - It produces nothing. It may build stack frames, store what is there already, copy the time, ask the BIOS or a
 *   device a question, flush the data cache, and fetch a few words by DMA to test them.
 * - It gets nowhere. No address depends on what it changes, and what it carries on only counts in equal steps.
 * - If it counts, it also tests something that only the outside world can change. If the count can end it, as a
 *   timeout does, or if it has a short inner loop, then such a test has to be a way out of it.
 */
#ifndef EMU_MPE_EXAMINATION_H
#define EMU_MPE_EXAMINATION_H

#include "emu/mpe/memory_unit.h"
#include "emu/mpe/packet_store.h"

/* Runs the MEM unit's part of a packet, and takes note of all its parts. `onward` follows a jump and its slots. */
access_outcome examination_run_packet(aries_chip *chip, mpe_core *core, const stored_packet *packet, uint32_t onward);

/* What a BIOS service on the host does. */
typedef enum { SERVICE_ACTS, SERVICE_ANSWERS, SERVICE_TELLS_TIME } service_kind;

void examination_note_service(mpe_core *core, service_kind kind);

/* The service has written a part of the time to this word. */
void examination_note_time(mpe_core *core, uint32_t address);

#endif

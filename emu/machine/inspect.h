/*
 * The read-only view of a machine that tools have. They change one only through aries.h. This is not installed, and not
 * kept compatible.
 */
#ifndef EMU_MACHINE_INSPECT_H
#define EMU_MACHINE_INSPECT_H

#include "dma/bytes.h"
#include "emu/bios/context.h"
#include "emu/bios/table.h"
#include "emu/chip/memory_map.h"
#include "emu/disc/disc.h"
#include "emu/machine/sound_tap.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "video/beam.h"
#include "video/fetch.h"
#include "video/picture.h"
#include "video/png.h"

const aries_chip *inspect_chip(const aries_machine *machine);
const bios_state *inspect_bios(const aries_machine *machine);
const mpe_stepper *inspect_stepper(const aries_machine *machine);

/* The program, the firmware and the notices. */
const bios_context *inspect_host(const aries_machine *machine);

/* How often the fast engine has given a turn to a core, a bus or a device. Its speed depends mostly on that. */
uint64_t inspect_events(const aries_machine *machine);

/* Tells `observer` of every cycle from now on, which takes the stepper unless it has a follower. NULL ends that. */
void inspect_watch(aries_machine *machine, const chip_observer *observer);

/*
 * Without an observer, stops a run at the end of each bus cycle in which one of these packets reaches an execute stage.
 * The run is then on the fast engine, or its interpreter. The test must keep its answers until this is called again.
 */
void inspect_mark_packets(aries_machine *machine, packet_filter marks);

/* For a tool that goes back and runs a stretch again unheard, so that the sound can go on from where it was. */
sound_tap *inspect_sound_tap(aries_machine *machine);

/*
 * For an observer that has a follower. The fast engine tells of a core's cycles late, and moves data late. These make
 * it catch up, as the functions of the same names in fast.h say, and do nothing on the stepper.
 */
void inspect_settle_core(aries_machine *machine, unsigned mpe);
unsigned inspect_settle_code(aries_machine *machine, uint32_t address, uint32_t size);
void inspect_move_data(aries_machine *machine);

/* For an observer: stops the run at the end of this bus cycle. */
void inspect_pause(aries_machine *machine);

#endif

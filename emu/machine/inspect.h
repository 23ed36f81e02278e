/*
 * Internals that the tools and the command line may look at: they reach the rest of the emulator through this header
 * and aries.h alone. Not installed, and not kept compatible.
 */
#ifndef EMU_MACHINE_INSPECT_H
#define EMU_MACHINE_INSPECT_H

#include "dma/bytes.h"
#include "emu/bios/table.h"
#include "emu/chip/memory_map.h"
#include "emu/disc/disc.h"
#include "emu/machine/machine.h"
#include "emu/mpe/cache.h"
#include "emu/mpe/control.h"
#include "video/beam.h"
#include "video/fetch.h"
#include "video/png.h"

#endif

/*
 * MPE 0's data ROM (Architecture manual, p. 15). Its contents are unpublished. The three maths tables are assumed to
 * be those that the SDK's tutorial describes; the audio decoders' tables after them are absent.
 */
#ifndef EMU_CHIP_ROM_H
#define EMU_CHIP_ROM_H

#include <stdint.h>

enum {
    ROM_BYTES = 16384,
    ROM_RECIPROCALS = 0x000,
    ROM_SINES = 0x200,
    ROM_RECIPROCAL_ROOTS = 0x604,
    ROM_TABLES_END = 0x904,
};

void rom_compute(uint8_t rom[ROM_BYTES]);

#endif

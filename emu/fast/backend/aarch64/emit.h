/* What the AArch64 generator's files share. */
#ifndef EMU_FAST_BACKEND_AARCH64_EMIT_H
#define EMU_FAST_BACKEND_AARCH64_EMIT_H

#include "emu/fast/backend/aarch64/encoder.h"
#include "emu/fast/backend/native/generator.h"

/* These stand in for the operands in memory and the large numbers that x86-64 has. Each lasts for one operation. */
enum { SPARE_A = 15, SPARE_ADDRESS = 16, SPARE_B = 17, SPARE_LANES_A = 0, SPARE_LANES_B = 1 };

void a64_emit(generator *out, uint32_t instruction);

/* The register that holds a scalar, which is `spare` if it has to be loaded. */
unsigned a64_fetch(generator *out, operand from, unsigned spare);

/* The same, but for 0 it is the zero register. */
unsigned a64_fetch_or_zero(generator *out, operand from, unsigned spare);

#define EMIT(operation, to, a, b) a64_emit(out, a64_registers(operation, to, a, b))

#endif

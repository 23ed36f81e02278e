/*
 * All that a host has to provide: its registers, a few operations that know nothing of the chip, and the primitives of
 * isa/primitives.h. An operation changes no register but its `to`. Of its operands, only one is in memory.
 */
#ifndef EMU_FAST_BACKEND_NATIVE_HOST_H
#define EMU_FAST_BACKEND_NATIVE_HOST_H

#include "emu/fast/backend/native/operand.h"
#include "emu/fast/ir/ir.h"

typedef struct generator generator;

enum { HOST_VALUE_REGISTERS = 16 }; /* of each kind, at most; the last vector is scratch */

typedef struct {
    uint16_t value_registers; /* a bit for each general register that may hold a value */
    uint8_t first_vector;
    uint8_t scratch[2]; /* which calls lose */
    uint8_t frame, core, position, kept;
    uint8_t data_ram;  /* or the same as `core` */
    uint8_t core_bias; /* how far into the core its register points */
    size_t workspace_bytes;
} host_description;

extern const host_description HOST;

/* Beside the isa_primitives from ISA_ADD to ISA_SIGNED_RIGHT: a & ~b, where b is a register. */
enum { HOST_AND_NOT = ISA_PRIMITIVES };

/* Beside the comparisons from ISA_EQUAL to ISA_NOT_LESS: a > b without signs, and a & b != 0. */
enum { HOST_ABOVE = ISA_NOT_LESS + 1, HOST_ANY_BITS };

bool host_has_the_instructions(void);

/* Writes whatever constants the host wants at the start of code memory. */
void host_write_tables(generator *out);

/* Begins the C function (frame, code, word), with the word in the first scratch register. Returns where `code` is. */
operand host_enter(generator *out);

/* Returns from it, with the first scratch register. */
void host_leave(generator *out);

/* Calls the C function (frame, scratch, scratch) into the first scratch register, and keeps the values' registers. */
void host_call_function(generator *out, operand pointer, bool keeps_vectors);

/* A routine that blocks call may use host_call_function, but no host_call of its own. */
void host_call(generator *out, operand target);
void host_return(generator *out);

/* Of 1, 2, 4, 8, 12 or 16 bytes, by the size of the memory. A short load fills with zeros. The flags stay as they are.
 */
void host_move(generator *out, operand to, operand from);

/* A load of 1, 2 or 4 big-endian bytes, a store of 4 from a register, or the reversal of a register in place. */
void host_move_swapped(generator *out, operand to, operand from);

/* Big-endian lanes of a quarter of the memory's size, as IR_READ_LANES and IR_WRITE_LANES have them. */
void host_load_lanes(generator *out, operand to, operand memory);
void host_store_lanes(generator *out, operand memory, operand from);

/* Of 4 or 8 bytes. `to` is the same as `a`, or is a register that `b` does not use, except in HOST_AND_NOT. */
void host_compute(generator *out, unsigned operation, operand to, operand a, operand b);

/* To a target, or to the address in a register or in memory. */
void host_jump(generator *out, operand to);

/* These take a comparison, of which `a` is no number. A leap goes to a place in the block that host_aim then gives. */
void host_set_if(generator *out, unsigned comparison, operand to, operand a, operand b);
uint32_t host_leap_if(generator *out, unsigned comparison, operand a, operand b);
void host_aim(generator *out, uint32_t leap, uint32_t place);

/* These find a node's operands and result with values.c. The first is for IR_IF, and the second takes IR_COUNT_DOWN. */
uint32_t host_leap_on(generator *out, const ir_node *node);
void host_scalar(generator *out, const ir_node *node);
void host_lanes(generator *out, const ir_node *node);

#endif

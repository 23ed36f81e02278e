/* A value of a C program: where it is, reading and writing it, and its parts. */
#ifndef EMU_TOOLS_COMMON_C_VALUE_H
#define EMU_TOOLS_COMMON_C_VALUE_H

#include "emu/tools/common/backtrace.h"

typedef enum {
    VALUE_NUMBER, /* it has been worked out, and is nowhere in the guest */
    VALUE_IN_MEMORY,
    VALUE_IN_REGISTERS, /* those of a frame, taken as bytes from the top of r0 on */
    VALUE_LOST,         /* nothing says what it is at this point of the code */
} value_home;

typedef struct {
    const c_type *type; /* NULL for a plain 32-bit word, such as a register or a label */
    value_home home;
    uint32_t address;
    uint32_t first_bit, bits; /* of a bit-field; the first counts from the top of the byte at `address` */
    bool fills_register;      /* it is narrow, and is kept extended */
    uint64_t integer;         /* of a number, extended by its sign if it has one */
    double real;
    code_place place; /* that a plain word came from, if it is a label's or near one */
} c_value;

c_value c_value_of_variable(const stack_frame *frame, const c_variable *variable);

/* Whether a local's block includes the frame's place, and no inner one hides it. */
bool c_variable_is_visible(const stack_frame *frame, const c_variable *variable);

/* A local, or else a global. NULL if there is none. */
const c_variable *c_variable_named(const stack_frame *frame, const char *name);

static inline const c_info *c_info_of(const stack_frame *frame)
{
    return &code_map_program(frame->map)->c;
}

static inline uint32_t c_file_of(const stack_frame *frame)
{
    return frame->source.function ? frame->source.function->unit : C_ANY_FILE;
}

/* Turns anything but a struct into a number. An array gives a pointer to its first element. */
bool c_value_read(const stack_frame *frame, c_value *value, aries_error *error);

/* Fails if it starts where there is no memory. */
bool c_value_check(const stack_frame *frame, const c_value *value, aries_error *error);

/* A number as another type, which is no struct or array. */
c_value c_value_converted(c_value number, const c_type *type);

bool c_value_write(const stack_frame *frame, const c_value *target, c_value value, aries_error *error);

c_value c_value_member(const c_value *whole, const c_member *member);
c_value c_value_element(const c_value *array, uint32_t index);

/* What the function has just returned. False if it returns nothing, or does so through memory. */
bool c_value_returned(const c_function *function, c_value *value);

/* A pointer or an array. It lasts as long as the map. */
const c_type *c_type_derived(code_map *map, c_kind kind, const c_type *target, uint32_t count);

#endif

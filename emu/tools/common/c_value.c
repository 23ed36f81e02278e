#include "emu/tools/common/c_value.h"

#include "emu/tools/common/argument_flow.h"

#include <math.h>

enum { REGISTERS = 32, MOST_COPIED_BYTES = 4096 };

static uint32_t words_of(const c_type *type)
{
    return (type->size + 3) / 4;
}

static c_value in_register(const c_type *type, uint32_t number)
{
    bool fits = number < REGISTERS && words_of(type) <= REGISTERS - number;
    return (c_value){.type = type,
                     .home = fits ? VALUE_IN_REGISTERS : VALUE_LOST,
                     .address = 4 * number + (type->size < 4 ? 4 - type->size : 0),
                     .fills_register = type->size < 4 && !c_type_has_fields(type)};
}

bool c_value_returned(const c_function *function, c_value *value)
{
    const c_type *type = function->type->target;
    *value = in_register(type, 0);
    return type->kind != C_VOID && !c_type_has_fields(type);
}

static uint32_t start_of(const stack_frame *frame)
{
    return frame->call.pc - frame->place.address + frame->source.function->start;
}

static prologue_summary prologue_of(const stack_frame *frame)
{
    const c_function *function = frame->source.function;
    uint32_t length = (function->body > function->start ? function->body : function->end) - function->start;
    return callers_read_prologue(frame->map, frame->mpe, start_of(frame), start_of(frame) + length);
}

static uint32_t base_below_entry(prologue_summary prologue)
{
    return prologue.frame_ready ? prologue.frame_offset : prologue.stack_used;
}

/* Offsets count from the frame pointer, or without one, from the stack pointer as the prologue leaves it. */
static bool find_frame_base(const stack_frame *frame, uint32_t *base)
{
    prologue_summary prologue = prologue_of(frame);
    uint32_t below_entry = base_below_entry(prologue);
    unwound_register pointer = frame->call.r[prologue.frame_ready ? CALLERS_FRAME_POINTER : CALLERS_C_STACK];
    unwound_call caller;
    *base = frame->entry_stack - below_entry;
    if (frame->has_entry_stack)
        return true;
    if (!prologue.frame_ready || frame->call.pc < prologue.frame_ready) {
        if (frame->call.resumes_at && callers_find(frame->map, frame->mpe, &frame->call, &caller))
            pointer = caller.r[CALLERS_C_STACK];
        else
            below_entry = 0;
        pointer.value -= below_entry;
    }
    *base = pointer.value;
    return pointer.held;
}

/*
 * Arguments take the next free registers, after a pointer to any struct that is returned. Those that the caller's own
 * stack has, because they do not fit or the function is variadic, give REGISTERS.
 */
static uint32_t arrival_register(const stack_frame *frame, const c_variable *argument)
{
    const c_function *function = frame->source.function;
    int32_t own_bytes = (int32_t)base_below_entry(prologue_of(frame));
    uint32_t next = c_type_has_fields(function->type->target);
    for (const c_variable *each = function->variables;; each++) {
        bool fits = each->is_argument && each->passed_at < own_bytes &&
                    next + words_of(each->type) <= CALLERS_ARGUMENT_REGISTERS;
        if (each == argument)
            return fits ? next : REGISTERS;
        next += fits ? words_of(each->type) : 0;
    }
}

/* The debug information gives only an argument's lasting home, which the function's first packets move it to. */
static bool find_on_arrival(const stack_frame *frame, const c_variable *argument, c_value *value)
{
    const c_function *function = frame->source.function;
    bool is_in_prologue = frame->place.address < function->body || frame->place.address == function->start;
    if (frame->call.is_caller || (argument->storage == C_IN_FRAME && !is_in_prologue))
        return false;
    prologue_summary so_far = callers_read_prologue(frame->map, frame->mpe, start_of(frame), frame->call.pc);
    if (so_far.end != frame->call.pc ||
        (argument->storage == C_IN_REGISTER && so_far.written >> argument->where % REGISTERS & 1))
        return false;
    uint32_t arrival = arrival_register(frame, argument);
    uint32_t base = 0;
    *value = in_register(argument->type, arrival);
    if (arrival < REGISTERS && so_far.written >> arrival & 1)
        value->home = VALUE_LOST;
    if (arrival == REGISTERS && argument->passed_at >= 0 && find_frame_base(frame, &base)) {
        bool was_widened = argument->type->size < 4 && argument->passed_at % 4 == 0;
        base += (uint32_t)argument->passed_at + (was_widened ? 4 - argument->type->size : 0);
        *value = (c_value){.type = argument->type, .home = VALUE_IN_MEMORY, .address = base};
    }
    return value->home != VALUE_LOST || argument->storage == C_IN_REGISTER;
}

/* Its own register is best, since that is the one to set. A copy elsewhere counts only if it cannot be out of date. */
static bool find_unchanged(const stack_frame *frame, const c_variable *argument, c_value *value)
{
    uint32_t arrival = argument->storage == C_IN_REGISTER ? arrival_register(frame, argument) : REGISTERS;
    uint32_t holders = 0;
    if (argument->fate == C_CHANGES || argument->type->size < 4 || arrival == REGISTERS ||
        !argument_flow_find(frame, arrival, &holders))
        return false;
    if (holders >> argument->where % REGISTERS & 1)
        *value = in_register(argument->type, argument->where);
    else if (holders && argument->fate == C_NEVER_CHANGES && argument->type->size == 4)
        *value = in_register(argument->type, (uint32_t)(31 - __builtin_clz(holders)));
    else
        *value = (c_value){.type = argument->type, .home = VALUE_LOST};
    return true;
}

c_value c_value_of_variable(const stack_frame *frame, const c_variable *variable)
{
    c_value value = {.type = variable->type, .home = VALUE_IN_MEMORY, .address = variable->where};
    uint32_t base = 0;
    if (variable->storage == C_AT_ADDRESS)
        return value;
    c_value moved;
    if (variable->is_argument && (find_on_arrival(frame, variable, &moved) || find_unchanged(frame, variable, &moved)))
        return moved;
    if (variable->storage == C_IN_REGISTER)
        return in_register(variable->type, variable->where);
    value.home = find_frame_base(frame, &base) ? VALUE_IN_MEMORY : VALUE_LOST;
    value.address += base;
    return value;
}

static bool is_in_block(const stack_frame *frame, const c_variable *variable)
{
    return frame->place.address >= variable->start && frame->place.address < variable->end;
}

static const c_variable *local_named(const stack_frame *frame, const char *name)
{
    const c_function *function = frame->source.function;
    for (size_t i = function ? function->variable_count : 0; i-- > 0;)
        if (is_in_block(frame, &function->variables[i]) && strcmp(function->variables[i].name, name) == 0)
            return &function->variables[i];
    return NULL;
}

bool c_variable_is_visible(const stack_frame *frame, const c_variable *variable)
{
    return local_named(frame, variable->name) == variable;
}

const c_variable *c_variable_named(const stack_frame *frame, const char *name)
{
    const c_variable *local = local_named(frame, name);
    return local ? local : c_info_global_named(c_info_of(frame), name, c_file_of(frame));
}

static bool is_known(const stack_frame *frame, uint32_t number)
{
    return number < REGISTERS && frame->call.r[number].held && (!frame->call.is_caller || callers_preserve(number));
}

static bool read_bytes(const stack_frame *frame, const c_value *value, uint8_t *bytes, uint32_t size,
                       aries_error *error)
{
    if (value->home == VALUE_IN_MEMORY)
        return code_map_peek(frame->map, frame->mpe, value->address, bytes, size) ||
               fail_with(error, "MPE %u has no memory at $%08x", frame->mpe, value->address);
    for (uint32_t i = 0; i < size; i++) {
        uint32_t at = value->address + i;
        if (value->home != VALUE_IN_REGISTERS || !is_known(frame, at / 4))
            return fail_with(error, "optimised out");
        bytes[i] = (uint8_t)(frame->call.r[at / 4].value >> (24 - at % 4 * 8));
    }
    return true;
}

bool c_value_check(const stack_frame *frame, const c_value *value, aries_error *error)
{
    uint8_t first;
    return value->home != VALUE_IN_MEMORY || read_bytes(frame, value, &first, 1, error);
}

static bool write_register(const stack_frame *frame, uint32_t number, uint32_t word, aries_error *error)
{
    const unwound_register *home = &frame->call.r[number];
    const mpe_writes *in_flight = &inspect_chip(frame->map->machine)->cores[frame->mpe].now;
    uint8_t bytes[4];
    char name[16];
    bytes_set32(bytes, word);
    snprintf(name, sizeof name, "r%u", home->where);
    for (uint32_t i = 0; home->held == HELD_IN_REGISTER && i < in_flight->count; i++)
        if (in_flight->entries[i].reg == home->where)
            return fail_with(error, "a result is on its way to %s; step a packet first", name);
    return (home->held == HELD_IN_REGISTER && aries_set_register(frame->map->machine, (int)frame->mpe, name, word)) ||
           (home->held == HELD_IN_MEMORY && aries_poke(frame->map->machine, (int)frame->mpe, home->where, bytes, 4)) ||
           fail_with(error, "it is not stored anywhere at this point");
}

/* The bytes have been read, so they are there. */
static bool write_bytes(const stack_frame *frame, const c_value *value, const uint8_t *bytes, uint32_t size,
                        aries_error *error)
{
    if (value->home == VALUE_IN_MEMORY)
        return code_map_poke(frame->map, frame->mpe, value->address, bytes, size, error);
    for (uint32_t number = value->address / 4; 4 * number < value->address + size; number++) {
        uint8_t word[4];
        bytes_set32(word, frame->call.r[number].value);
        for (uint32_t i = 0; i < 4; i++)
            word[i] = 4 * number + i - value->address < size ? bytes[4 * number + i - value->address] : word[i];
        if (!write_register(frame, number, bytes_get32(word), error))
            return false;
    }
    return true;
}

static uint32_t size_of(const c_value *value)
{
    return value->bits ? (value->first_bit + value->bits + 7) / 8 : value->type ? value->type->size : 4;
}

static uint64_t extended(uint64_t integer, uint32_t bits, bool is_signed)
{
    uint64_t sign = bits ? (uint64_t)1 << (bits - 1) : 0;
    integer &= sign | (sign - 1);
    return is_signed ? (integer ^ sign) - sign : integer;
}

static bool has_negative(const c_type *enumeration)
{
    for (uint32_t i = 0; i < enumeration->count; i++)
        if ((int32_t)enumeration->members[i].offset < 0)
            return true;
    return false;
}

static bool decay(const stack_frame *frame, c_value *value, aries_error *error)
{
    const c_type *target = value->type->kind == C_ARRAY ? value->type->target : value->type;
    if (value->home != VALUE_IN_MEMORY)
        return fail_with(error, value->home == VALUE_LOST ? "optimised out" : "it is in registers, and has no address");
    *value = (c_value){.type = c_type_derived(frame->map, C_POINTER, target, 0), .integer = value->address};
    return true;
}

bool c_value_read(const stack_frame *frame, c_value *value, aries_error *error)
{
    const c_type *type = value->type;
    if (value->home == VALUE_NUMBER)
        return true;
    if (type && (type->kind == C_ARRAY || type->kind == C_FUNCTION))
        return decay(frame, value, error);
    if (type && (c_type_has_fields(type) || type->kind == C_VOID))
        return fail_with(error, "a value of type '%s' is not a number", c_type_describe(type).text);
    uint8_t bytes[sizeof(uint64_t) + 1];
    uint32_t bits = value->bits ? value->bits : 8 * size_of(value);
    uint64_t integer = 0;
    if (!read_bytes(frame, value, bytes, size_of(value), error))
        return false;
    for (uint32_t bit = value->first_bit; bit < value->first_bit + bits; bit++)
        integer = integer << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    bool is_signed = !type || (type->is_signed && !(value->bits && type->kind == C_ENUM && !has_negative(type)));
    bool fits_int =
        value->bits && value->bits < 32 && type == &c_basic_types[C_TYPE_UNSIGNED]; /* which C promotes it to */
    *value =
        (c_value){.type = fits_int ? &c_basic_types[C_TYPE_INT] : type, .integer = extended(integer, bits, is_signed)};
    if (type && type->kind == C_FLOAT) {
        float single;
        memcpy(&single, &(uint32_t){(uint32_t)integer}, sizeof single);
        memcpy(&value->real, &integer, sizeof value->real);
        value->real = type->size == 4 ? single : value->real;
    }
    return true;
}

c_value c_value_converted(c_value number, const c_type *type)
{
    bool was_real = number.type && number.type->kind == C_FLOAT;
    if (type && type->kind == C_FLOAT) {
        bool was_signed = !number.type || number.type->is_signed;
        double real = was_real ? number.real : was_signed ? (double)(int64_t)number.integer : (double)number.integer;
        return (c_value){.type = type, .real = type->size == 4 ? (float)real : real};
    }
    if (was_real)
        number.integer = fabs(number.real) < 0x1p63 ? (uint64_t)(int64_t)number.real : (uint64_t)1 << 63;
    return (c_value){.type = type,
                     .integer = extended(number.integer, type ? 8 * type->size : 32, !type || type->is_signed)};
}

static uint64_t bits_of(c_value number)
{
    if (!number.type || number.type->kind != C_FLOAT)
        return number.integer;
    uint32_t single;
    memcpy(&single, &(float){(float)number.real}, sizeof single);
    memcpy(&number.integer, &number.real, sizeof number.integer);
    return number.type->size == 4 ? single : number.integer;
}

static bool copy_struct(const stack_frame *frame, const c_value *target, const c_value *value, aries_error *error)
{
    uint8_t bytes[MOST_COPIED_BYTES];
    uint32_t size = target->type->size;
    if (!c_type_has_fields(target->type) || !value->type || value->type->kind != target->type->kind ||
        value->type->size != size || strcmp(value->type->name, target->type->name) != 0 || size > sizeof bytes)
        return fail_with(error, "that cannot be assigned to '%s'; set one member or element at a time",
                         c_type_describe(target->type).text);
    return read_bytes(frame, target, bytes, size, error) && read_bytes(frame, value, bytes, size, error) &&
           write_bytes(frame, target, bytes, size, error);
}

bool c_value_write(const stack_frame *frame, const c_value *target, c_value value, aries_error *error)
{
    if (target->home == VALUE_NUMBER)
        return fail_with(error, "only a variable, a register or memory can be set");
    if (target->type && (target->type->kind >= C_ARRAY || target->type->kind == C_VOID))
        return copy_struct(frame, target, &value, error);
    c_value place = *target;
    if (place.fills_register)
        place = (c_value){.home = place.home, .address = place.address & ~3U};
    uint8_t bytes[sizeof(uint64_t) + 1];
    uint32_t bits = place.bits ? place.bits : 8 * size_of(&place);
    if (!c_value_read(frame, &value, error) || !read_bytes(frame, &place, bytes, size_of(&place), error))
        return false;
    uint64_t integer = bits_of(c_value_converted(value, target->type));
    for (uint32_t bit = place.first_bit + bits; bit-- > place.first_bit; integer >>= 1)
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(0x80U >> bit % 8)) | (integer & 1) << (7 - bit % 8));
    return write_bytes(frame, &place, bytes, size_of(&place), error);
}

c_value c_value_member(const c_value *whole, const c_member *member)
{
    return (c_value){.type = member->type,
                     .home = whole->home,
                     .address = whole->address + (member->bits ? member->offset / 8 : member->offset),
                     .first_bit = member->bits ? member->offset % 8 : 0,
                     .bits = member->bits};
}

c_value c_value_element(const c_value *array, uint32_t index)
{
    const c_type *element = array->type->target;
    return (c_value){.type = element, .home = array->home, .address = array->address + index * element->size};
}

const c_type *c_type_derived(code_map *map, c_kind kind, const c_type *target, uint32_t count)
{
    c_type key;
    memset(&key, 0, sizeof key);
    key.kind = kind;
    key.size = kind == C_POINTER ? 4 : count * target->size;
    key.target = target;
    key.count = count;
    return records_find_or_add(&map->types, &key);
}

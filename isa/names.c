/* Control registers and conditions, by name and by number. */
#include "isa/names.h"

#include <string.h>

#define OTHER_ROW(NAME, name, offset) {#name, offset, 0, CONTROL_##NAME == CONTROL_CC ? ISA_ALL_FLAGS : 0},
#define OPERAND_ROW(NAME, name, offset, bits, flags) {#name, offset, ISA_##NAME, flags},
static const isa_control_register CONTROL_REGISTERS[] = {ISA_OPERAND_REGISTERS(OPERAND_ROW)
                                                             ISA_OTHER_REGISTERS(OTHER_ROW)};

enum { CONTROL_REGISTER_COUNT = sizeof CONTROL_REGISTERS / sizeof CONTROL_REGISTERS[0] };

/* Architecture manual, p. 25 */
static const struct {
    const char *name;
    uint8_t code;
    uint16_t flags;
} CONDITIONS[ISA_CONDITION_COUNT] = {
    [ISA_IF_T] = {"t", 17, 0},
    [ISA_IF_NE] = {"ne", 0, ISA_Z},
    [ISA_IF_EQ] = {"eq", 4, ISA_Z},
    [ISA_IF_LT] = {"lt", 8, ISA_N | ISA_V},
    [ISA_IF_LE] = {"le", 12, ISA_N | ISA_V | ISA_Z},
    [ISA_IF_GT] = {"gt", 16, ISA_N | ISA_V | ISA_Z},
    [ISA_IF_GE] = {"ge", 20, ISA_N | ISA_V},
    [ISA_IF_C0NE] = {"c0ne", 24, ISA_C0Z},
    [ISA_IF_C1NE] = {"c1ne", 28, ISA_C1Z},
    [ISA_IF_C0EQ] = {"c0eq", 1, ISA_C0Z},
    [ISA_IF_C1EQ] = {"c1eq", 2, ISA_C1Z},
    [ISA_IF_CC] = {"cc", 3, ISA_C},
    [ISA_IF_CS] = {"cs", 5, ISA_C},
    [ISA_IF_VC] = {"vc", 6, ISA_V},
    [ISA_IF_VS] = {"vs", 7, ISA_V},
    [ISA_IF_MVC] = {"mvc", 9, ISA_MV},
    [ISA_IF_MVS] = {"mvs", 10, ISA_MV},
    [ISA_IF_HI] = {"hi", 11, ISA_C | ISA_Z},
    [ISA_IF_LS] = {"ls", 13, ISA_C | ISA_Z},
    [ISA_IF_PL] = {"pl", 14, ISA_N},
    [ISA_IF_MI] = {"mi", 15, ISA_N},
    [ISA_IF_MODMI] = {"modmi", 18, ISA_MODMI},
    [ISA_IF_MODPL] = {"modpl", 19, ISA_MODMI},
    [ISA_IF_MODGE] = {"modge", 21, ISA_MODGE},
    [ISA_IF_MODLT] = {"modlt", 22, ISA_MODGE},
    [ISA_IF_CF0LO] = {"cf0lo", 27, ISA_CF0},
    [ISA_IF_CF0HI] = {"cf0hi", 29, ISA_CF0},
    [ISA_IF_CF1LO] = {"cf1lo", 30, ISA_CF1},
    [ISA_IF_CF1HI] = {"cf1hi", 31, ISA_CF1},
};

const isa_control_register *isa_control_register_at(uint32_t address)
{
    if (!isa_in_space(address, ISA_CONTROL_BASE))
        return NULL;
    for (int i = 0; i < CONTROL_REGISTER_COUNT; i++)
        if (CONTROL_REGISTERS[i].offset == address - ISA_CONTROL_BASE)
            return &CONTROL_REGISTERS[i];
    return NULL;
}

const isa_control_register *isa_control_register_named(const char *name)
{
    for (int i = 0; i < CONTROL_REGISTER_COUNT; i++)
        if (strcmp(CONTROL_REGISTERS[i].name, name) == 0)
            return &CONTROL_REGISTERS[i];
    return NULL;
}

const char *isa_register_name(isa_register reg)
{
    for (int i = 0; i < CONTROL_REGISTER_COUNT; i++)
        if (CONTROL_REGISTERS[i].reg == reg)
            return CONTROL_REGISTERS[i].name;
    return "?";
}

const char *isa_unit_name(isa_unit unit)
{
    static const char *const NAMES[ISA_UNIT_COUNT] = {
        [ISA_MEM] = "MEM", [ISA_ALU] = "ALU", [ISA_MUL] = "MUL", [ISA_RCU] = "RCU", [ISA_ECU] = "ECU"};
    return NAMES[unit];
}

const char *isa_condition_name(isa_condition condition)
{
    return CONDITIONS[condition].name;
}

bool isa_condition_named(const char *name, isa_condition *condition)
{
    if (strcmp(name, "hs") == 0)
        name = "cc";
    else if (strcmp(name, "lo") == 0)
        name = "cs";
    for (int i = 0; i < ISA_CONDITION_COUNT; i++) {
        if (strcmp(CONDITIONS[i].name, name) == 0) {
            *condition = (isa_condition)i;
            return true;
        }
    }
    return false;
}

uint16_t isa_condition_flags(isa_condition condition)
{
    return CONDITIONS[condition].flags;
}

uint32_t isa_condition_code(isa_condition condition)
{
    return CONDITIONS[condition].code;
}

bool isa_condition_with_code(uint32_t code, isa_condition *condition)
{
    for (int i = 0; i < ISA_CONDITION_COUNT; i++) {
        if (CONDITIONS[i].code == code) {
            *condition = (isa_condition)i;
            return true;
        }
    }
    return false;
}

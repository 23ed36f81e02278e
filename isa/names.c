/* Control registers and conditions, by name and by number. */
#include "isa/names.h"

#include <string.h>

/* Architecture manual, pp. 40-59 */
static const isa_control_register CONTROL_REGISTERS[] = {
    {"mpectl", 0x000, 0, 0},
    {"excepsrc", 0x010, 0, 0},
    {"excepclr", 0x020, 0, 0},
    {"excephalten", 0x030, 0, 0},
    {"cc", 0x040, 0, ISA_ALL_FLAGS},
    {"pcfetch", 0x050, 0, 0},
    {"pcroute", 0x060, 0, 0},
    {"pcexec", 0x070, 0, 0},
    {"rz", 0x080, ISA_RZ, 0},
    {"rzi1", 0x090, ISA_RZI1, 0},
    {"rzi2", 0x0a0, ISA_RZI2, 0},
    {"intvec1", 0x0b0, 0, 0},
    {"intvec2", 0x0c0, 0, 0},
    {"intsrc", 0x0d0, 0, 0},
    {"intclr", 0x0e0, 0, 0},
    {"intctl", 0x0f0, 0, 0},
    {"inten1", 0x100, 0, 0},
    {"inten1set", 0x110, 0, 0},
    {"inten1clr", 0x120, 0, 0},
    {"inten2sel", 0x130, 0, 0},
    {"rc0", 0x1e0, ISA_RC0, ISA_C0Z},
    {"rc1", 0x1f0, ISA_RC1, ISA_C1Z},
    {"rx", 0x200, ISA_RX, 0},
    {"ry", 0x210, ISA_RY, 0},
    {"xyrange", 0x220, ISA_XYRANGE, 0},
    {"xybase", 0x230, ISA_XYBASE, 0},
    {"xyctl", 0x240, ISA_XYCTL, 0},
    {"ru", 0x250, ISA_RU, 0},
    {"rv", 0x260, ISA_RV, 0},
    {"uvrange", 0x270, ISA_UVRANGE, 0},
    {"uvbase", 0x280, ISA_UVBASE, 0},
    {"uvctl", 0x290, ISA_UVCTL, 0},
    {"linpixctl", 0x2a0, ISA_LINPIXCTL, 0},
    {"clutbase", 0x2b0, ISA_CLUTBASE, 0},
    {"svshift", 0x2c0, ISA_SVSHIFT, 0},
    {"acshift", 0x2d0, ISA_ACSHIFT, 0},
    {"sp", 0x2e0, ISA_SP, 0},
    {"dabreak", 0x2f0, 0, 0},
    {"odmactl", 0x500, 0, 0},
    {"odmacptr", 0x510, 0, 0},
    {"mdmactl", 0x600, 0, 0},
    {"mdmacptr", 0x610, 0, 0},
    {"comminfo", 0x7e0, 0, 0},
    {"commctl", 0x7f0, 0, 0},
    {"commxmit", 0x800, 0, 0},
    {"commxmit0", 0x800, 0, 0},
    {"commxmit1", 0x804, 0, 0},
    {"commxmit2", 0x808, 0, 0},
    {"commxmit3", 0x80c, 0, 0},
    {"commrecv", 0x810, 0, 0},
    {"commrecv0", 0x810, 0, 0},
    {"commrecv1", 0x814, 0, 0},
    {"commrecv2", 0x818, 0, 0},
    {"commrecv3", 0x81c, 0, 0},
    {"configa", 0xff0, 0, 0},
    {"configb", 0xff4, 0, 0},
    {"dcachectl", 0xff8, 0, 0},
    {"icachectl", 0xffc, 0, 0},
    {"vdmactla", 0x1100, 0, 0},
    {"vdmactlb", 0x1110, 0, 0},
    {"vdmaptra", 0x1120, 0, 0},
    {"vdmaptrb", 0x1130, 0, 0},
};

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

/* The names that have a meaning before the source gives them one. */
#include "isa/asm/state.h"
#include "isa/names.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { SCALAR_COUNT = 32, VECTOR_COUNT = 8, LONGEST_RESERVED_NAME = 31 };

static const struct {
    const char *name;
    double number;
} NUMBERS[] = {
    {"instruction_ram_base", ISA_IRAM_BASE},
    {"instruction_rom_base", ISA_IROM_BASE},
    {"local_ram_base", ISA_DTRAM_BASE},
    {"local_rom_base", ISA_DTROM_BASE},
    {"LLAMA_VERSION", 2.8},
    {"LLAMA_OPTIMIZE", 0},
    {"NUON_VERSION", 2},
    {"MERLIN_VERSION", 2},
};

/* A name, and the keyword that it stands for. */
static const char *const KEYWORDS[][2] = {
    {"xy", "xy"}, {"uv", "uv"}, {"nop", "nop"}, {"true", "t"}, {"linctl", "linpixctl"}, {"ccr", "cc"},
};

static bool numbered_register(const char *name, asm_value *value)
{
    if ((name[0] != 'r' && name[0] != 'v') || !isdigit((unsigned char)name[1]) || (name[1] == '0' && name[2]))
        return false;
    char *end = NULL;
    long number = strtol(name + 1, &end, 10);
    *value = (asm_value){.kind = name[0] == 'r' ? VALUE_SCALAR : VALUE_VECTOR, .number = (double)number};
    return *end == '\0' && number < (name[0] == 'r' ? SCALAR_COUNT : VECTOR_COUNT);
}

static const char *keyword_of(const char *name)
{
    const isa_control_register *control = isa_control_register_named(name);
    isa_condition condition;
    if (control)
        return control->name;
    if (isa_condition_named(name, &condition))
        return strcmp(name, "hs") == 0 ? "hs" : isa_condition_name(condition); /* cc is a register too */
    for (size_t i = 0; i < sizeof KEYWORDS / sizeof KEYWORDS[0]; i++)
        if (strcmp(name, KEYWORDS[i][0]) == 0)
            return KEYWORDS[i][1];
    return NULL;
}

bool asm_built_in_value(const char *name, asm_value *value)
{
    if (numbered_register(name, value))
        return true;
    for (size_t i = 0; i < sizeof NUMBERS / sizeof NUMBERS[0]; i++) {
        if (name[0] == NUMBERS[i].name[0] && strcmp(name, NUMBERS[i].name) == 0) {
            *value = asm_number(NUMBERS[i].number);
            return true;
        }
    }
    *value = (asm_value){.kind = VALUE_KEYWORD, .keyword = keyword_of(name)};
    return value->keyword;
}

bool asm_register_in_any_case(const char *name, asm_value *value)
{
    char lower[LONGEST_RESERVED_NAME + 1] = "";
    for (size_t i = 0; i < LONGEST_RESERVED_NAME && name[i]; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    return asm_built_in_value(lower, value) && value->kind != VALUE_NUMBER;
}

bool asm_is_free_name(const char *name)
{
    asm_value value;
    if (!isalpha((unsigned char)name[0]) && name[0] != '_')
        return false;
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at >= 0x80 || (!isalnum((unsigned char)*at) && !strchr("_$.", *at)))
            return false;
    return !asm_built_in_value(name, &value) && strcmp(name, "__FILE__") != 0 && strcmp(name, "__LINE__") != 0;
}

/* From an instruction's name, in any case and with any size suffix, to its rows of the table. */
#include "isa/asm/state.h"
#include "isa/table.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_MNEMONIC = 10 };

bool asm_row_has_mnemonic(uint16_t row, const char *mnemonic)
{
    const char *syntax = isa_forms[row].syntax;
    for (; *mnemonic; mnemonic++)
        if (*syntax++ != *mnemonic)
            return false;
    return *syntax == ' ' || *syntax == '\0';
}

static const asm_mnemonic OUTSIDE_THE_TABLE[] = {
    {.name = "nop", .kind = MNEMONIC_NOP},
    {.name = "pad", .kind = MNEMONIC_PAD},
    {.name = "breakpoint", .kind = MNEMONIC_BREAKPOINT},
    {.name = "dec", .kind = MNEMONIC_DEC},
    {.name = "ld_io", .kind = MNEMONIC_IO},
    {.name = "st_io", .kind = MNEMONIC_IO},
};

/* The compiler writes bra_l. */
static const char *const SYNONYMS[][2] = {{"lsl", "asl"}, {"bra_l", "bra"}};

static const asm_mnemonic *find_rows(assembler *as, const char *name, uint8_t size)
{
    asm_mnemonic found = {.kind = MNEMONIC_ROWS, .size = size};
    for (uint16_t row = 0; row < isa_form_count; row++) {
        if (asm_row_has_mnemonic(row, name)) {
            found.first_row = found.end_row ? found.first_row : row;
            found.end_row = (uint16_t)(row + 1);
        }
    }
    found.name = found.end_row ? asm_copy_text(as, name, strlen(name)) : NULL;
    return found.name ? asm_copy(as, &found, sizeof found) : NULL;
}

/* The suffix is ours. Without one, a form that is longer than it need be could not be written. */
static uint8_t remove_size_suffix(char *name)
{
    static const char *const SUFFIXES[] = {".16", ".32", ".48", ".64"};
    char *suffix = strchr(name, '.');
    for (size_t i = 0; suffix && i < sizeof SUFFIXES / sizeof SUFFIXES[0]; i++) {
        if (strcmp(suffix, SUFFIXES[i]) == 0) {
            *suffix = '\0';
            return (uint8_t)(2 * (i + 1));
        }
    }
    return 0;
}

static const asm_mnemonic *search_mnemonic(assembler *as, const char *written)
{
    char name[LONGEST_MNEMONIC + 2] = "";
    for (size_t i = 0; i <= LONGEST_MNEMONIC && written[i]; i++)
        name[i] = (char)tolower((unsigned char)written[i]);
    for (size_t i = 0; i < sizeof OUTSIDE_THE_TABLE / sizeof OUTSIDE_THE_TABLE[0]; i++)
        if (strcmp(name, OUTSIDE_THE_TABLE[i].name) == 0)
            return &OUTSIDE_THE_TABLE[i];
    uint8_t size = remove_size_suffix(name);
    for (size_t i = 0; i < sizeof SYNONYMS / sizeof SYNONYMS[0]; i++)
        if (strcmp(name, SYNONYMS[i][0]) == 0)
            return find_rows(as, SYNONYMS[i][1], size);
    return find_rows(as, name, size);
}

const asm_mnemonic *asm_find_mnemonic(assembler *as, asm_symbol *name)
{
    if (!name->mnemonic)
        name->mnemonic = search_mnemonic(as, name->name);
    return name->mnemonic;
}

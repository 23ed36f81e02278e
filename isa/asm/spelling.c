/* Shorthands that the vendor's assembler accepts, and the rewrites by which it finds a shorter form. */
#include "isa/asm/spelling.h"

#include <string.h>

enum {
    LARGEST_SHIFTED = 31,
    LONGEST_LEFT_SHIFT = 16,
    SMALL_SIGNED_LIMIT = 16,
    HALF_BITS = 16,
    LARGEST_REVERSED = 1023
};

/* Up to this revision the old operands are the right ones. */
enum { SILENT_REVISION = 19 };

typedef struct {
    const char *mnemonic;
    asm_spelling *spellings;
    int count;
} spelling_list;

/* `names` has a space after each. */
static bool is_among(const char *mnemonic, const char *names)
{
    size_t length = strlen(mnemonic);
    for (; *names; names = strchr(names, ' ') + 1)
        if (strncmp(names, mnemonic, length) == 0 && names[length] == ' ')
            return true;
    return false;
}

static bool is_register(asm_argument argument)
{
    bool is_plain = argument.shift == SHIFT_NONE && !argument.is_indirect && !argument.is_immediate;
    return is_plain && (argument.kind == VALUE_SCALAR || argument.kind == VALUE_VECTOR);
}

static bool is_same_register(asm_argument a, asm_argument b)
{
    return is_register(a) && is_register(b) && a.kind == b.kind && a.number == b.number;
}

static asm_argument immediate(asm_shift shift, uint32_t number)
{
    return (asm_argument){.shift = shift, .is_immediate = true, .kind = VALUE_NUMBER, .number = number};
}

static asm_argument keyword(asm_shift shift, const char *name)
{
    return (asm_argument){.shift = shift, .kind = VALUE_KEYWORD, .keyword = name};
}

static void add(spelling_list *list, asm_spelling spelling)
{
    list->spellings[list->count++] = spelling;
}

/* The shift mark of as, ls and rot is optional, the manual's rot has >>, and a sat to 32 bits may be written #0. */
static void normalise(const char *mnemonic, asm_argument *first)
{
    if (is_among(mnemonic, "as ls ") && first->shift == SHIFT_NONE)
        first->shift = SHIFT_RIGHT;
    else if (is_among(mnemonic, "rot ") && first->kind == VALUE_SCALAR)
        first->shift = SHIFT_ROTATE;
    else if (is_among(mnemonic, "sat ") && first->is_immediate && first->number == 0)
        first->number = 32;
}

static void add_shifted_immediate(spelling_list *list, uint32_t number, asm_argument dest)
{
    for (uint32_t left = 1; left <= LONGEST_LEFT_SHIFT; left++) {
        if (number >> left <= LARGEST_SHIFTED && number >> left << left == number) {
            add(list, (asm_spelling){
                          FITS_ANY, 3, {immediate(SHIFT_NONE, number >> left), immediate(SHIFT_RIGHT, -left), dest}});
            return;
        }
    }
}

static void add_rotated_immediate(spelling_list *list, uint32_t number, asm_argument dest)
{
    for (uint32_t right = 1; right < 32; right++) {
        uint32_t small = number << right | number >> (32 - right);
        if (small + SMALL_SIGNED_LIMIT < 2 * SMALL_SIGNED_LIMIT) {
            add(list,
                (asm_spelling){FITS_ANY, 3, {immediate(SHIFT_NONE, small), immediate(SHIFT_ROTATE, right), dest}});
            return;
        }
    }
}

static void respell_two_operands(spelling_list *list, asm_argument a, asm_argument dest)
{
    if (is_among(list->mnemonic, "mul ")) {
        if (!a.is_immediate)
            add(list, (asm_spelling){FITS_ANY, 4, {a, dest, keyword(SHIFT_RIGHT, "acshift"), dest}});
        return;
    }
    add(list, (asm_spelling){FITS_ANY, 3, {a, dest, dest}});
    if (!a.is_immediate || a.shift != SHIFT_NONE)
        return;
    if (is_among(list->mnemonic, "add sub "))
        add_shifted_immediate(list, a.number, dest);
    else if (is_among(list->mnemonic, "and or eor "))
        add_rotated_immediate(list, a.number, dest);
}

static void respell_three_operands(spelling_list *list, asm_argument a, asm_argument b, asm_argument dest)
{
    bool is_logic_on_registers = is_among(list->mnemonic, "and or eor ") && is_register(a) && is_register(b);
    if (is_same_register(b, dest) && (is_logic_on_registers || is_among(list->mnemonic, "add sub asl asr lsr ")))
        add(list, (asm_spelling){FITS_ONE_WORD, 2, {a, dest}});
    if (is_same_register(a, dest) && (is_logic_on_registers || is_among(list->mnemonic, "add ")))
        add(list, (asm_spelling){FITS_16_BITS, 2, {b, dest}});
    if (is_register(a) && b.is_immediate && is_among(list->mnemonic, "add addwc "))
        add(list, (asm_spelling){FITS_ANY, 3, {b, a, dest}});
}

int asm_spellings(const char *mnemonic, asm_spelling written, asm_spelling spellings[ASM_MAX_SPELLINGS])
{
    spelling_list list = {mnemonic, spellings, 0};
    const asm_argument *given = written.arguments;
    normalise(mnemonic, &written.arguments[0]);
    for (int i = 0; i < written.count && strcmp(mnemonic, "rti") == 0; i++)
        written.arguments[i].is_indirect |= given[i].keyword && strncmp(given[i].keyword, "rzi", 3) == 0;
    add(&list, written);

    if (is_among(mnemonic, "bra jmp jsr rts rti ")) {
        if (written.count < ASM_MAX_OPERANDS)
            add(&list,
                (asm_spelling){FITS_ANY, written.count + 1, {keyword(SHIFT_NONE, "t"), given[0], given[1], given[2]}});
    } else if (written.count == 2 && is_register(given[1])) {
        respell_two_operands(&list, given[0], given[1]);
    } else if (written.count == 3) {
        respell_three_operands(&list, given[0], given[1], given[2]);
    } else if (written.count == 4 && is_among(mnemonic, "mul ") && is_same_register(given[0], given[3])) {
        add(&list, (asm_spelling){FITS_16_BITS, 4, {given[1], given[0], given[2], given[3]}});
    }
    return list.count;
}

const char *asm_shorter_instruction(const char *mnemonic, asm_spelling *written, bool may_change_carry)
{
    asm_argument *operands = written->arguments;
    bool is_sub = strcmp(mnemonic, "sub") == 0;
    if (is_sub && written->count == 3 && is_same_register(operands[0], operands[2]) && operands[1].is_immediate &&
        operands[1].shift == SHIFT_NONE && operands[1].number == 0) {
        written->count = 1;
        return "neg";
    }
    if (may_change_carry && (is_sub || strcmp(mnemonic, "add") == 0) && operands[0].is_immediate &&
        ~operands[0].number < LARGEST_REVERSED) {
        operands[0].number = -operands[0].number;
        return is_sub ? "add" : "sub";
    }
    return NULL;
}

static void update_old_step(assembler *as, int revision, asm_argument *step)
{
    if (revision >= ASM_LATEST_REVISION || step->number + SMALL_SIGNED_LIMIT >= 2 * SMALL_SIGNED_LIMIT)
        return;
    if (revision > SILENT_REVISION && step->number != 0)
        asm_warn(as, "this is the old way to write #%d<<16", (int32_t)step->number);
    step->number <<= HALF_BITS;
}

/* Shifts of small vectors were once counted from their 16 bits. 16 is the one value that both ways have. */
static void update_old_shift(assembler *as, int revision, asm_argument *shift)
{
    uint32_t old = shift->number;
    if (old != 0 && old != 8 && old != 14 && (old != HALF_BITS || revision >= ASM_LATEST_REVISION))
        return;
    shift->number += HALF_BITS;
    if (revision > SILENT_REVISION)
        asm_warn(as, "this is the old way to write >>#%u", shift->number);
}

void asm_update_old_operands(assembler *as, const char *mnemonic, int revision, asm_spelling *written)
{
    asm_argument *operands = written->arguments;
    if (operands[0].is_immediate && strcmp(mnemonic, "addr") == 0)
        update_old_step(as, revision, &operands[0]);
    else if (operands[2].is_immediate && is_among(mnemonic, "mul_sv mul_p dotp "))
        update_old_shift(as, revision, &operands[2]);
}

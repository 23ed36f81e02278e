/* aries instructions: prints the instruction table as Markdown. docs/instructions.md is its output. */
#include "emu/app/cli/command.h"
#include "isa/names.h"
#include "isa/table.h"

#include <string.h>
#include <strings.h>

static const char HEADING[] =
    "# Instructions\n\n"
    "This page is the output of `aries instructions`. Give it a name, as in `aries instructions ld_p`, for one row.\n\n"
    "A packet has at most 16 bytes, and at most one instruction for each unit. It may also have `dec rc0` and\n"
    "`dec rc1` beside the RCU's instruction. `nop`, `pad` and `breakpoint` use no unit.\n\n"
    "Each form of an instruction is shown as its operands and then its size in bytes. `S` is a scalar register, `V` a\n"
    "vector, `I` one of `rx`, `ry`, `ru` and `rv`, `CC` a condition, `@` an address, and `#n` any 32-bit number. A\n"
    "form with `*` needs the register read port that the units share, so a packet can have only one such form.\n"
    "*Cycles* says how many cycles later the result can be read.\n\n";

static size_t mnemonic_length(const isa_form *form)
{
    return strcspn(form->syntax, " ");
}

static bool has_mnemonic(const isa_form *form, const char *text, size_t length)
{
    return length == mnemonic_length(form) && strncasecmp(form->syntax, text, length) == 0;
}

static void print_number(const isa_field *field)
{
    char range[ISA_MAX_RANGE_TEXT];
    isa_field_range(field, range);
    if (strcmp(range, "any number") == 0)
        fputs("#n", stdout);
    else
        printf("#[%s]", range);
}

static void print_form(const isa_form *form)
{
    const char *at = form->syntax + mnemonic_length(form);
    fputs(*at ? "`" : "none", stdout);
    for (at += *at == ' '; *at; at++) {
        if (*at == '#')
            print_number(form->roles[isa_role_of_letter(*++at)].field);
        else
            putchar(strchr("SVI@", *at) ? *at++ : *at);
    }
    printf("%s %u%s", form->syntax[mnemonic_length(form)] ? "`" : "", form->size, form->shared_port ? "*" : "");
}

static void print_flags(unsigned flags)
{
    static const char *const names[] = {"z", "c", "v", "n", "mv", "c0z", "c1z", "modge", "modmi", "cf0", "cf1"};
    for (unsigned bit = 0; bit < sizeof names / sizeof *names && flags != ISA_ALL_FLAGS; bit++)
        if (flags >> bit & 1)
            printf(" %s", names[bit]);
    fputs(flags == ISA_ALL_FLAGS ? " all" : "", stdout);
}

static void print_row(const isa_form *first)
{
    size_t length = mnemonic_length(first);
    unsigned flags = 0;
    printf("| `%.*s` | %s | %d | ", (int)length, first->syntax, isa_unit_name(first->unit), 1 + first->two_cycles);
    for (const isa_form *form = first; form < isa_forms + isa_form_count; form++) {
        if (!has_mnemonic(form, first->syntax, length))
            continue;
        fputs(form == first ? "" : "; ", stdout);
        print_form(form);
        flags |= form->writes.flags;
    }
    fputs(" |", stdout);
    print_flags(flags);
    puts(" |");
}

static const isa_form *first_form_of(const char *text, size_t length)
{
    for (const isa_form *form = isa_forms; length && form < isa_forms + isa_form_count; form++)
        if (has_mnemonic(form, text, length))
            return form;
    return NULL;
}

static int run(const command_line *line)
{
    const isa_form *only = line->operand_count ? first_form_of(line->operands[0], strlen(line->operands[0])) : NULL;
    if (line->operand_count && !only) {
        message_fail("instructions: the table has no '%s'", line->operands[0]);
        return STATUS_BAD_INPUT;
    }
    fputs(only ? "" : HEADING, stdout);
    puts("| Name | Unit | Cycles | Forms | Flags that it sets |\n|---|---|---|---|---|");
    for (const isa_form *form = isa_forms; form < isa_forms + isa_form_count; form++)
        if (form == (only ? only : first_form_of(form->syntax, mnemonic_length(form))))
            print_row(form);
    return STATUS_OK;
}

static const command_option options[] = {{0}};

const command instructions_command = {
    .name = "instructions",
    .operands = "[MNEMONIC]",
    .most_operands = 1,
    .summary = "Print each instruction's forms, sizes, latency and flags.",
    .options = options,
    .run = run,
};

/*
 * Runs a few instructions on a bare MPE, from a known state, and checks the whole state afterwards.
 *
 * A state is written as words:
 *   r1=ff  rx=-2  rz=@label   a register: hex, negative decimal, or a label
 *   v1=1,2,3  m10=1,2         successive registers, or scalars from that hex offset in data RAM
 *   Z  c0z  mv?               a flag that is set, clear or undefined; cc=40a gives them all
 *
 * What the result does not mention has to be unchanged. A case runs twice, with the flags that it is not given all
 * clear and then all set. A counter that is not given agrees with its flag.
 */
#ifndef TESTS_MPE_INSTRUCTION_RIG_H
#define TESTS_MPE_INSTRUCTION_RIG_H

#include "emu/machine/inspect.h"
#include "isa/base/bytes.h"
#include "isa/instruction.h"
#include "tests/support/engine.h"
#include "tests/support/suite.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *given, *code, *result;
} instruction_case;

static const char *const RIG_FLAGS[] = {"z", "c", "v", "n", "mv", "c0z", "c1z", "modge", "modmi", "cf0", "cf1"};
static const char *const RIG_CONTROLS[] = {"rc0",   "rc1",     "sp",     "rx",      "ry",        "ru",       "rv",
                                           "rz",    "rzi1",    "rzi2",   "acshift", "svshift",   "xyrange",  "xybase",
                                           "xyctl", "uvrange", "uvbase", "uvctl",   "linpixctl", "clutbase", "intctl"};

/* A state's values: the registers, then memory, then RIG_CONTROLS. */
enum {
    RIG_MEMORY = 32,
    RIG_RC0 = RIG_MEMORY + 32,
    RIG_RC1,
    RIG_SP,
    RIG_VALUE_COUNT = RIG_RC0 + COUNT(RIG_CONTROLS),
};

enum { RIG_WORD_BYTES = 16, RIG_MOST_CYCLES = 2000 };

typedef struct {
    char values[RIG_VALUE_COUNT][RIG_WORD_BYTES]; /* as expressions for the assembler */
    uint32_t flags, undefined_flags;
} rig_state;

static inline int rig_index_in(const char *const *names, int count, const char *name)
{
    int index = 0;
    while (index < count - 1 && strcasecmp(names[index], name) != 0)
        index++;
    if (strcasecmp(names[index], name) != 0)
        ck_abort_msg("a case names '%s'", name);
    return index;
}

static inline void rig_set_values(rig_state *state, const char *name, char *values)
{
    int index = 0;
    if (name[0] == 'm')
        index = RIG_MEMORY + (int)strtol(name + 1, NULL, 16) / 4;
    else if (isdigit((unsigned char)name[1]))
        index = (int)strtol(name + 1, NULL, 10) * (name[0] == 'v' ? 4 : 1);
    else
        index = RIG_RC0 + rig_index_in(RIG_CONTROLS, COUNT(RIG_CONTROLS), name);
    for (const char *value = strsep(&values, ","); value && index < RIG_VALUE_COUNT; value = strsep(&values, ","))
        snprintf(state->values[index++], RIG_WORD_BYTES, "%s%s", isxdigit((unsigned char)*value) ? "$" : "",
                 value + (*value == '@'));
}

static inline void rig_apply(rig_state *state, const char *words)
{
    char copy[256];
    snprintf(copy, sizeof copy, "%s", words);
    for (char *rest = copy; rest;) {
        char *value = strsep(&rest, " ");
        bool is_undefined = strchr(value, '?');
        const char *name = strsep(&value, "=?");
        if (value && !is_undefined && strcmp(name, "cc") == 0) {
            state->flags = (uint32_t)strtoul(value, NULL, 16);
        } else if (value && !is_undefined) {
            rig_set_values(state, name, value);
        } else if (*name) {
            uint32_t flag = 1U << rig_index_in(RIG_FLAGS, COUNT(RIG_FLAGS), name);
            state->flags = isupper((unsigned char)*name) ? state->flags | flag : state->flags & ~flag;
            state->undefined_flags |= is_undefined ? flag : 0;
        }
    }
}

static inline rig_state rig_initial_state(const char *given, uint32_t other_flags)
{
    rig_state state = {.flags = other_flags};
    for (unsigned i = 0; i < RIG_VALUE_COUNT; i++)
        snprintf(state.values[i], RIG_WORD_BYTES, "$%x", i < RIG_RC0 ? 0xa5000000 + i * 0x10101 : 0);
    state.values[RIG_RC0][0] = state.values[RIG_RC1][0] = '\0';
    rig_apply(&state, "sp=20100080");
    rig_apply(&state, given);
    if (!state.values[RIG_RC0][0])
        rig_apply(&state, state.flags & ISA_C0Z ? "rc0=0" : "rc0=9");
    if (!state.values[RIG_RC1][0])
        rig_apply(&state, state.flags & ISA_C1Z ? "rc1=0" : "rc1=9");
    return state;
}

/* `memory` is followed by the control registers and cc as the code left them. */
static inline void rig_write_source(FILE *out, const rig_state *before, const char *code, const rig_state *after)
{
    fputs(".segment local_ram\nmemory:\n", out);
    for (int i = RIG_MEMORY; i < RIG_RC0; i++)
        fprintf(out, ".dc.s %s\n", before->values[i]);
    fprintf(out, "controls: .ds.s %d\nflags: .ds.s 1\nkept: .ds.s 1\nexpected:\n", COUNT(RIG_CONTROLS));
    for (int i = 0; i < RIG_VALUE_COUNT; i++)
        fprintf(out, ".dc.s %s\n", after->values[i]);

    fputs(".text\nst_s #$55,intctl ; clears every mask\n", out);
    for (int i = 0; i < COUNT(RIG_CONTROLS); i++)
        fprintf(out, "st_s #%s,%s\n", before->values[RIG_RC0 + i], RIG_CONTROLS[i]);
    for (int i = 0; i < RIG_MEMORY; i++)
        fprintf(out, "mv_s #%s,r%d\n", before->values[i], i);
    fprintf(out, "st_s #%u,cc\n.align 16,nop\ntested: %s\ndone: nop\nst_s r0,kept\nld_s cc,r0\nnop\nst_s r0,flags\n",
            before->flags, code);
    for (int i = 0; i < COUNT(RIG_CONTROLS); i++)
        fprintf(out, "ld_s %s,r0\nnop\nst_s r0,controls+%d\n", RIG_CONTROLS[i], 4 * i);
    fputs("ld_s kept,r0\nnop\nhalt\nnop\nnop\n", out);
}

static inline aries_program *rig_program(const rig_state *before, const char *code, const rig_state *after)
{
    char *source = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&source, &size);
    ck_assert_ptr_nonnull(out);
    rig_write_source(out, before, code, after);
    fclose(out);
    aries_error error;
    aries_program *program = aries_program_parse("case.s", (const uint8_t *)source, size, &error);
    free(source);
    ck_assert_msg(program, "%s: %s", code, error.message);
    return program;
}

static inline uint32_t rig_read(const aries_machine *machine, const aries_program *program, const char *array,
                                int index)
{
    uint32_t address = 0;
    uint8_t bytes[4] = {0};
    if (!aries_program_symbol(program, array, &address) ||
        !aries_peek(machine, 0, address + 4 * (uint32_t)index, bytes, 4))
        ck_abort_msg("cannot read %s", array);
    return isa_get32(bytes);
}

static inline void rig_name_value(int index, char name[RIG_WORD_BYTES])
{
    if (index >= RIG_RC0)
        snprintf(name, RIG_WORD_BYTES, "%s", RIG_CONTROLS[index - RIG_RC0]);
    else if (index >= RIG_MEMORY)
        snprintf(name, RIG_WORD_BYTES, "m%x", 4 * (index - RIG_MEMORY));
    else
        snprintf(name, RIG_WORD_BYTES, "r%d", index);
}

/* Runs the program, and describes the first thing that is wrong. */
static inline bool rig_run(aries_machine *machine, const aries_program *program, const rig_state *after,
                           aries_error *why)
{
    if (!aries_load(machine, program, why))
        return false;
    aries_stop stop = aries_run_frame(machine, RIG_MOST_CYCLES);
    if (stop != ARIES_STOP_HALT) {
        snprintf(why->message, sizeof why->message, "%s",
                 stop == ARIES_STOP_FAULT ? aries_fault_message(machine) : "no halt");
        return false;
    }
    const aries_core_report *core = &aries_get_report(machine)->cores[0];
    for (int i = 0; i < RIG_VALUE_COUNT; i++) {
        uint32_t actual = i < RIG_MEMORY ? core->r[i] : rig_read(machine, program, "memory", i - RIG_MEMORY);
        uint32_t expected = rig_read(machine, program, "expected", i);
        if (actual != expected) {
            char name[RIG_WORD_BYTES];
            rig_name_value(i, name);
            snprintf(why->message, sizeof why->message, "%s is %x, not %x", name, actual, expected);
            return false;
        }
    }
    uint32_t flags = rig_read(machine, program, "flags", 0);
    snprintf(why->message, sizeof why->message, "cc is %x, not %x", flags, after->flags);
    return ((flags ^ after->flags) & ISA_ALL_FLAGS & ~after->undefined_flags) == 0;
}

/* Prints every case that fails, so that one run shows them all, and returns how many did. */
static inline int rig_count_failures(const instruction_case *cases, int count)
{
    aries_error why;
    aries_machine *machine = engine_machine();
    ck_assert(aries_set_bare(machine, 0, &why));
    aries_program *loaded = NULL;
    int failures = 0;
    for (const instruction_case *one = cases; one < cases + count; one++) {
        bool passes = true;
        for (int run = 0; run < 2 && passes; run++) {
            rig_state before = rig_initial_state(one->given, run == 0 ? 0 : ISA_ALL_FLAGS);
            rig_state after = before;
            rig_apply(&after, one->result);
            aries_program *program = rig_program(&before, one->code, &after);
            passes = rig_run(machine, program, &after, &why);
            if (loaded)
                aries_program_free(loaded);
            loaded = program;
        }
        if (!passes)
            fprintf(stderr, "%.*s, given %s: %s\n", (int)strcspn(one->code, "\n"), one->code, one->given, why.message);
        failures += !passes;
    }
    aries_destroy(machine);
    aries_program_free(loaded);
    return failures;
}

#endif

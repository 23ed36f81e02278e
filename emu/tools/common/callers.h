/*
 * Finds a core's calls from its registers and memory alone, for a run that was not watched. The code is followed on
 * paper, from where it is to where it returns, which gives the caller's address and restores the caller's registers.
 * A function that never returns is undone from its prologue instead.
 */
#ifndef EMU_TOOLS_COMMON_CALLERS_H
#define EMU_TOOLS_COMMON_CALLERS_H

#include "emu/tools/common/code_reader.h"

/* The SDK's convention: arguments arrive in r0 to r9, and a call preserves r12 to r28, r30 and r31. */
enum {
    CALLERS_ARGUMENT_REGISTERS = 10,
    CALLERS_FIRST_PRESERVED = 12,
    CALLERS_FRAME_POINTER = 30,
    CALLERS_C_STACK = 31
};

static inline bool callers_preserve(unsigned reg)
{
    return reg >= CALLERS_FIRST_PRESERVED && reg != 29;
}

typedef enum { HELD_NOWHERE, HELD_ON_PAPER, HELD_IN_REGISTER, HELD_IN_MEMORY } holding;

/* What a register had in some call, and where that is now. */
typedef struct {
    uint32_t value;
    uint32_t where; /* a register's number, or an address */
    holding held;   /* HELD_NOWHERE if the value is not known */
} unwound_register;

typedef struct {
    uint32_t pc;         /* of the packet that runs next; in a caller, of the call */
    uint32_t resumes_at; /* where a caller goes on */
    uint32_t called;     /* the address that a caller called, or 0 if it is not known */
    bool is_caller, is_interrupted;
    unwound_register r[ISA_REGISTER_COUNT];
} unwound_call;

/* The present one. Results that are still in flight count as landed. */
unwound_call callers_innermost(const code_map *map, unsigned mpe);

/* False if the caller cannot be found. */
bool callers_find(code_map *map, unsigned mpe, const unwound_call *call, unwound_call *caller);

/* Sets just `pc` and `called`. False if no call has that return address. */
bool callers_find_call(const code_map *map, unsigned mpe, uint32_t return_address, unwound_call *caller);

/* What the straight run of packets at the start of a function does. */
typedef struct {
    uint32_t end;          /* where the reading stopped */
    uint32_t stack_used;   /* bytes of the C stack */
    uint32_t frame_ready;  /* the address from which r30 is its frame pointer, or 0 if it has none */
    uint32_t frame_offset; /* of that, below the stack pointer at its entry */
    uint64_t written;      /* a bit for each register */
} prologue_summary;

prologue_summary callers_read_prologue(const code_map *map, unsigned mpe, uint32_t start, uint32_t until);

#endif

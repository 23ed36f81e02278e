/* A guest that calls the BIOS from assembly. It leaves what it saw in r12 to r28, which calls keep. */
#ifndef TESTS_BIOS_CALLER_H
#define TESTS_BIOS_CALLER_H

#include "emu/io/scratch_folder.h"
#include "tests/support/cli.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { FIELD_CYCLES = 900900, CYCLES_A_MILLISECOND = 54000 };

/*
 * `callN ENTRY,A...` passes constants, and `keep R` saves the result. `peek` and `poke` go through the data cache.
 * `helper` starts the code that `start_helper MPE` runs on another MPE.
 */
static const char caller_macros[] =
    "IRAM = $20300000\n DTRAM = $20100000\n SCRATCH = $20100c80\n SDRAM = $40200000\n RAM = $80200000\n"
    ".macro call0 entry\n jsr entry,nop\n.mend\n"
    ".macro call1 entry,a\n mv_s #a,r0\n call0 entry\n.mend\n"
    ".macro call2 entry,a,b\n mv_s #b,r1\n call1 entry,a\n.mend\n"
    ".macro call3 entry,a,b,c\n mv_s #c,r2\n call2 entry,a,b\n.mend\n"
    ".macro call4 entry,a,b,c,d\n mv_s #d,r3\n call3 entry,a,b,c\n.mend\n"
    ".macro call5 entry,a,b,c,d,e\n mv_s #e,r4\n call4 entry,a,b,c,d\n.mend\n"
    ".macro call6 entry,a,b,c,d,e,f\n mv_s #f,r5\n call5 entry,a,b,c,d,e\n.mend\n"
    ".macro keep to\n copy r0,to\n.mend\n"
    ".macro peek address,to\n mv_s #address,r10\n ld_s (r10),to\n nop\n.mend\n"
    ".macro poke address,value\n mv_s #address,r10\n mv_s #value,r11\n st_s r11,(r10)\n.mend\n"
    ".macro count address\n peek address,r11\n add #1,r11\n st_s r11,(r10)\n.mend\n"
    ".macro spin turns\n mv_s #turns,r11\n`turn: sub #1,r11\n bra ne,`turn,nop\n.mend\n"
    ".macro helper\n.overlay helper\n.origin IRAM\n.nocache\n.mend\n"
    ".macro start_helper mpe\n call4 _MPELoad,mpe,IRAM,_helper_start,_helper_size\n call2 _MPERun,mpe,IRAM\n.mend\n";

static guest *subject;

/* `program` exits at its end. `rest` is its routines and data. */
static inline void caller_load_on(aries_machine *machine, const char *program, const char *rest)
{
    subject = guest_on(machine, guest_text(GUEST_BIOS_PRELUDE "%s%s\n jsr _BiosExit,nop\n.align 4,nop\n%s\n",
                                           caller_macros, program, rest));
}

/* A folder for the guest's disc, which lasts for the test. */
static char caller_folder[32];

static inline void caller_put_file(const char *name, const void *bytes, size_t size)
{
    if (!caller_folder[0]) {
        memcpy(caller_folder, "/tmp/aries-disc-XXXXXX", sizeof "/tmp/aries-disc-XXXXXX");
        ck_assert_ptr_nonnull(mkdtemp(caller_folder));
    }
    cli_write(guest_text("%s/%s", caller_folder, name), bytes, size);
}

static inline aries_machine *caller_machine(void)
{
    aries_machine *machine = aries_create();
    aries_error error;
    ck_assert(!caller_folder[0] || aries_set_root(machine, caller_folder, false, &error));
    return machine;
}

static inline void caller_load(const char *program, const char *rest)
{
    caller_load_on(caller_machine(), program, rest);
}

/* Runs to the exit, and returns MPE 3's registers. */
static inline const uint32_t *caller_finish(void)
{
    guest_run(subject, 30);
    ck_assert_msg(subject->stop == ARIES_STOP_EXIT, "stopped for reason %d: %s", subject->stop,
                  aries_fault_message(subject->machine));
    return guest_core(subject, 3)->r;
}

static inline const uint32_t *caller_run(const char *program, const char *rest)
{
    caller_load(program, rest);
    return caller_finish();
}

static inline uint32_t caller_word(const char *symbol, uint32_t index)
{
    return guest_word(subject, 3, guest_symbol(subject, symbol) + 4 * index);
}

static inline bool caller_noticed(const char *text)
{
    return strstr(subject->notices, text) != NULL;
}

static inline void caller_free(void)
{
    guest_free(subject);
    if (caller_folder[0])
        scratch_folder_remove(strdup(caller_folder));
    caller_folder[0] = '\0';
}

static inline TCase *caller_case(Suite *suite, const char *name)
{
    TCase *tests = suite_case(suite, name);
    tcase_add_checked_fixture(tests, NULL, caller_free);
    return tests;
}

#endif

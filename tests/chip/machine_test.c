/* Loading, stopping, and machines as functions of their input. */
#include "dma/bytes.h"
#include "emu/machine/machine.h"
#include "emu/mpe/reset.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

static const struct {
    int mpe; /* or -1 for the BIOS */
    const char *source, *message;
} refused[] = {
    {1, ".origin $20300ffc\n nop\n nop\n nop", "6 bytes at $20300ffc, loads outside memory"},
    {0, "nop\n.segment far\n.origin $407ffffc\n.ds.s 2", "section far"},
    {0, "nop\n.segment far\n.origin $22100000\n.dc.s 1", "loads outside memory"},
    {-1, ".origin $80760010\n nop", "over the BIOS"},
};

START_TEST(a_section_with_nowhere_to_go_is_refused)
{
    aries_error error;
    const char *source = refused[_i].source;
    aries_program *program = aries_program_parse("far.s", (const uint8_t *)source, strlen(source), &error);
    ck_assert_msg(program, "%s", error.message);
    aries_machine *machine = aries_create();
    ck_assert(refused[_i].mpe < 0 || aries_set_bare(machine, refused[_i].mpe, &error));
    ck_assert(!aries_load(machine, program, &error));
    ck_assert_msg(strstr(error.message, "far.s: ") && strstr(error.message, refused[_i].message), "%s", error.message);
    ck_assert_int_eq(aries_run_frame(machine, ARIES_NO_LIMIT), ARIES_STOP_HALT);
    aries_destroy(machine);
    aries_program_free(program);
}
END_TEST

START_TEST(a_bare_program_starts_on_the_chosen_core_alone)
{
    guest *subject = guest_bare(_i, "ld_s configa,r0\n halt");
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_HALT);
    ck_assert_uint_eq(guest_core(subject, _i)->r[0], 0x03030000U | (unsigned)_i << 8);
    ck_assert_uint_eq(guest_core(subject, (_i + 1) % ARIES_CORES)->cycles, 0);
    guest_free(subject);
}
END_TEST

static const char busy[] =
    "mv_s #$40000000,r12\nloop: st_s r12,(r12)\n add #36,r12\n jsr _DCacheSync,nop\n bra loop,nop";

START_TEST(a_run_does_not_depend_on_where_it_was_stopped)
{
    guest *whole = guest_with_bios(busy);
    guest *pieces = guest_with_bios(busy);
    ck_assert_int_eq(guest_run(whole, 1), ARIES_STOP_FRAME);
    ck_assert_uint_eq(aries_get_report(whole->machine)->cycles, 900900);
    ck_assert_uint_ne(aries_state_hash(whole->machine), aries_state_hash(pieces->machine));
    for (uint64_t limit = 1; aries_run_frame(pieces->machine, limit) == ARIES_STOP_CYCLES; limit += 1 + limit % 97)
        ck_assert_uint_eq(aries_get_report(pieces->machine)->cycles, limit);
    ck_assert_uint_eq(aries_state_hash(whole->machine), aries_state_hash(pieces->machine));

    aries_error error;
    ck_assert(aries_load(pieces->machine, pieces->program, &error));
    guest_run(pieces, 1);
    ck_assert_uint_eq(aries_state_hash(whole->machine), aries_state_hash(pieces->machine));
    guest_free(whole);
    guest_free(pieces);
}
END_TEST

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed ^ *seed >> 15;
}

/* Mostly addresses that lead somewhere, and flags with short lengths. */
static uint32_t plausible_long(uint32_t *seed)
{
    static const uint32_t bases[] = {
        MPE_DTRAM, MPE_DTRAM,  MPE_IRAM,   MPE_CTLREG,      MPE_CTLREG + 0x600,
        MPE_DTAGS, 0x21100000, SDRAM_BASE, SYSTEM_RAM_BASE, SDRAM_BASE + SDRAM_BYTES - 512};
    uint32_t choice = next_random(seed) % 16;
    uint32_t value = next_random(seed);
    return choice < COUNT(bases) ? bases[choice] + value % 1024 : value & 0xfc3fefff;
}

static void fill_with_random_packets(mpe_core *core, uint32_t *seed)
{
    for (uint32_t at = 0; at + ISA_MAX_PACKET_BYTES <= core->ram_bytes;) {
        isa_packet packet;
        for (size_t i = 0; i < ISA_MAX_PACKET_BYTES; i += 4)
            bytes_set32(core->iram + at + i, next_random(seed));
        if (isa_decode(core->iram + at, ISA_MAX_PACKET_BYTES, &packet) == ISA_DECODED)
            at += packet.length;
    }
    for (size_t at = 0; at < core->ram_bytes; at += 4)
        bytes_set32(core->dtram + at, plausible_long(seed));
}

START_TEST(random_code_on_four_cores_keeps_the_books_straight)
{
    uint32_t seed = (uint32_t)_i;
    guest *subject = guest_with_bios("nop");
    aries_machine *machine = subject->machine;
    for (int index = 0; index < ARIES_CORES; index++)
        fill_with_random_packets(&machine->chip.cores[index], &seed);
    for (uint64_t limit = 50; limit < 50000; limit += 50) {
        for (mpe_core *core = machine->chip.cores; core < machine->chip.cores + ARIES_CORES; core++) {
            for (int reg = 0; reg < 32; reg++)
                core->r[reg] = plausible_long(&seed);
            core->excephalten = core->fault.cause = 0;
            mpe_set_pc(core, MPE_IRAM + next_random(&seed) % core->ram_bytes);
            core->mpectl = MPECTL_GO;
        }
        machine->host.faulted = machine->bios.exited = false;
        aries_run_frame(machine, limit);
    }
    for (int index = 0; index < ARIES_CORES; index++) {
        const aries_core_report *core = guest_core(subject, index);
        uint64_t sum = core->packets;
        for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
            sum += core->stalls[cause];
        ck_assert_uint_eq(sum, core->cycles);
        ck_assert_uint_le(core->waiting, core->cycles);
        ck_assert_uint_gt(core->packets, 0);
    }
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("machine");
    TCase *tests = suite_case(suite, "machine");
    tcase_add_loop_test(tests, a_section_with_nowhere_to_go_is_refused, 0, COUNT(refused));
    tcase_add_loop_test(tests, a_bare_program_starts_on_the_chosen_core_alone, 0, ARIES_CORES);
    tcase_add_test(tests, a_run_does_not_depend_on_where_it_was_stopped);
    tcase_add_loop_test(tests, random_code_on_four_cores_keeps_the_books_straight, 1, 13);
    return suite;
}

/* The caches of MPEs 0 and 3. */
#include "dma/bytes.h"
#include "emu/machine/machine.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

/* Two ways of 1 KB, with 32-byte lines. r1 to r3 point to three lines that want the same place. */
static guest *with_dcache(uint32_t base, const char *program)
{
    return guest_halted(guest_text("st_s #$101,dcachectl\n mv_s #$%x,r1\n add #1024,r1,r2\n add #2048,r1,r3\n"
                                   "mv_s #77,r4\n%s",
                                   base, program));
}

static uint32_t in_memory(const guest *subject, uint32_t base)
{
    const aries_chip *chip = &subject->machine->chip;
    return bytes_get32(base == SDRAM_BASE ? chip->sdram : chip->system_ram);
}

static const uint32_t bases[] = {SDRAM_BASE, SYSTEM_RAM_BASE};

START_TEST(a_store_stays_in_the_cache_until_its_line_is_reused)
{
    guest *kept = with_dcache(bases[_i], "st_s r4,(r1)\n ld_s (r2),r5\n ld_s (r1),r0");
    ck_assert_uint_eq(guest_core(kept, 0)->r[0], 77);
    ck_assert_uint_eq(guest_word(kept, 0, bases[_i]), 77);
    ck_assert_uint_eq(guest_word(kept, 1, bases[_i]), 0);
    ck_assert_uint_eq(in_memory(kept, bases[_i]), 0);

    guest *evicted = with_dcache(bases[_i], "st_s r4,(r1)\n ld_s (r2),r5\n ld_s (r3),r6\n ld_s (r1),r0");
    ck_assert_uint_eq(guest_core(evicted, 0)->r[0], 77);
    ck_assert_uint_eq(in_memory(evicted, bases[_i]), 77);
    ck_assert_uint_eq(aries_get_report(evicted->machine)->buses[_i ? ARIES_BUS_OTHER : ARIES_BUS_MAIN].bytes, 5 * 32);
    guest_free(kept);
    guest_free(evicted);
}
END_TEST

static uint64_t dcache_stalls(const char *program)
{
    guest *subject = with_dcache(SYSTEM_RAM_BASE, program);
    uint64_t stalls = guest_core(subject, 0)->stalls[ARIES_STALL_DCACHE];
    guest_free(subject);
    return stalls;
}

START_TEST(a_miss_stalls_a_load_but_not_a_lone_store)
{
    ck_assert_uint_ge(dcache_stalls("ld_s (r1),r0\n nop"), 25);
    ck_assert_uint_eq(dcache_stalls("st_s r4,(r1)\n nop"), 0);
    ck_assert_uint_ge(dcache_stalls("st_s r4,(r1)\n st_s r4,(r1)"), 25);
}
END_TEST

START_TEST(a_hit_costs_a_cycle_for_each_further_way)
{
    uint64_t misses = dcache_stalls("ld_s (r1),r0\n ld_s (r2),r5");
    ck_assert_uint_eq(dcache_stalls("ld_s (r1),r0\n ld_s (r2),r5\n ld_s (r2),r6"), misses);
    ck_assert_uint_eq(dcache_stalls("ld_s (r1),r0\n ld_s (r2),r5\n ld_s (r1),r6"), misses + 1);
}
END_TEST

START_TEST(a_move_may_follow_two_packets_after_a_load_that_missed)
{
    guest *subject = with_dcache(SYSTEM_RAM_BASE, "ld_s (r1),r0\n mul r4,r4,>>#0,r4\n mv_s #1,r5");
    ck_assert_uint_eq(guest_core(subject, 0)->r[5], 1);
    guest_free(subject);
}
END_TEST

START_TEST(lines_and_tags_lie_in_local_ram)
{
    guest *subject = guest_halted("st_s #1,dcachectl\n mv_s #$80001044,r1\n st_s r1,(r1)");
    ck_assert_uint_eq(guest_word(subject, 0, MPE_DTRAM + 0x44), 0x80001044);
    ck_assert_uint_eq(guest_word(subject, 0, MPE_DTAGS + 2 * 4), 0x80001040 | 3);
    guest_free(subject);
}
END_TEST

static guest *run_cached(const char *source)
{
    guest *subject = guest_bare(3, guest_text(".origin $80010000\n%s\n halt", source));
    ck_assert_int_eq(guest_run(subject, 1), ARIES_STOP_HALT);
    return subject;
}

START_TEST(cached_code_misses_only_on_its_first_turn)
{
    static const char loop[] = ".cache\n st_s #%d,rc0\nloop: { add #1,r0\n dec rc0 }\n bra c0ne,loop,nop";
    guest *few = run_cached(guest_text(loop, 2));
    guest *many = run_cached(guest_text(loop, 500));
    ck_assert_uint_eq(guest_core(many, 3)->r[0], 500);
    ck_assert_uint_ge(guest_core(few, 3)->stalls[ARIES_STALL_ICACHE], 25);
    ck_assert_uint_eq(guest_core(many, 3)->stalls[ARIES_STALL_ICACHE], guest_core(few, 3)->stalls[ARIES_STALL_ICACHE]);
    guest_free(few);
    guest_free(many);
}
END_TEST

START_TEST(a_packet_that_crosses_a_line_runs_and_is_reported)
{
    guest *subject = run_cached("bra split,nop\n.ds.b 26\nsplit: mv_s #$12345678,r0");
    ck_assert_uint_eq(guest_symbol(subject, "split"), 0x8001001e);
    ck_assert_uint_eq(guest_core(subject, 3)->r[0], 0x12345678);
    ck_assert_ptr_nonnull(strstr(subject->notices, "$8001001e, which crosses a cache line"));
    guest_free(subject);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("caches");
    TCase *tests = suite_case(suite, "caches");
    tcase_add_loop_test(tests, a_store_stays_in_the_cache_until_its_line_is_reused, 0, COUNT(bases));
    tcase_add_test(tests, a_miss_stalls_a_load_but_not_a_lone_store);
    tcase_add_test(tests, a_hit_costs_a_cycle_for_each_further_way);
    tcase_add_test(tests, a_move_may_follow_two_packets_after_a_load_that_missed);
    tcase_add_test(tests, lines_and_tags_lie_in_local_ram);
    tcase_add_test(tests, cached_code_misses_only_on_its_first_turn);
    tcase_add_test(tests, a_packet_that_crosses_a_line_runs_and_is_reported);
    return suite;
}

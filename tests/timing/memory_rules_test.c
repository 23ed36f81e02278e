/* Rules for local RAM and the caches. Pages are those of the Architecture manual. */
#include "tests/support/timed.h"

#include <string.h>

#define SYSTEM_RAM 0x80000000U
#define AT_SYSTEM_RAM "mv_s #SYSTEM_RAM,r8\n"

enum { KB = 1024, THREE_WAYS = 0x201, DMA_READY_AND_DONE = 3 };

static bool faults(const char *source)
{
    timed_load("%s\n times4 nop\n halt", source);
    aries_stop stop = guest_run(timed_guest, 1);
    ck_assert(stop == ARIES_STOP_FAULT || stop == ARIES_STOP_HALT);
    return stop == ARIES_STOP_FAULT;
}

/* M3, p. 19 */
START_TEST(the_core_waits_for_dma_and_dma_never_for_the_core)
{
    uint64_t moved[2][40];
    for (int loads = 0; loads < 2; loads++) {
        timed_load(".macro load\n%s\n.mend\n.nowarnings\n command fill,64*LONGS|READ,SDRAM,BUFFER\n"
                   "st_s #fill,mdmacptr\n times64 load\n times64 nop\n halt",
                   loads ? "ld_s DATA_RAM,r1" : "nop");
        for (unsigned step = 0; step < 40; step++)
            moved[loads][step] = timed_until(3 * step + 1).buses[ARIES_BUS_MAIN].bytes;
        uint64_t stalls = timed_until(1000).cores[0].stalls[ARIES_STALL_DMA];
        ck_assert_int_eq(stalls > 0, loads && timed_parameter("dma_ram_stall"));
    }
    ck_assert_mem_eq(moved[0], moved[1], sizeof moved[0]);
    ck_assert_uint_eq(moved[0][39], 256);
}
END_TEST

/* M5, M6 and C2, pp. 9 and 15 */
START_TEST(each_memory_ends_where_the_manual_says)
{
    static const struct {
        const char *base;
        int bytes[2][ARIES_CORES];
    } memories[] = {
        {"DATA_RAM", {{8 * KB, 4 * KB, 4 * KB, 4 * KB}, {26 * KB, 16 * KB, 16 * KB, 20 * KB}}},
        {"CODE_RAM", {{8 * KB, 4 * KB, 4 * KB, 4 * KB}, {20 * KB, 16 * KB, 16 * KB, 20 * KB}}},
        {"DATA_TAGS", {{256 * 4, 0, 0, 128 * 4}, {256 * 4, 0, 0, 128 * 4}}},
        {"CODE_TAGS", {{256 * 4, 0, 0, 128 * 4}, {256 * 4, 0, 0, 128 * 4}}},
        {"DATA_ROM", {{16 * KB, 0, 0, 0}, {0, 0, 0, 0}}},
    };
    static const char load[] = "mv_s #%s+%d,r8\n ld_s (r8),r0";
    for (int chip = 0; chip < 2; chip++) {
        timed_machine.chip = chip ? ARIES_CHIP_3 : ARIES_CHIP_2;
        for (int i = 0; i < COUNT(memories) * ARIES_CORES; i++) {
            timed_machine.mpe = i % ARIES_CORES;
            const char *base = memories[i / ARIES_CORES].base;
            int bytes = memories[i / ARIES_CORES].bytes[chip][timed_machine.mpe];
            ck_assert_msg(faults(guest_text(load, base, bytes)) &&
                              !(bytes && faults(guest_text(load, base, bytes - 4))),
                          "%s of MPE %d does not end at %d", base, timed_machine.mpe, bytes);
        }
    }
}
END_TEST

/* The bytes that the Other Bus moves for two passes over `bytes` at the start of each of `ways`, set by set. */
static uint64_t moved_by_two_passes(int control, int ways, int bytes)
{
    return timed_run("st_s #%d,dcachectl\n mv_s #2,r10\npass: mv_s #SYSTEM_RAM,r9\n st_s #%d,rc1\n"
                     "set: copy r9,r8\n st_s #%d,rc0\nway: ld_s (r8),r1\n add #$4000,r8\n"
                     "{ bra c0ne,way,nop\n dec rc0 }\n add #16,r9\n{ bra c1ne,set,nop\n dec rc1 }\n"
                     "sub #1,r10\n bra ne,pass,nop",
                     control, bytes / 16 - 1, ways - 1)
        .buses[ARIES_BUS_OTHER]
        .bytes;
}

/* C1, pp. 9, 16 and 57-58 */
START_TEST(a_cache_holds_its_ways_and_no_more)
{
    static const struct {
        aries_chip_model chip;
        int control, ways, way_bytes, line;
    } caches[] = {
        {ARIES_CHIP_2, 0x000, 1, KB, 16},     {ARIES_CHIP_2, 0x010, 1, 2 * KB, 16},  {ARIES_CHIP_2, 0x201, 3, KB, 32},
        {ARIES_CHIP_2, 0x122, 2, 4 * KB, 64}, {ARIES_CHIP_2, 0x033, 1, 8 * KB, 128}, {ARIES_CHIP_2, 0x701, 8, KB, 32},
        {ARIES_CHIP_3, 0x132, 2, 8 * KB, 64},
    };
    for (int i = 0; i < COUNT(caches); i++) {
        int control = caches[i].control;
        int ways = caches[i].ways;
        int bytes = caches[i].way_bytes;
        timed_machine.chip = caches[i].chip;
        ck_assert_int_eq((int)moved_by_two_passes(control, 1, 16), caches[i].line);
        ck_assert_int_eq((int)moved_by_two_passes(control, ways, bytes), ways * bytes);
        ck_assert_int_gt((int)moved_by_two_passes(control, ways + 1, 16), (ways + 1) * caches[i].line);
        ck_assert_int_gt((int)moved_by_two_passes(control, ways, bytes + 16), ways * (bytes + caches[i].line));
    }
}
END_TEST

/* C1 and C2, p. 16 */
START_TEST(lines_lie_from_the_bottom_of_local_ram_and_tags_say_whose_they_are)
{
    aries_core_report core = timed_core("st_s #1,dcachectl\n mv_s #SYSTEM_RAM+$1420,r8\n mv_s #DATA_TAGS+4,r9\n"
                                        "ld_s (r8),r0\n nop\n ld_s (r9),r1\n st_s r9,(r8)\n nop\n ld_s (r9),r2\n"
                                        "ld_s DATA_RAM+$20,r3");
    ck_assert_uint_eq(core.r[1], SYSTEM_RAM + 0x1420 + 1);
    ck_assert_uint_eq(core.r[2], SYSTEM_RAM + 0x1420 + 3);
    ck_assert_uint_eq(core.r[3], core.r[9]);
}
END_TEST

static uint64_t data_stalls(int control, const char *source)
{
    return timed_core("st_s #%d,dcachectl\n" AT_SYSTEM_RAM "%s", control, source).stalls[ARIES_STALL_DCACHE];
}

/* C3 and C4, pp. 16 and 57. The loads fill ways 1, 2, 3 and 0; the last lies in another set. */
START_TEST(ways_are_probed_a_cycle_each_from_the_last_that_hit)
{
    static const char fill[] = ".macro touch at\n mv_s #SYSTEM_RAM+at,r8\n ld_s (r8),r0\n nop\n.mend\n"
                               "touch $400\n touch $800\n touch $c00\n touch $20\n%s";
    uint64_t filling = data_stalls(0x301, guest_text(fill, ""));
    ck_assert_uint_eq(data_stalls(0x301, guest_text(fill, "touch $20")), filling);
    ck_assert_uint_eq(data_stalls(0x301, guest_text(fill, "touch $400")), filling + 1);
    ck_assert_uint_eq(data_stalls(0x301, guest_text(fill, "touch $c00")), filling + 3);
    ck_assert_uint_eq(data_stalls(0x301, guest_text(fill, "touch $c00\n touch $c00")), filling + 3);
    ck_assert_uint_eq(data_stalls(0x301, guest_text(fill, "touch $c00\n touch $800")), filling + 3 + 3);
    ck_assert_uint_eq(data_stalls(0x701, "ld_s (r8),r0"), data_stalls(0x001, "ld_s (r8),r0") + 7);
}
END_TEST

/* C3 and C4 for code. Each turn calls a routine in the other way, and comes back. */
START_TEST(a_fetch_from_the_second_way_costs_a_cycle)
{
    static const char program[] = "st_s #$101,icachectl\n st_s #%d,rc0\n jmp turn,nop\n"
                                  ".segment far\n.origin SYSTEM_RAM\n.cache\n"
                                  "turn: jsr routine,nop\n{ bra c0ne,turn,nop\n dec rc0 }\n halt\n"
                                  ".align 1024\nroutine: rts nop";
    uint64_t few = timed_core(program, 1).stalls[ARIES_STALL_ICACHE];
    ck_assert_uint_eq(timed_core(program, 11).stalls[ARIES_STALL_ICACHE], few + 10 * 2);
}
END_TEST

/* C5, p. 16 */
START_TEST(a_store_reaches_memory_only_when_its_line_is_replaced)
{
    static const char program[] = ".segment local_ram\n.ds.b 1024\n command look,LONGS|READ,SYSTEM_RAM,BUFFER\n"
                                  "st_s #1,dcachectl\n" AT_SYSTEM_RAM "st_s r8,(r8)\n add #%d,r8\n ld_s (r8),r1\n"
                                  "other_dma look\n ld_s BUFFER,r0";
    ck_assert_uint_eq(timed_r0(program, 32), 0);
    ck_assert_uint_eq(timed_r0(program, KB), SYSTEM_RAM);
}
END_TEST

/* C6, p. 57 */
START_TEST(a_store_that_misses_stalls_only_the_next_cached_access)
{
    ck_assert_uint_eq(data_stalls(1, "st_s r8,(r8)\n ld_s BUFFER,r1\n ld_s dcachectl,r0"), 0);
    ck_assert_uint_ne(guest_core(timed_guest, 0)->r[0] >> 28 & 7, 0);
    ck_assert_uint_eq(data_stalls(1, "st_s r8,(r8)\n delay 30\n ld_s dcachectl,r0\n ld_s (r8),r1"), 0);
    ck_assert_uint_eq(guest_core(timed_guest, 0)->r[0] >> 28 & 7, 0);
    ck_assert_uint_ge(data_stalls(1, "st_s r8,(r8)\n st_s r8,(r8)"), 25);
}
END_TEST

/* C7, pp. 7, 54 and 57 */
START_TEST(a_miss_is_a_dma_on_the_bus_of_its_address)
{
    static const struct {
        const char *memory, *pointer;
        aries_bus bus;
        int first_source;
    } buses[] = {{"SDRAM", "mdmacptr", ARIES_BUS_MAIN, 6}, {"SYSTEM_RAM", "odmacptr", ARIES_BUS_OTHER, 8}};
    static const char program[] = ".segment local_ram\n.ds.b 1024\n command long,128*LONGS,%s+$800,BUFFER\n"
                                  "st_s #1,dcachectl\n mv_s #%s,r8\n%s\n delay 4\n ld_s (r8),r1\n nop\n ld_s intsrc,r0";
    for (int i = 0; i < COUNT(buses); i++) {
        aries_report alone = timed_run(program, buses[i].memory, buses[i].memory, "");
        ck_assert_uint_eq(alone.buses[buses[i].bus].bytes, 32);
        ck_assert_uint_eq(alone.cores[0].r[0], DMA_READY_AND_DONE << buses[i].first_source);
        aries_core_report behind =
            timed_core(program, buses[i].memory, buses[i].memory, guest_text("st_s #long,%s", buses[i].pointer));
        ck_assert_uint_gt(behind.stalls[ARIES_STALL_DCACHE], alone.cores[0].stalls[ARIES_STALL_DCACHE] + 100);
    }
}
END_TEST

/* C8: BIOS manual, pp. 2 and 30-31 */
START_TEST(a_program_starts_on_mpe_3_with_4_kb_and_3_kb_of_cache)
{
    timed_machine.is_bare = false;
    for (int order = 0; order <= 2; order++) {
        timed_assume("icache_way_order = %d", order);
        aries_core_report core = timed_core("ld_s dcachectl,r0\n ld_s icachectl,r1\n ld_s configa,r2");
        ck_assert_uint_eq(core.r[0] & 0x733, THREE_WAYS);
        ck_assert_uint_eq(((core.r[1] >> 8 & 7) + 1) * KB << (core.r[1] >> 4 & 3), 4 * KB);
        ck_assert_uint_eq(core.r[1] & 0x703, ((1U << order) - 1) << 8 | 1);
        ck_assert_uint_eq(core.r[2] >> 8 & 255, 3);
    }
}
END_TEST

/* C9: the assembler's manual, pp. 2 and 43 */
START_TEST(cached_packets_are_kept_within_a_line_and_one_that_is_not_is_reported)
{
    static const char program[] = "st_s #1,icachectl\n jmp far,nop\n.macro long\n mv_s #$12345678,r1\n.mend\n"
                                  ".segment far\n.origin SYSTEM_RAM\n%s\nfar: times16 long\n halt";
    timed_run(program, ".cache");
    ck_assert_str_eq(timed_guest->notices, "");
    timed_run(program, ".nocache");
    ck_assert_ptr_nonnull(strstr(timed_guest->notices, "line"));
}
END_TEST

/* C10, from the waveforms on pp. 342-343 */
START_TEST(a_fill_holds_system_ram_25_cycles_and_a_write_back_24_more)
{
    static const char clean[] = "st_s #1,dcachectl\n" AT_SYSTEM_RAM;
    static const char dirty[] = "st_s #1,dcachectl\n" AT_SYSTEM_RAM "st_s r8,(r8)\n delay 30\n add #1024,r8";
    ck_assert_uint_eq(timed_watch(clean, "st_s r8,(r8)", "odmactl", 0), 25);
    ck_assert_uint_eq(timed_watch(dirty, "st_s r8,(r8)", "odmactl", 0), 25 + 24);
    ck_assert_uint_gt(data_stalls(1, "ld_s (r8),r0"), 25);
}
END_TEST

/* E7, p. 377 */
START_TEST(only_the_other_bus_can_write_instruction_tags)
{
    static const char program[] = "command clear,LONGS,CODE_TAGS,BUFFER\n%s_dma clear";
    ck_assert(faults(guest_text(program, "main")));
    ck_assert(!faults(guest_text(program, "other")));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("memory rules");
    timed_add(suite, TIMED_TESTS(each_memory_ends_where_the_manual_says, a_cache_holds_its_ways_and_no_more,
                                 lines_lie_from_the_bottom_of_local_ram_and_tags_say_whose_they_are,
                                 a_program_starts_on_mpe_3_with_4_kb_and_3_kb_of_cache,
                                 cached_packets_are_kept_within_a_line_and_one_that_is_not_is_reported,
                                 only_the_other_bus_can_write_instruction_tags));
    timed_add_at_each_end(suite, TIMED_TESTS(the_core_waits_for_dma_and_dma_never_for_the_core,
                                             ways_are_probed_a_cycle_each_from_the_last_that_hit,
                                             a_fetch_from_the_second_way_costs_a_cycle,
                                             a_store_reaches_memory_only_when_its_line_is_replaced,
                                             a_store_that_misses_stalls_only_the_next_cached_access,
                                             a_miss_is_a_dma_on_the_bus_of_its_address,
                                             a_fill_holds_system_ram_25_cycles_and_a_write_back_24_more));
    return suite;
}

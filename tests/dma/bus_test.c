/* Time, turns and status on the Main and Other Bus. */
#include "dma/bytes.h"
#include "tests/support/guest.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#define LONGS(count) ((count) << 16)

enum {
    BUSY = 0x1f,
    ACTIVE = 1,
    COUNT_ENABLE = 1 << 9,
    COUNT_DISABLE = 1 << 8,
    READ_DONE = 1 << 10,
    WRITE_DONE = 1 << 11,
    POINTER_ERROR = 1 << 14,
    COMMAND_ERROR = 1 << 15,
};

typedef struct {
    uint32_t control, pointer, memory;
    unsigned cycles_a_word;
} bus;

static const bus buses[] = {
    {CONTROL_MDMACTL, CONTROL_MDMACPTR, SDRAM_BASE, 1},
    {CONTROL_ODMACTL, CONTROL_ODMACPTR, SYSTEM_RAM_BASE, 2},
};

static void start(const bus *on, unsigned mpe, uint32_t flags)
{
    RIG_PUT(dma_system_address(mpe, RIG_COMMAND), flags, on->memory, RIG_BUFFER);
    rig_write(mpe, on->pointer, RIG_COMMAND);
}

START_TEST(each_further_long_costs_the_buses_rate)
{
    start(&buses[_i], 0, LONGS(4)); /* opens the row */
    rig_settle();
    start(&buses[_i], 0, LONGS(4));
    uint64_t brief = rig_settle();
    start(&buses[_i], 0, LONGS(64));
    ck_assert_uint_eq(rig_settle() - brief, 60 * buses[_i].cycles_a_word);
}
END_TEST

START_TEST(data_arrives_over_time_while_the_status_says_so)
{
    const bus *on = &buses[_i];
    RIG_PUT(on->memory, 1);
    RIG_PUT(on->memory + 63 * 4, 2);
    start(on, 0, LONGS(64) | DMA_READ);
    ck_assert_uint_eq(rig_read(0, on->control) & BUSY, CHANNEL_PENDING | ACTIVE);
    rig_run(40);
    ck_assert_uint_eq(rig_read(0, on->control) & BUSY, ACTIVE);
    ck_assert_uint_eq(bytes_get32(rig_memory(RIG_BUFFER)), 1);
    ck_assert_uint_eq(bytes_get32(rig_memory(RIG_BUFFER + 63 * 4)), 0);
    ck_assert_uint_eq(rig_read(0, CONTROL_INTSRC), 1U << (_i ? INTERRUPT_ODMAREADY : INTERRUPT_MDMAREADY));
    rig_settle();
    ck_assert_uint_eq(rig_read(0, on->control) & BUSY, 0);
    ck_assert_uint_eq(bytes_get32(rig_memory(RIG_BUFFER + 63 * 4)), 2);
    ck_assert(rig_read(0, CONTROL_INTSRC) & 1U << (_i ? INTERRUPT_ODMADONE : INTERRUPT_MDMADONE));
}
END_TEST

/* Keeps a command pending on every MPE, and counts those that are taken. */
static void flood(const bus *on, unsigned taken[ARIES_CORES], unsigned cycles)
{
    for (unsigned cycle = 0; cycle < cycles; cycle++) {
        for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
            if (!(rig_read(mpe, on->control) & CHANNEL_PENDING)) {
                start(on, mpe, LONGS(32));
                taken[mpe]++;
            }
        }
        rig_run(1);
    }
}

START_TEST(equal_priorities_get_equal_shares_of_no_more_than_the_peak)
{
    unsigned taken[ARIES_CORES] = {0};
    flood(&buses[_i], taken, 20000);
    for (unsigned mpe = 1; mpe < ARIES_CORES; mpe++)
        ck_assert_uint_le(taken[0] - taken[mpe], 1);
    uint64_t words = (_i ? rig->other.counters.bytes : rig->main.counters.bytes) / 4;
    ck_assert_uint_le(words * buses[_i].cycles_a_word, 20000);
    ck_assert_uint_gt(words * buses[_i].cycles_a_word, 15000);
}
END_TEST

START_TEST(a_higher_ring_gives_one_slot_a_turn_to_those_below)
{
    unsigned taken[ARIES_CORES] = {0};
    rig_write(2, CONTROL_MDMACTL, 2 << CHANNEL_PRIORITY_AT);
    flood(&buses[0], taken, 20000);
    ck_assert_int_le(abs((int)taken[2] - (int)(taken[0] + taken[1] + taken[3])), 3);
}
END_TEST

START_TEST(the_other_bus_serves_the_higher_priority_and_never_priority_0)
{
    unsigned taken[ARIES_CORES] = {0};
    rig_write(1, CONTROL_ODMACTL, 2 << CHANNEL_PRIORITY_AT);
    rig_write(2, CONTROL_ODMACTL, 0);
    flood(&buses[1], taken, 2000);
    ck_assert_uint_gt(taken[1], 20);
    ck_assert_uint_eq(taken[0] + taken[2] + taken[3], 3);
    rig_settle();
    ck_assert_uint_eq(rig_read(0, CONTROL_ODMACTL) & BUSY, 0);
    ck_assert_uint_eq(rig_read(2, CONTROL_ODMACTL) & BUSY, CHANNEL_PENDING | ACTIVE);
}
END_TEST

START_TEST(video_fetch_breaks_into_a_long_transfer)
{
    uint32_t fill = 3 << 14 | 90 << 16 | 4 << 4 | DMA_DIRECT;
    uint64_t alone = RIG_DMA(fill, SDRAM_BASE, LONGS(720), LONGS(6), 0);
    main_bus_request_video(&rig->main, &rig->timing.dma, 720, 3432, false, chip_cycle(rig));
    uint64_t shared = RIG_DMA(fill, SDRAM_BASE, LONGS(720), LONGS(6), 0);
    ck_assert_uint_gt(shared, alone + 700);
    ck_assert_uint_lt(shared, alone + 900);
}
END_TEST

START_TEST(done_counters_count_each_direction_and_hold_the_interrupt)
{
    rig_write(0, CONTROL_MDMACTL, COUNT_ENABLE | COUNT_DISABLE);
    RIG_DMA(LONGS(1), SDRAM_BASE, RIG_BUFFER);
    RIG_DMA(LONGS(1) | DMA_BATCH, SDRAM_BASE, RIG_BUFFER, 0, LONGS(1) | DMA_READ, SDRAM_BASE, RIG_BUFFER);
    ck_assert_uint_eq(rig_read(0, CONTROL_MDMACTL), 0x01010000 | WRITE_DONE | READ_DONE | COUNT_ENABLE);
    rig_write(0, CONTROL_MDMACTL, WRITE_DONE);
    rig_write(0, CONTROL_INTCLR, UINT32_MAX);
    ck_assert_uint_eq(rig_read(0, CONTROL_INTSRC), 1 << INTERRUPT_MDMADONE);
    rig_write(0, CONTROL_MDMACTL, WRITE_DONE | READ_DONE);
    rig_run(1);
    rig_write(0, CONTROL_INTCLR, UINT32_MAX);
    ck_assert_uint_eq(rig_read(0, CONTROL_INTSRC), 0);
    ck_assert_uint_eq(rig_read(0, CONTROL_MDMACTL), 0xff000000 | COUNT_ENABLE);
}
END_TEST

START_TEST(a_done_counter_overflows_after_29)
{
    for (uint32_t count = 1; count <= 31; count++) {
        RIG_DMA(LONGS(1), SDRAM_BASE, RIG_BUFFER);
        ck_assert_uint_eq(rig_read(0, CONTROL_MDMACTL) >> 24, count <= 29 ? count : 0xfe);
    }
}
END_TEST

START_TEST(an_error_ends_a_batch)
{
    RIG_DMA(LONGS(1) | DMA_BATCH, 0, RIG_BUFFER, 0, LONGS(1) | DMA_DIRECT, SDRAM_BASE, 5);
    ck_assert_str_eq(rig_hex(SDRAM_BASE, 1), "00000000");
    ck_assert(rig_read(0, CONTROL_MDMACTL) & COMMAND_ERROR);
    ck_assert_uint_eq(rig_read(0, CONTROL_EXCEPSRC), EXCEPTION_MAIN_DMA);
}
END_TEST

START_TEST(dma_into_data_ram_stalls_a_core_that_uses_it)
{
    guest *subject =
        guest_halted(".segment local_ram\n.align.v\ncommand: .dc.s 64<<16|1<<13,$40000000,command+16\n.text\n"
                     "st_s #command,mdmacptr\n st_s #100,rc0\n"
                     "loop: { ld_s command,r0\n bra c0ne,loop\n dec rc0 }\n ld_s command,r1\n ld_s command,r2");
    ck_assert_uint_eq(guest_core(subject, 0)->stalls[ARIES_STALL_DMA], 1 + 64 / 4);
    guest_free(subject);
}
END_TEST

START_TEST(a_chain_that_is_still_being_read_counts_once)
{
    uint32_t chain = 3 << 14 | 90 << 16 | 4 << 4 | DMA_DIRECT | DMA_CHAIN;
    RIG_PUT(RIG_COMMAND, chain, SDRAM_BASE, LONGS(200), LONGS(1), 0, LONGS(200), LONGS(200) | 1 << 30);
    rig_write(0, CONTROL_MDMACPTR, RIG_COMMAND);
    rig_run(100);
    ck_assert_uint_eq(rig_read(0, CONTROL_MDMACTL) & BUSY, CHANNEL_PENDING | ACTIVE);
}
END_TEST

static const struct {
    uint32_t pointer, second_pointer, bit;
} errors[] = {
    {RIG_COMMAND, 0, COMMAND_ERROR},
    {0x20200000, 0, POINTER_ERROR},
    {RIG_COMMAND + 16, RIG_COMMAND + 16, POINTER_ERROR},
};

/* Architecture manual, pp. 157-158 */
START_TEST(an_error_sets_its_own_bit_which_keeps_the_exception_raised)
{
    RIG_PUT(RIG_COMMAND, LONGS(1), 0, RIG_BUFFER, 0, LONGS(1), SDRAM_BASE, RIG_BUFFER);
    rig_write(0, CONTROL_EXCEPHALTEN, 0);
    rig_write(0, CONTROL_MDMACPTR, errors[_i].pointer);
    if (errors[_i].second_pointer)
        rig_write(0, CONTROL_MDMACPTR, errors[_i].second_pointer);
    rig_settle();
    ck_assert_uint_eq(rig_read(0, CONTROL_MDMACTL) & (COMMAND_ERROR | POINTER_ERROR), errors[_i].bit);
    for (int is_cleared = 0; is_cleared <= 1; is_cleared++) {
        rig_run(1);
        rig_write(0, CONTROL_MDMACTL, is_cleared ? errors[_i].bit : 0);
        rig_write(0, CONTROL_EXCEPCLR, EXCEPTION_MAIN_DMA);
        rig_write(0, CONTROL_INTCLR, UINT32_MAX);
        ck_assert_uint_eq(rig_read(0, CONTROL_EXCEPSRC), is_cleared ? 0 : EXCEPTION_MAIN_DMA);
        ck_assert_uint_eq(rig_read(0, CONTROL_INTSRC), is_cleared ? 0 : 1 << INTERRUPT_EXCEPTION);
    }
}
END_TEST

/* Returns the cycles of a fill of 32-bit pixels whose first row of SDRAM is open already. */
static uint64_t time_fill(uint32_t options, uint32_t columns, uint32_t rows)
{
    uint32_t flags = 3 << 14 | 64 << 16 | 4 << 4 | DMA_DIRECT | options;
    RIG_DMA(flags, SDRAM_BASE, LONGS(1), LONGS(1), 0);
    return RIG_DMA(flags, SDRAM_BASE, LONGS(columns), LONGS(rows), 0);
}

/* A row of SDRAM holds four plain tiles side by side, or one clustered tile. */
START_TEST(the_cluster_bit_chooses_the_shape_of_a_tile)
{
    enum { CLUSTER = 1 << 11, VERTICAL = 1 << 8, BURST = 2 };
    uint32_t cluster = _i ? CLUSTER : 0;
    uint32_t columns = _i ? 8 : 16;
    uint32_t rows = _i ? 16 : 8;
    uint64_t one_burst = time_fill(cluster, 1, 1);
    ck_assert_uint_eq(time_fill(cluster, columns, 1), one_burst + columns - BURST);
    ck_assert_uint_eq(time_fill(cluster, columns + 2, 1), one_burst + columns + rig->timing.dma.main_bank_miss);
    ck_assert_uint_eq(time_fill(cluster | VERTICAL, 1, rows), one_burst + (rows - 1) * BURST);
    ck_assert_uint_eq(time_fill(cluster | VERTICAL, 1, rows + 1),
                      one_burst + rows * BURST + rig->timing.dma.main_row_miss);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("buses");
    TCase *tests = suite_case(suite, "buses");
    tcase_add_checked_fixture(tests, rig_set_up, rig_tear_down);
    tcase_add_loop_test(tests, each_further_long_costs_the_buses_rate, 0, COUNT(buses));
    tcase_add_loop_test(tests, data_arrives_over_time_while_the_status_says_so, 0, COUNT(buses));
    tcase_add_loop_test(tests, equal_priorities_get_equal_shares_of_no_more_than_the_peak, 0, COUNT(buses));
    tcase_add_test(tests, a_higher_ring_gives_one_slot_a_turn_to_those_below);
    tcase_add_test(tests, the_other_bus_serves_the_higher_priority_and_never_priority_0);
    tcase_add_test(tests, video_fetch_breaks_into_a_long_transfer);
    tcase_add_test(tests, done_counters_count_each_direction_and_hold_the_interrupt);
    tcase_add_test(tests, a_done_counter_overflows_after_29);
    tcase_add_test(tests, an_error_ends_a_batch);
    tcase_add_test(tests, dma_into_data_ram_stalls_a_core_that_uses_it);
    tcase_add_test(tests, a_chain_that_is_still_being_read_counts_once);
    tcase_add_loop_test(tests, an_error_sets_its_own_bit_which_keeps_the_exception_raised, 0, COUNT(errors));
    tcase_add_loop_test(tests, the_cluster_bit_chooses_the_shape_of_a_tile, 0, 2);
    return suite;
}

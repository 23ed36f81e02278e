/* The critical path and the machine's verdict, on programs whose bottleneck is known; and who evicts whom. */
#include "tests/tools/profiled.h"

static json_int_t on_path(const json_t *path, const char *place)
{
    json_t *functions = json_object_get(path, "functions");
    for (size_t i = 0; i < json_array_size(functions); i++)
        if (strcmp(cli_string(json_array_get(functions, i), "place"), place) == 0)
            return cli_integer(json_array_get(functions, i), "cycles");
    return 0;
}

static json_t *path_of(const json_t *report)
{
    json_t *path = json_object_get(report, "critical_path");
    json_t *states = json_object_get(path, "states");
    json_int_t sum = 0;
    for (void *member = json_object_iter(states); member; member = json_object_iter_next(states, member))
        sum += json_integer_value(json_object_iter_value(member));
    ck_assert_int_eq(sum, cli_integer(json_object_get(report, "profile"), "cycles"));
    return path;
}

static const char *const relay_places[] = {"prepare", "meanwhile", "first_job", "second_job"};

static const struct {
    const char *equates, *from_frame, *frames, *mhz, *bound_by, *chief;
    int thousands[4]; /* of each of those on the path, for each picture */
} relays[] = {
    {"BEFORE = 600\nFIRST = 500\nSECOND = 300", "4", "6", "54", "compute", "prepare", {600, 0, 500, 0}},
    {"BY_PACKET = 1\nBEFORE = 600\nFIRST = 300\nSECOND = 500", "4", "6", "54", "compute", "prepare", {600, 0, 0, 500}},
    /* MPE 3 is the busiest core, but only its first part holds the picture up. */
    {"BEFORE = 300\nDURING = 700\nFIRST = 900", "4", "6", "54", "compute", "first_job", {300, 0, 900, 0}},
    {"BY_PACKET = 1\nDURING = 1000\nSECOND = 900", "4", "6", "54", "compute", "meanwhile", {0, 1000, 0, 0}},
    {"BEFORE = 100\nSECOND = 400", "4", "6", "54", "video", "second_job", {100, 0, 0, 400}},
    {"BEFORE = 200\nSECOND = 800", "4", "5", "108", "video", "second_job", {100, 0, 0, 400}},
    {"EACH_FIELD = 1\nSECOND = 1300", "6", "9", "54", "video", "second_job", {0, 0, 0, 1300}},
    /* This is long enough for the path to be followed in several parts. */
    {"BEFORE = 400\nFIRST = 700", "4", "14", "54", "compute", "first_job", {400, 0, 700, 0}},
};

START_TEST(the_path_has_the_work_that_the_picture_waits_for)
{
    profiled_write_relay(relays[_i].equates);
    json_t *path = path_of(PROFILE("relay.s", "--from-frame", relays[_i].from_frame, "--frames", relays[_i].frames,
                                   "--mhz", relays[_i].mhz));
    for (int i = 0; i < COUNT(relay_places); i++)
        ck_assert_double_eq_tol((double)on_path(path, relay_places[i]) / (double)cli_integer(path, "pictures"),
                                1000.0 * relays[_i].thousands[i], 8000);
    ck_assert_str_eq(cli_string(path, "bound_by"), relays[_i].bound_by);
    ck_assert_str_eq(cli_string(json_object_get(path, "chief"), "place"), relays[_i].chief);
}
END_TEST

#define BEGIN ".include \"bios.i\"\n .cache\n .text\n start: "
#define FILL(width, rows)                                                                               \
    "mv_s #1 << 27 | 45 << 16 | 3 << 14 | 4 << 4,r0\n mv_s #$40000000,r1\n mv_s #" #width " << 16,r2\n" \
    "mv_s #" #rows " << 16,r3\n jsr _DMABiLinear,nop\n bra start,nop"

static const struct {
    const char *source, *bound_by, *words;
} habits[] = {
    {BEGIN "add #1,r0\n bra start,nop", "compute", "The machine is bound by MPE 3 in start, with 100% of"},
    {BEGIN "mv_s #$80100000,r0\n on: ld_s (r0),r1\n add #64,r0\n bra on,nop", "cache", "bound by MPE 3 in start"},
    {BEGIN FILL(360, 8), "main_bus", "The machine is bound by the Main Bus. The longest job is that of MPE 3 in start"},
    {BEGIN "mv_s #1,r0\n jsr _VidSync,nop\n bra start,nop", "video", "The machine is bound by the display."},
    {BEGIN "bra start,nop", "nothing", "The machine is idle."},
    /* Nothing flips, and the first core has no part in the work. */
    {BEGIN "mv_s #2,r0\n mv_s #$20300000,r1\n mv_s #job,r2\n mv_s #16,r3\n jsr _MPELoad,nop\n mv_s #2,r0\n"
           "mv_s #$20300000,r1\n jsr _MPERun,nop\n rest: mv_s #1,r0\n jsr _VidSync,nop\n bra rest,nop\n"
           ".align.v\n job: add #1,r0\n bra job,nop\n .ds.s 4",
     "compute", "The machine is bound by MPE 2 in job"},
};

START_TEST(the_machine_has_one_verdict)
{
    cli_write_text("program.s", habits[_i].source);
    cli_result run = ARIES("profile", "program.s", "--frames", "1", "--json", "-");
    ASSERT_MENTIONS(run.err, habits[_i].words);
    ck_assert_str_eq(cli_string(path_of(profiled_json(run)), "bound_by"), habits[_i].bound_by);
}
END_TEST

static json_int_t evictions(const json_t *report, const char *cache, const char *place, const char *evictor)
{
    json_t *all = json_object_get(report, "evictions");
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *entry = json_array_get(all, i);
        if (strcmp(cli_string(entry, "cache"), cache) == 0 && strcmp(cli_string(entry, "place"), place) == 0 &&
            strcmp(cli_string(entry, "evicted_by"), evictor) == 0)
            return cli_integer(entry, "misses");
    }
    return 0;
}

/* Both caches become one way of 1 KB, so that whatever lies 1 KB apart shares a line. */
#define SMALL_CACHES BEGIN "mv_s #1,r0\n mv_s #1,r1\n jsr _CacheConfigX,nop\n mv_s #10,r12\n"
#define REPEAT "sub #1,r12\n bra ne,again,nop\n halt\n nop\n nop\n"

START_TEST(a_miss_names_the_code_that_took_its_line)
{
    cli_write_text("program.s", SMALL_CACHES "again: jsr one,nop\n jsr two,nop\n jsr apart,nop\n" REPEAT
                                             ".align 256\n one: rts nop\n .align 64\n apart: rts nop\n"
                                             ".ds.b one + 1024 - apart - 2\n two: rts nop\n .ds.s 4");
    json_t *report = PROFILE("program.s", "--frames", "1");
    ck_assert_int_eq(evictions(report, "icache", "one", "two"), 9);
    ck_assert_int_eq(evictions(report, "icache", "two", "one"), 9);
    ck_assert_int_eq(evictions(report, "icache", "apart", "two") + evictions(report, "icache", "one", "apart"), 0);
}
END_TEST

/* With a flush between them, the second finds the line empty, and evicts nothing. */
START_TEST(data_is_evicted_by_the_function_that_reads_over_it)
{
    cli_write_text("flush.i", _i ? "jsr _DCacheFlush,nop\n" : "nop\n");
    cli_write_text("program.s", SMALL_CACHES "again: jsr reader,nop\n .include \"flush.i\"\n jsr writer,nop\n" REPEAT
                                             "reader: mv_s #low,r0\n ld_s (r0),r0\n rts nop\n"
                                             "writer: mv_s #high,r0\n st_s r0,(r0)\n rts nop\n"
                                             ".data\n .align 64\n low: .ds.b 1024\n high: .ds.b 64");
    cli_result run = ARIES("profile", "program.s", "--frames", "1", "--json", "-");
    json_t *report = profiled_json(run);
    ck_assert_int_eq(evictions(report, "dcache", "reader", "writer"), _i ? 0 : 9);
    ck_assert_int_eq(evictions(report, "dcache", "writer", "reader"), 9);
    ASSERT_MENTIONS(run.err, "reader (low takes the place of high)");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("critical path");
    TCase *tests = cli_case(suite, "critical path");
    tcase_add_loop_test(tests, the_path_has_the_work_that_the_picture_waits_for, 0, COUNT(relays));
    tcase_add_loop_test(tests, the_machine_has_one_verdict, 0, COUNT(habits));
    tcase_add_test(tests, a_miss_names_the_code_that_took_its_line);
    tcase_add_loop_test(tests, data_is_evicted_by_the_function_that_reads_over_it, 0, 2);
    return suite;
}

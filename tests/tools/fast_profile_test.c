/* The fast engine's profile against the stepper's. ARIES_LAST_SEED=500 tries more random programs than usual. */
#include "tests/fast/random_program.h"
#include "tests/support/suite.h"
#include "tests/tools/profiled.h"

#include <stdlib.h>

enum { SEEDS = 10 };

/* In this one, a core is often restarted from outside. */
enum { RESTARTING_SEED = 39 };

static const char *const WORKLOADS[] = {"compiled", "idle",   "interrupts", "messages",
                                        "overlays", "render", "sprites",    "tiles"};

/* A random program may end with a fault, and is profiled all the same. */
static json_t *profile_on(const char *engine, const char *const *options)
{
    const char *words[24] = {"profile", "--json", "-", "--engine", engine};
    for (size_t i = 0; options[i]; i++)
        words[5 + i] = options[i];
    json_t *report = cli_parse_json(cli_finish(cli_start((cli_streams){0}, words)).out);
    bool was_stepped = cli_integer(json_object_get(report, "host"), "events") == 0;
    ck_assert_int_eq(was_stepped, strcmp(engine, "step") == 0);
    ck_assert_uint_gt(json_array_size(json_object_get(report, "packets")), 0);
    json_object_del(report, "host");
    return report;
}

/* Returns the profile. */
static json_t *assert_as_stepped(const char *engine, const char *const *options)
{
    json_t *stepped = profile_on("step", options);
    json_t *other = profile_on(engine, options);
    ck_assert_uint_eq(json_object_size(stepped), json_object_size(other));
    for (void *at = json_object_iter(stepped); at; at = json_object_iter_next(stepped, at))
        ck_assert_msg(json_equal(json_object_iter_value(at), json_object_get(other, json_object_iter_key(at))),
                      "'%s' differs from the stepper's", json_object_iter_key(at));
    return other;
}

START_TEST(a_workload_has_the_same_profile)
{
    char path[64];
    snprintf(path, sizeof path, "tests/bench/workloads/%s.s", WORKLOADS[_i]);
    assert_as_stepped("fast", CLI_WORDS(cli_in_project(path), "--cycles", "1200000"));
}
END_TEST

START_TEST(the_built_in_game_has_the_same_profile)
{
    assert_as_stepped("fast", CLI_WORDS("builtin:orbit", "--frames", "7"));
}
END_TEST

START_TEST(a_late_start_has_the_same_profile_on_the_interpreter)
{
    assert_as_stepped("interpret", CLI_WORDS("builtin:orbit", "--from-frame", "4", "--frames", "6"));
}
END_TEST

/* Two overlays that begin alike, with a loop of 400 iterations. The guest has `text`, and then halts. */
static json_t *profile_with_overlays(const char *commands, const char *text)
{
    char source[PATH_MAX + 2048];
    snprintf(source, sizeof source,
             ".include \"%s\"\n SLOT = CODE_RAM + $800\n"
             ".macro routine number\n st_s #400,rc0\n `again: dec rc0\n bra c0ne,`again,nop\n rts nop\n"
             ".align 128\n mv_s #number,r0\n .align 256\n .mend\n"
             "command load_one,40 * LONGS | READ,_one_start,SLOT\n %s\n"
             "start: main_dma load_one\n jsr SLOT,nop\n %s\n halt\n nop\n nop\n"
             ".overlay one\n .origin SLOT\n first: routine 1\n .overlay two\n .origin SLOT\n second: routine 2\n",
             cli_in_project("tests/timing/rig.i"), commands, text);
    cli_write_text("program.s", source);
    return assert_as_stepped("fast", CLI_WORDS("program.s", "--bare"));
}

/*
 * A copy by 16-bit words hides where the code came from, and each pass loads it from a new place. Only its end tells
 * which overlay it is, and DMA replaces that just after the loop has begun.
 */
START_TEST(code_of_unknown_origin_is_named_as_it_first_runs)
{
    json_t *report = profile_with_overlays(
        "command hide,80 * LONGS | READ | 1,_two_start,BUFFER\n command put,40 * LONGS,0,BUFFER\n"
        "command load,40 * LONGS | READ,0,SLOT\n command spoil,4 * LONGS | READ,_one_start + 128,SLOT + 128",
        "main_dma hide\n mv_s #SDRAM + $100000,r20\n st_s #40,rc1\n"
        "pass: st_s r20,put + 4\n st_s r20,load + 4\n add #256,r20\n main_dma put\n main_dma load\n"
        "st_s #spoil,mdmacptr\n jsr SLOT,nop\n dec rc1\n bra c1ne,pass,nop");
    ck_assert_int_eq(cli_integer(profiled_entry(report, "functions", 0, "second"), "calls"), 40);
    ck_assert_int_eq(cli_integer(profiled_entry(report, "packets", 0, "first+$4"), "runs"), 400);
}
END_TEST

/* No packet stores to mdmacptr for the second overlay. Another transfer does. */
START_TEST(a_transfer_that_dma_starts_gives_code_its_origin)
{
    json_t *report = profile_with_overlays("command load,40 * LONGS | READ,_two_start,SLOT\n"
                                           "command start_it,LONGS | DIRECT | REMOTE,REGISTERS + $610,load",
                                           "main_dma start_it\n st_s #100,rc1\n pause: dec rc1\n bra c1ne,pause,nop\n"
                                           "jsr SLOT,nop");
    ck_assert_int_eq(cli_integer(profiled_entry(report, "functions", 0, "first"), "calls"), 1);
    ck_assert_int_eq(cli_integer(profiled_entry(report, "functions", 0, "second"), "calls"), 1);
}
END_TEST

/* Each iteration has a call and several paths, and nearly all of them are multiplied out. */
START_TEST(a_parked_wait_with_calls_has_the_same_profile)
{
    cli_write_text("program.s", ".include \"bios.i\"\n .cache\n .text\n start: mv_s #-1,r0\n jsr _VidSync,nop\n"
                                "mv_s r0,r20\n again: mv_s #-1,r0\n jsr _VidSync,nop\n cmp r0,r20\n bra eq,again,nop\n"
                                "bra start,nop");
    json_t *report = assert_as_stepped(
        "fast", CLI_WORDS("program.s", "--frames", "2", "--chip", "aries3", "--mhz", _i ? "108" : "54"));
    ck_assert_int_gt(cli_integer(profiled_entry(report, "functions", 3, "_VidSync"), "calls"), 50000);
}
END_TEST

START_TEST(a_random_program_has_the_same_profile)
{
    random_program made = random_program_make((uint64_t)_i, FEATURE_ALL);
    random_program_dump(&made, "random");
    char chip[16];
    char mhz[16];
    char cycles[32];
    snprintf(chip, sizeof chip, "aries%d", made.chip);
    snprintf(mhz, sizeof mhz, "%d", made.mhz);
    snprintf(cycles, sizeof cycles, "%llu", (unsigned long long)made.cycles);
    random_program_free(&made);
    assert_as_stepped("fast", CLI_WORDS("random.s", "--bare", "--chip", chip, "--mhz", mhz, "--timing", "random.timing",
                                        "--cycles", cycles));
}
END_TEST

Suite *test_suite(void)
{
    const char *last_seed = getenv("ARIES_LAST_SEED");
    Suite *suite = suite_create("fast profile");
    TCase *programs = cli_case(suite, "programs");
    tcase_add_loop_test(programs, a_workload_has_the_same_profile, 0, COUNT(WORKLOADS));
    tcase_add_test(programs, the_built_in_game_has_the_same_profile);
    tcase_add_test(programs, a_late_start_has_the_same_profile_on_the_interpreter);
    tcase_add_test(programs, code_of_unknown_origin_is_named_as_it_first_runs);
    tcase_add_test(programs, a_transfer_that_dma_starts_gives_code_its_origin);
    tcase_add_loop_test(programs, a_parked_wait_with_calls_has_the_same_profile, 0, 2);
    TCase *seeded = cli_case(suite, "random");
    tcase_add_loop_test(seeded, a_random_program_has_the_same_profile, RESTARTING_SEED, RESTARTING_SEED + 1);
    tcase_add_loop_test(seeded, a_random_program_has_the_same_profile, 1,
                        1 + (last_seed ? (int)strtol(last_seed, NULL, 10) : SEEDS));
    return suite;
}

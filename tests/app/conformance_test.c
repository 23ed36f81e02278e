/* The cases of tests/data/cases/cases.json, each run through the command line. */
#include "emu/aries.h"
#include "tests/support/cli.h"
#include "tests/support/engine.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FAULT_STATUS = 3,
    COLOUR_TOLERANCE = 4,
    HALT_SLACK = 3, /* packets around a halt that the manual leaves open */
    FEW_TURNS = 100,
    MANY_TURNS = 1100,
};

#define CASE_REPORT(...) ARIES_REPORT(__VA_ARGS__, "--engine", engine_name())

static json_t *cases;

static json_int_t integer_at(const json_t *array, size_t index)
{
    const json_t *value = json_array_get(array, index);
    ck_assert(json_is_integer(value));
    return json_integer_value(value);
}

static void assert_within(const char *what, json_int_t value, json_int_t least, json_int_t most)
{
    ck_assert_msg(least <= value && value <= most, "%s: %lld, not %lld to %lld", what, value, least, most);
}

static json_t *checked(json_t *report)
{
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const json_t *core = cli_core(report, mpe);
        json_int_t sum = cli_integer(core, "packets");
        json_t *stalls = json_object_get(core, "stalls");
        for (void *at = json_object_iter(stalls); at; at = json_object_iter_next(stalls, at))
            sum += json_integer_value(json_object_iter_value(at));
        ck_assert_int_eq(sum, cli_integer(core, "cycles"));
        ck_assert_int_eq(cli_integer(core, "working") + cli_integer(core, "waiting"), cli_integer(core, "cycles"));
    }
    return report;
}

static const json_t *run_bare(const char *path)
{
    const json_t *report = checked(CASE_REPORT(NULL, path, "--bare", "--cycles", "5000000"));
    ck_assert_str_eq(cli_string(report, "stop"), "halt");
    return cli_core(report, 0);
}

static void check_compute(const json_t *wanted, const char *path)
{
    const json_t *core = run_bare(path);
    json_int_t packets = cli_integer(wanted, "packets");
    ck_assert_int_eq(integer_at(json_object_get(core, "r"), 0), strtoll(cli_string(wanted, "r0"), NULL, 16));
    ck_assert_int_eq(cli_integer(core, "waiting"), 0);
    assert_within("packets", cli_integer(core, "packets"), packets - HALT_SLACK, packets + HALT_SLACK);
}

static const json_t *run_turns(const char *stem, int turns)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s-%d.cof", stem, turns);
    return run_bare(path);
}

static void check_loop(const json_t *wanted, const char *stem)
{
    static const char *const figures[] = {"cycles", "working", "packets"};
    const json_t *few = run_turns(stem, FEW_TURNS);
    const json_t *many = run_turns(stem, MANY_TURNS);
    ck_assert_int_eq(integer_at(json_object_get(many, "r"), 0), cli_integer(wanted, "r0_per_turn") * MANY_TURNS);
    for (int i = 0; i < COUNT(figures); i++) {
        const json_t *per_turn = json_object_get(wanted, figures[i]);
        if (!per_turn)
            continue;
        json_int_t least = json_is_array(per_turn) ? integer_at(per_turn, 0) : json_integer_value(per_turn);
        json_int_t most = json_is_array(per_turn) ? integer_at(per_turn, 1) : least;
        assert_within(figures[i], cli_integer(many, figures[i]) - cli_integer(few, figures[i]),
                      least * (MANY_TURNS - FEW_TURNS), most * (MANY_TURNS - FEW_TURNS));
    }
}

static void check_exit(const json_t *wanted, const char *path, json_int_t status)
{
    cli_result result;
    const json_t *report = checked(CASE_REPORT(&result, path, "--frames", "200"));
    ck_assert_str_eq(result.out.text, cli_string(wanted, "stdout"));
    ck_assert_str_eq(cli_string(report, "stop"), "exit");
    ck_assert_int_eq(result.status, status);
}

static void check_bios(const json_t *wanted, const char *path)
{
    check_exit(wanted, path, cli_integer(wanted, "status"));
}

static void check_picture(const json_t *wanted, const char *path)
{
    char frames[32];
    snprintf(frames, sizeof frames, "%lld", cli_integer(wanted, "frames"));
    checked(CASE_REPORT(NULL, path, "--frames", frames, "--screenshot", "picture.png"));
    const uint8_t *picture = cli_read_picture("picture.png");
    const json_t *points = json_object_get(wanted, "pixels");
    ck_assert_uint_gt(json_array_size(points), 0);
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i); /* x, y, red, green, blue */
        const uint8_t *pixel = &picture[3 * (integer_at(point, 1) * CLI_PICTURE_WIDTH + integer_at(point, 0))];
        for (size_t channel = 0; channel < 3; channel++) {
            json_int_t level = integer_at(point, 2 + channel);
            assert_within("a colour", pixel[channel], level - COLOUR_TOLERANCE, level + COLOUR_TOLERANCE);
        }
    }
}

static void check_files(const json_t *wanted, const char *path)
{
    ck_assert(mkdir("disc", S_IRWXU) == 0 && symlink("../outside.txt", "disc/link.txt") == 0);
    cli_write_text("outside.txt", "outside\n");
    cli_write_text("disc/inside.txt", "inside\n");
    cli_copy(path, "disc/program.cof");
    check_exit(wanted, "disc/program.cof", 0);
}

static void check_fault(const json_t *wanted, const char *path)
{
    cli_result result;
    const json_t *report = checked(CASE_REPORT(&result, path, "--bare", "--cycles", "100000"));
    ck_assert_str_eq(cli_string(report, "stop"), "fault");
    ck_assert_int_eq(result.status, FAULT_STATUS);
    /* The table names every core, so look only in the message. */
    cli_file message = {.text = strstr(result.err.text, "aries: ")};
    ck_assert_ptr_nonnull(message.text);
    const json_t *mentions = json_object_get(wanted, "mentions");
    for (size_t i = 0; i < json_array_size(mentions); i++)
        ASSERT_MENTIONS(message, json_string_value(json_array_get(mentions, i)));
}

START_TEST(case_gives_its_known_answer)
{
    static const struct {
        const char *name;
        void (*check)(const json_t *wanted, const char *path);
    } groups[] = {
        {"compute", check_compute},  {"loops", check_loop},  {"bios", check_bios},
        {"pictures", check_picture}, {"files", check_files}, {"faults", check_fault},
    };
    const json_t *wanted = json_array_get(cases, (size_t)_i);
    char path[256];
    snprintf(path, sizeof path, "cases/%s", cli_string(wanted, "program"));
    for (int i = 0; i < COUNT(groups); i++) {
        if (strcmp(groups[i].name, cli_string(wanted, "group")) == 0) {
            groups[i].check(wanted, path);
            return;
        }
    }
    ck_abort_msg("unknown group");
}
END_TEST

/* A Check case for each, so that a failure names its program. */
Suite *test_suite(void)
{
    Suite *suite = suite_create("conformance");
    json_error_t error;
    json_decref(cases);
    cases = json_load_file("tests/data/cases/cases.json", 0, &error);
    if (!cases) {
        fprintf(stderr, "%s\n", error.text);
        exit(EXIT_FAILURE);
    }
    for (int i = 0; i < (int)json_array_size(cases); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(cases, (size_t)i), "program"));
        tcase_add_loop_test(cli_case(suite, name), case_gives_its_known_answer, i, i + 1);
    }
    return suite;
}

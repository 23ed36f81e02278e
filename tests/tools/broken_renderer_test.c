/*
 * A property: whenever a flaw in a renderer changes what the program shows or leaves, `compare` and `test` both fail.
 * Each seed plants random flaws in the renderer of scene.s until one does. Whether it does is found here, from the
 * display itself, without either command. The broken program also does less work, so it would be called faster.
 */
#include "emu/aries.h"
#include "tests/fast/random.h"
#include "tests/golden/fixture.h"

#include <ctype.h>
#include <string.h>
#include <xxhash.h>

enum { SEEDS = 60, MOST_TRIES = 50, FRAMES = 8, MOST_LINES = 32, BUFFER_BYTES = 4 * 16 * 4 };

static const struct {
    const char *equates;
    const char *keys; /* NULL if a suite has no key for what it leaves */
} scenes[] = {
    {"", "flips = 1, 2, 3\nexit_code = 0"},
    {"PICTURES = 0", "flips = 1, 2, 3, 4, 5, 6, 7"},
    {"SINGLE = 1", "frames = 2, 3, 4, 5\ngolden = hash\nexit_code = 0"},
    {"PALETTE = $50406000", "flips = 1, 2, 3\npicture = overlay\nexit_code = 0"},
    {"HIDDEN = 1", NULL},
};

typedef enum { DROPPED_LINE, WRONG_CONSTANT, HANG, FAULT, EARLY_EXIT, EARLY_RETURN, FLAWS } flaw_kind;

/* Writes the line with the flaw. One that comes before the line waits for a picture that the seed chooses. */
static void put_flawed(const char *line, flaw_kind flaw, random_source *random, FILE *file)
{
    static const char *const actions[FLAWS] = {
        [HANG] = "stuck: bra stuck,nop",
        [FAULT] = "mv_s #$70000000,r5\n ld_s (r5),r5\n nop",
        [EARLY_EXIT] = "mv_s #0,r0\n jmp _BiosExit,nop",
        [EARLY_RETURN] = "rts nop",
    };
    int length = (int)strcspn(line, "\n");
    const char *constant = memchr(line, '#', (size_t)length);
    int label = isalpha((unsigned char)*line) ? (int)strcspn(line, " ") : 0;
    if (flaw == DROPPED_LINE)
        fprintf(file, "%.*s nop\n", label, line);
    else if (flaw == WRONG_CONSTANT && constant)
        fprintf(file, "%.*s#$%x + %.*s\n", (int)(constant - line), line, 1U << random_between(random, 2, 30),
                length - (int)(constant + 1 - line), constant + 1);
    else if (actions[flaw])
        fprintf(file, " cmp #%u,picture\n bra ne,spared,nop\n %s\nspared:\n%.*s\n", random_between(random, 0, 2),
                actions[flaw], length, line);
    else
        fprintf(file, "%.*s\n", length, line);
}

/* `random` is NULL for the sound program. */
static void write_program(const char *path, const char *equates, flaw_kind flaw, random_source *random)
{
    const char *source = cli_read(cli_in_project("tests/tools/scene.s")).text;
    const char *body = strchr(strstr(source, "common.i"), '\n');
    const char *lines[MOST_LINES];
    uint32_t count = 0;
    for (const char *line = strchr(strstr(body, "; The renderer starts"), '\n') + 1; *line != ';';
         line = strchr(line, '\n') + 1)
        lines[count++] = line;
    ck_assert_uint_gt(count, 0);
    const char *chosen = random ? lines[random_between(random, 0, count - 1)] : body + strlen(body);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "%s\nWORK = %d\n .include \"%s\"%.*s", equates, random ? 1 : 9000,
            cli_in_project("tests/golden/programs/common.i"), (int)(chosen - body), body);
    if (random) {
        put_flawed(chosen, flaw, random, file);
        fputs(strchr(chosen, '\n'), file);
    }
    fclose(file);
}

/* A hash of each frame on the display and of how it ends; for a program that shows nothing, of its two buffers too. */
static bool observe(const char *path, bool is_hidden, uint64_t *hash)
{
    aries_error error;
    aries_program *program = aries_program_open(path, &error);
    if (!program)
        return false;
    aries_machine *machine = aries_create();
    ck_assert(machine && aries_load(machine, program, &error));
    uint64_t seen[FRAMES + 3] = {0};
    aries_stop stop = ARIES_STOP_FRAME;
    for (int frame = 0; frame < FRAMES && stop == ARIES_STOP_FRAME; frame++) {
        stop = aries_run_frame(machine, ARIES_NO_LIMIT);
        seen[frame] = aries_frame_hash(machine);
    }
    seen[FRAMES] = stop;
    for (uint32_t i = 0; is_hidden && i < 2; i++) {
        uint8_t buffer[BUFFER_BYTES];
        ck_assert(aries_peek(machine, 3, 0x40000000 + i * 0x10000, buffer, sizeof buffer));
        seen[FRAMES + 1 + i] = XXH3_64bits(buffer, sizeof buffer);
    }
    *hash = XXH3_64bits(seen, sizeof seen);
    aries_destroy(machine);
    aries_program_free(program);
    return true;
}

START_TEST(a_flaw_that_shows_fails_both_commands)
{
    const char *equates = scenes[_i % COUNT(scenes)].equates;
    const char *keys = scenes[_i % COUNT(scenes)].keys;
    flaw_kind flaw = (flaw_kind)(_i / COUNT(scenes) % FLAWS);
    random_source random = {(uint64_t)_i};
    uint64_t sound = 0;
    write_program("sound.s", equates, flaw, NULL);
    ck_assert(observe("sound.s", !keys, &sound));
    uint64_t broken = sound;
    for (int tries = 0; broken == sound; tries++) {
        ck_assert_msg(tries < MOST_TRIES, "no flaw changed anything");
        write_program("broken.s", equates, flaw, &random);
        observe("broken.s", !keys, &broken);
    }

    cli_result run = ARIES("compare", "sound.s", "broken.s", "--frames=8");
    ASSERT_MENTIONS(run.out, "AFTER is not approved");
    ck_assert(run.status == STATUS_FAILED || run.status == STATUS_FAULT);
    if (!keys)
        return;
    char suite[200];
    snprintf(suite, sizeof suite, "[scene]\nprogram = scene.s\nlimit = 20\n%s\n", keys);
    cli_write_text("suite.ini", suite);
    cli_copy("sound.s", "scene.s");
    ck_assert_int_eq(ARIES("test", "suite.ini", "--update").status, STATUS_OK);
    cli_copy("broken.s", "scene.s");
    run_suite_for(STATUS_FAILED);
}
END_TEST

/* Without this, two commands that failed everything would have the property too. */
START_TEST(the_same_renderer_with_less_work_passes_both)
{
    const char *equates = scenes[_i].equates;
    write_program("sound.s", equates, DROPPED_LINE, NULL);
    write_scene("quick.s", equates);
    cli_result run = ARIES("compare", "sound.s", "quick.s", "--frames=8");
    ASSERT_MENTIONS(run.out, "AFTER is faster");
    if (!scenes[_i].keys)
        return;
    char suite[200];
    snprintf(suite, sizeof suite, "[scene]\nprogram = sound.s\n%s\n", scenes[_i].keys);
    cli_write_text("suite.ini", suite);
    ck_assert_int_eq(ARIES("test", "suite.ini", "--update").status, STATUS_OK);
    cli_copy("quick.s", "sound.s");
    run_suite_for(STATUS_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("broken renderers");
    TCase *tests = cli_case(suite, "broken renderers");
    tcase_add_loop_test(tests, a_flaw_that_shows_fails_both_commands, 0, SEEDS);
    tcase_add_loop_test(tests, the_same_renderer_with_less_work_passes_both, 0, COUNT(scenes));
    return suite;
}

/* Saved states, through the library. */
#include "emu/state/saved.h"
#include "tests/fast/random.h"
#include "tests/fast/random_program.h"
#include "tests/fast/state_diff.h"
#include "tests/state/state_file.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <zstd.h>

enum { STOPS = 3, SEEDS = 8, MUTANTS = 60 };

typedef struct {
    uint8_t *bytes;
    size_t size;
} file;

static aries_error error;

static file save(const aries_machine *machine)
{
    file saved;
    ck_assert_msg(aries_save_state(machine, &saved.bytes, &saved.size, &error), "%s", error.message);
    return saved;
}

static aries_machine *machine_with(const aries_program *program, aries_engine engine)
{
    aries_machine *machine = aries_create();
    ck_assert(machine && aries_load(machine, program, &error));
    aries_set_engine(machine, engine);
    return machine;
}

static void run_to(aries_machine *machine, uint64_t cycle)
{
    while (aries_run_frame(machine, cycle) == ARIES_STOP_FRAME)
        continue;
}

/* Takes `resumed` through saved states at random cycles, each into a new machine with the other engine. */
static void assert_resumes_alike(aries_machine *straight, aries_machine *resumed, uint64_t cycles, uint64_t seed)
{
    random_source randomness = {seed};
    for (uint64_t stop = 0; stop < STOPS; stop++) {
        run_to(resumed, (stop * cycles + random_between(&randomness, 0, (uint32_t)cycles)) / STOPS);
        file saved = save(resumed);
        aries_machine *next =
            machine_with(straight->host.program, (seed + stop) % 2 ? ARIES_ENGINE_STEP : ARIES_ENGINE_FAST);
        ck_assert_msg(aries_load_state(next, saved.bytes, saved.size, &error), "%s", error.message);
        ck_assert(!state_differs(resumed, next, DIFF_QUICK, stderr));
        free(saved.bytes);
        aries_destroy(resumed);
        resumed = next;
    }
    run_to(straight, cycles);
    run_to(resumed, cycles);
    ck_assert(!state_differs(straight, resumed, DIFF_QUICK, stderr));
    ck_assert_uint_eq(aries_state_hash(straight), aries_state_hash(resumed));
    aries_destroy(straight);
    aries_destroy(resumed);
}

START_TEST(a_random_program_goes_on_from_any_cycle_as_if_never_stopped)
{
    random_program made = random_program_make((uint64_t)_i, FEATURE_ALL);
    aries_machine *machines[2] = {aries_create(), aries_create()};
    for (int i = 0; i < 2; i++)
        random_program_load(&made, machines[i]);
    assert_resumes_alike(machines[0], machines[1], made.cycles, (uint64_t)_i);
    random_program_free(&made);
}
END_TEST

START_TEST(so_does_the_game)
{
    aries_program *program = aries_program_open("builtin:orbit", &error);
    assert_resumes_alike(machine_with(program, ARIES_ENGINE_FAST), machine_with(program, ARIES_ENGINE_FAST), 2500000,
                         (uint64_t)_i);
    aries_program_free(program);
}
END_TEST

static aries_program *game;
static aries_machine *playing;
static file mid_drawing;

static void save_the_game(void)
{
    game = aries_program_open("builtin:orbit", &error);
    playing = machine_with(game, ARIES_ENGINE_FAST);
    run_to(playing, 1500000);
    while (playing->chip.main.queued < 2)
        aries_run_cycles(playing, 7);
    mid_drawing = save(playing);
}

static void end_the_game(void)
{
    free(mid_drawing.bytes);
    aries_destroy(playing);
    aries_program_free(game);
}

static void assert_refused(aries_machine *machine, file state, const char *reason)
{
    uint64_t before = aries_state_hash(machine);
    ck_assert(!aries_load_state(machine, state.bytes, state.size, &error));
    ck_assert_msg(strstr(error.message, reason), "%s", error.message);
    ck_assert_uint_eq(aries_state_hash(machine), before);
}

START_TEST(a_damaged_or_foreign_state_is_refused_with_the_reason)
{
    aries_run_cycles(playing, 100);
    assert_refused(playing, (file){mid_drawing.bytes, 0}, "not a saved state");
    assert_refused(playing, (file){mid_drawing.bytes, 40}, "cut short");
    assert_refused(playing, (file){mid_drawing.bytes, mid_drawing.size - 1}, "cut short");
    mid_drawing.bytes[mid_drawing.size / 2] ^= 4;
    assert_refused(playing, mid_drawing, "damaged");
    mid_drawing.bytes[mid_drawing.size / 2] ^= 4;

    aries_program *other = aries_program_open("builtin:smileys", &error);
    aries_machine *machine = machine_with(other, ARIES_ENGINE_FAST);
    assert_refused(machine, mid_drawing, "another program, or of another build of it: builtin:orbit");
    aries_destroy(machine);
    aries_program_free(other);

    mid_drawing.bytes[STATE_FILE_AT_VERSION] = STATE_VERSION + 1;
    state_file_seal(mid_drawing.bytes, mid_drawing.size);
    assert_refused(playing, mid_drawing, "newer Aries");
}
END_TEST

START_TEST(a_value_out_of_range_is_named)
{
    playing->chip.cores[1].inten2sel = 32;
    file saved = save(playing);
    assert_refused(playing, saved, "core->inten2sel cannot be 32");
    free(saved.bytes);
}
END_TEST

enum { MOST_BYTES = 32 << 20, HEADING_BYTES = STATE_TAG_BYTES + 8, TIMING_AT = HEADING_BYTES + 3 * 8 };

/* The game's state, with `cut` of its unpacked bytes at `at` replaced. The timing's size is kept right if asked. */
static file spliced(size_t at, size_t cut, const char *bytes, size_t count, bool is_in_timing)
{
    static uint8_t fields[MOST_BYTES];
    static uint8_t packed[MOST_BYTES];
    size_t size = ZSTD_decompress(fields, MOST_BYTES, mid_drawing.bytes + STATE_FILE_HEADER_BYTES,
                                  mid_drawing.size - STATE_FILE_HEADER_BYTES);
    ck_assert_mem_eq(fields + TIMING_AT, "TIME", STATE_TAG_BYTES);
    uint8_t *timing_size = fields + TIMING_AT + STATE_TAG_BYTES;
    size_t timing_bytes = timing_size[0] + 256U * timing_size[1] + (is_in_timing ? count - cut : 0);
    timing_size[0] = (uint8_t)timing_bytes;
    timing_size[1] = (uint8_t)(timing_bytes >> 8);
    memmove(fields + at + count, fields + at + cut, size - at - cut);
    memcpy(fields + at, bytes, count);
    memcpy(packed, mid_drawing.bytes, STATE_FILE_HEADER_BYTES);
    size =
        STATE_FILE_HEADER_BYTES + ZSTD_compress(packed + STATE_FILE_HEADER_BYTES, MOST_BYTES - STATE_FILE_HEADER_BYTES,
                                                fields, size + count - cut, -9);
    state_file_seal(packed, size);
    return (file){packed, size};
}

#define BYTES(text) text, sizeof(text) - 1

START_TEST(sections_are_found_by_tag_and_size)
{
    uint64_t hash = aries_state_hash(playing);
    aries_run_cycles(playing, 100);
    file extended = spliced(TIMING_AT, 0, BYTES("NOTE\2\0\0\0\0\0\0\0hi"), false);
    ck_assert_msg(aries_load_state(playing, extended.bytes, extended.size, &error), "%s", error.message);
    ck_assert_uint_eq(aries_state_hash(playing), hash);
    assert_refused(playing, spliced(TIMING_AT, 4, BYTES("EMIT"), false), "no section 'TIME'");
    assert_refused(playing, spliced(0, 0, BYTES("MPE2\0\0\0\0\0\0\0\0"), false), "section 'MPE2' twice");
    assert_refused(playing, spliced(0, 0, BYTES("NOTE\377\377\377\377\377\377\377\377"), false), "runs past its end");
}
END_TEST

START_TEST(timing_parameters_are_found_by_name)
{
    const size_t at = TIMING_AT + HEADING_BYTES;
    const size_t cut = strlen(aries_timing_parameter_at(0)->name) + 1 + 8;
    *timing_value(&playing->host.started_as.timing, 0) += 1;
    file shorter = spliced(at, cut, BYTES(""), true);
    ck_assert_msg(aries_load_state(playing, shorter.bytes, shorter.size, &error), "%s", error.message);
    chip_timing usual = timing_defaults();
    ck_assert_mem_eq(&playing->host.started_as.timing, &usual, sizeof usual);
    assert_refused(playing, spliced(at, cut, BYTES("rom_byte\0\1\0\0\0\0\0\0\0"), true), "rom_byte cannot be 1");
    assert_refused(playing, spliced(at, cut, BYTES("rom\0\2\0\0\0\0\0\0\0"), true), "no timing parameter called rom");
}
END_TEST

typedef struct {
    size_t at, count, places[8192];
} number_places;

/* Each number, and the first 8 bytes of each array. */
static void note_number(state_walk *walk, const state_field *field)
{
    number_places *numbers = walk->context;
    ck_assert_uint_lt(numbers->count, COUNT(numbers->places));
    if (!field->is_array || field->count * field->item_size >= 8)
        numbers->places[numbers->count++] = numbers->at;
    numbers->at += field->is_array ? field->count * field->item_size : 8;
}

/* The checksum is made right, so only the checks of the fields stand between these and the chip. */
START_TEST(a_state_with_wrong_numbers_is_refused_or_runs_safely)
{
    number_places numbers = {0};
    saved_visit(playing, note_number, &numbers);
    uint8_t *fields = malloc(numbers.at);
    file mutant = {malloc(STATE_FILE_HEADER_BYTES + ZSTD_compressBound(numbers.at)), 0};
    ck_assert_uint_eq(ZSTD_decompress(fields, numbers.at, mid_drawing.bytes + STATE_FILE_HEADER_BYTES,
                                      mid_drawing.size - STATE_FILE_HEADER_BYTES),
                      numbers.at);
    memcpy(mutant.bytes, mid_drawing.bytes, STATE_FILE_HEADER_BYTES);
    const char *more = getenv("ARIES_MUTANTS");
    random_source randomness = {1};
    int refused = 0;
    int count = more ? (int)strtol(more, NULL, 10) : MUTANTS;
    for (int i = 0; i < count; i++) {
        uint8_t *byte = &fields[numbers.places[random_between(&randomness, 0, (uint32_t)numbers.count - 1)] +
                                (i % 2 ? 0 : random_scaled(&randomness, 0, 7))];
        uint8_t change = (uint8_t)random_scaled(&randomness, 1, 255);
        *byte ^= change;
        mutant.size = STATE_FILE_HEADER_BYTES + ZSTD_compress(mutant.bytes + STATE_FILE_HEADER_BYTES,
                                                              ZSTD_compressBound(numbers.at), fields, numbers.at, -9);
        *byte ^= change;
        state_file_seal(mutant.bytes, mutant.size);
        aries_set_engine(playing, i % 4 < 2 ? ARIES_ENGINE_STEP : ARIES_ENGINE_FAST);
        if (aries_load_state(playing, mutant.bytes, mutant.size, &error))
            aries_run_cycles(playing, 20000);
        else
            refused++;
    }
    ck_assert(refused > 0 && refused < count);
    free(fields);
    free(mutant.bytes);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("saved states");
    TCase *resuming = suite_case(suite, "resuming");
    const char *seeds = getenv("ARIES_SEEDS");
    tcase_add_loop_test(resuming, a_random_program_goes_on_from_any_cycle_as_if_never_stopped, 1,
                        1 + (seeds ? (int)strtol(seeds, NULL, 10) : SEEDS));
    tcase_add_loop_test(resuming, so_does_the_game, 0, 2);
    TCase *refusing = suite_case(suite, "refusing");
    tcase_add_checked_fixture(refusing, save_the_game, end_the_game);
    tcase_add_test(refusing, a_damaged_or_foreign_state_is_refused_with_the_reason);
    tcase_add_test(refusing, a_value_out_of_range_is_named);
    tcase_add_test(refusing, sections_are_found_by_tag_and_size);
    tcase_add_test(refusing, timing_parameters_are_found_by_name);
    tcase_add_test(refusing, a_state_with_wrong_numbers_is_refused_or_runs_safely);
    return suite;
}

/* The display list, and the calls around it. */
#include "tests/sprite/studio.h"
#include "tests/support/engine.h"
#include "tests/support/suite.h"

enum { WIDTH = 16, HEIGHT = 40, TARGET_BYTES = 4096, CAPACITY = 4, GREY = 0x40808000 };
enum { RED = 0x51f05b00, GREEN = 0x71233700, BLUE = 0x296ff000 };

static aries_program *program;
static studio session;
static uint32_t drawings;

static void open_studio(void)
{
    program = studio_assemble("");
    session = studio_open(engine_machine(), program);
    drawings = 0;
    STUDIO_CALL(&session, "init", 7, 4, STUDIO_MEMORY, CAPACITY);
}

static void close_studio(void)
{
    studio_close(&session);
    aries_program_free(program);
}

/* A box from the left edge to `right`, over every row but the last. */
static studio_call box(uint32_t colour, int right)
{
    studio_call made = STUDIO_CALL(&session, "create", 0);
    STUDIO_CALL_ON(&session, "set_style", made, SPRITE_BOX, colour);
    STUDIO_CALL_ON(&session, "set_ends", made, 0, 0, right * WHOLE, (HEIGHT - 2) * WHOLE);
    return made;
}

/* Each drawing goes to a new target. */
static void draw(bool clear, int pixel_type)
{
    STUDIO_CALL(&session, "set_target", SPRITE_MAIN, STUDIO_TARGETS + drawings++ * TARGET_BYTES,
                studio_flags(WIDTH, pixel_type), WIDTH, HEIGHT);
    STUDIO_CALL(&session, "draw", clear, GREY);
}

static void finish(void)
{
    STUDIO_CALL(&session, "wait", 0);
    studio_run(&session);
}

/* The first three columns, in every row that a box covers. */
static void assert_columns(uint32_t drawing, uint32_t first, uint32_t second, uint32_t third)
{
    uint32_t pixels[HEIGHT][WIDTH];
    studio_load_image(&session, STUDIO_TARGETS + drawing * TARGET_BYTES, &(scene_image){WIDTH, HEIGHT, *pixels});
    for (int y = 0; y < HEIGHT - 1; y++)
        ck_assert_msg(pixels[y][0] == first && pixels[y][1] == second && pixels[y][2] == third,
                      "row %d of drawing %u begins %08x %08x %08x", y, drawing, pixels[y][0], pixels[y][1],
                      pixels[y][2]);
}

START_TEST(deeper_sprites_are_drawn_first_and_equals_in_the_order_added)
{
    studio_call red = box(RED, 0);
    studio_call green = box(GREEN, 1);
    studio_call blue = box(BLUE, 2);
    STUDIO_CALL_ON(&session, "add", red, -5);
    STUDIO_CALL_ON(&session, "add", blue, 9);
    STUDIO_CALL_ON(&session, "add", green, 2);
    draw(true, STUDIO_32_BITS);
    STUDIO_CALL_ON(&session, "add", blue, 2);
    draw(true, STUDIO_32_BITS);
    finish();
    assert_columns(0, RED, GREEN, BLUE);
    assert_columns(1, RED, BLUE, BLUE);
}
END_TEST

START_TEST(a_drawing_does_not_see_changes_made_after_it_began)
{
    studio_call red = box(RED, 2);
    studio_call blue = box(BLUE, 0);
    STUDIO_CALL_ON(&session, "add", red, 1);
    STUDIO_CALL_ON(&session, "add", blue, 0);
    draw(true, STUDIO_32_BITS);
    STUDIO_CALL_ON(&session, "set_style", blue, SPRITE_BOX, GREEN);
    STUDIO_CALL_ON(&session, "remove", red, 0);
    STUDIO_CALL_ON(&session, "remove", red, 0);
    draw(true, STUDIO_32_BITS);
    STUDIO_CALL_ON(&session, "delete", blue, 0);
    draw(true, STUDIO_32_BITS);
    finish();
    assert_columns(0, BLUE, RED, RED);
    assert_columns(1, GREEN, GREY, GREY);
    assert_columns(2, GREY, GREY, GREY);
}
END_TEST

START_TEST(the_clear_covers_the_target_and_no_more_and_may_be_left_out)
{
    studio_call red = box(RED, 0);
    STUDIO_CALL_ON(&session, "add", red, 0);
    draw(true, STUDIO_32_BITS);
    draw(false, STUDIO_32_BITS);
    finish();
    uint32_t pixels[HEIGHT + 1][WIDTH];
    studio_load_image(&session, STUDIO_TARGETS, &(scene_image){WIDTH, HEIGHT + 1, *pixels});
    ck_assert_uint_eq(pixels[HEIGHT - 1][WIDTH - 1], GREY);
    ck_assert_uint_eq(pixels[HEIGHT][0], 0);
    assert_columns(1, RED, 0, 0);
}
END_TEST

START_TEST(a_16_bit_target_takes_clears_shapes_and_images)
{
    uint32_t texels[8] = {BLUE};
    studio_store_image(&session, STUDIO_TEXTURE, &(scene_image){8, 1, texels});
    studio_call blue = STUDIO_CALL(&session, "create", STUDIO_TEXTURE, studio_flags(8, STUDIO_32_BITS), 1, 1);
    STUDIO_CALL_ON(&session, "modify", blue, WHOLE * 3 / 2, WHOLE / 2, 0, WHOLE, WHOLE);
    STUDIO_CALL_ON(&session, "add", blue, 0);
    studio_call red = box(RED, 0);
    STUDIO_CALL_ON(&session, "add", red, 0);
    draw(true, STUDIO_16_BITS);
    finish();
    uint32_t pairs[2];
    studio_load_image(&session, STUDIO_TARGETS, &(scene_image){2, 1, pairs});
    ck_assert_uint_eq(pairs[0], 0x53cb29be);
    ck_assert_uint_eq(pairs[1], 0x42104210);
}
END_TEST

START_TEST(sprites_run_out_at_the_capacity_and_deleting_frees_one)
{
    studio_call made[CAPACITY + 1];
    for (int i = 0; i <= CAPACITY; i++)
        made[i] = STUDIO_CALL(&session, "create", 0);
    STUDIO_CALL_ON(&session, "delete", made[1], 0);
    studio_call again = STUDIO_CALL(&session, "create", 0);
    finish();
    for (int i = 0; i < CAPACITY; i++)
        ck_assert_uint_lt((uint32_t)studio_result(&session, made[i]) - STUDIO_MEMORY, CAPACITY * SPRITE_MEMORY_EACH);
    ck_assert_int_eq(studio_result(&session, made[CAPACITY]), 0);
    ck_assert_int_eq(studio_result(&session, again), studio_result(&session, made[1]));
}
END_TEST

START_TEST(bad_arguments_are_refused_and_change_nothing)
{
    studio_call red = box(RED, 2);
    STUDIO_CALL_ON(&session, "add", red, 0);
    const studio_call refused[] = {
        STUDIO_CALL(&session, "init", 0, 4, STUDIO_MEMORY, CAPACITY),
        STUDIO_CALL(&session, "init", 8, 4, STUDIO_MEMORY, CAPACITY),
        STUDIO_CALL(&session, "init", 7, 0, STUDIO_MEMORY, CAPACITY),
        STUDIO_CALL(&session, "init", 7, 4, STUDIO_MEMORY + 4, CAPACITY),
        STUDIO_CALL(&session, "init", 7, 4, STUDIO_MEMORY, 0),
        STUDIO_CALL(&session, "set_target", 2),
        STUDIO_CALL_ON(&session, "set_style", red, SPRITE_KINDS, BLUE),
        STUDIO_CALL_ON(&session, "blit", red, -1),
    };
    draw(true, STUDIO_32_BITS);
    finish();
    for (int i = 0; i < COUNT(refused); i++)
        ck_assert_int_eq(studio_result(&session, refused[i]), -1);
    assert_columns(0, RED, RED, RED);
}
END_TEST

START_TEST(it_starts_afresh_on_free_mpes_but_not_on_a_taken_one)
{
    STUDIO_CALL(&session, "release", 0);
    studio_add(&session, "_MPEAllocSpecific", NULL, (const int64_t[8]){1});
    studio_call refused = STUDIO_CALL(&session, "init", 3, 4, STUDIO_MEMORY, CAPACITY);
    studio_call accepted = STUDIO_CALL(&session, "init", 5, 4, STUDIO_MEMORY, CAPACITY);
    draw(true, STUDIO_32_BITS);
    finish();
    ck_assert_int_eq(studio_result(&session, refused), -1);
    ck_assert_int_eq(studio_result(&session, accepted), 0);
    assert_columns(0, GREY, GREY, GREY);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sprite list");
    TCase *tests = suite_case(suite, "list");
    tcase_add_checked_fixture(tests, open_studio, close_studio);
    tcase_add_test(tests, deeper_sprites_are_drawn_first_and_equals_in_the_order_added);
    tcase_add_test(tests, a_drawing_does_not_see_changes_made_after_it_began);
    tcase_add_test(tests, the_clear_covers_the_target_and_no_more_and_may_be_left_out);
    tcase_add_test(tests, a_16_bit_target_takes_clears_shapes_and_images);
    tcase_add_test(tests, sprites_run_out_at_the_capacity_and_deleting_frees_one);
    tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
    tcase_add_test(tests, it_starts_afresh_on_free_mpes_but_not_on_a_taken_one);
    return suite;
}

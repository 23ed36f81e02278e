/* A case cannot pass by accident, and --update records nothing that it should not. */
#include "emu/tools/common/snapshot.h"
#include "tests/golden/fixture.h"

#include <png.h>
#include <string.h>
#include <sys/stat.h>

#define SCENE_CASE "[scene]\nprogram = scene.s\n"
#define PALETTE "PALETTE = $50406000\n"

enum { WIDTH = 16, HEIGHT = 4, PIXELS = WIDTH * HEIGHT };

static cli_result update_scene(const char *suite, const char *equates)
{
    cli_write_text("suite.ini", suite);
    write_scene("scene.s", equates);
    return ARIES("test", "suite.ini", "--update");
}

static const struct {
    const char *suite, *equates, *said;
    int status;
} accidents[] = {
    {SCENE_CASE "output_has = Test #1 passed", "NUMBER = 2", "'Test #1 passed' is not in it", STATUS_FAILED},
    {SCENE_CASE "output_has = Test #1 passed", "NUMBER = 1", "ok    scene", STATUS_OK},
    {SCENE_CASE "output_has = Test #1 passed # a comment", "NUMBER = 1", "ok    scene", STATUS_OK},
    {SCENE_CASE "output_has = Test # 1", "NUMBER = 2", "'Test # 1' is not in it", STATUS_FAILED},
    {SCENE_CASE "output_has = \"Test\" # 1", "NUMBER = 2", "ok    scene", STATUS_OK},
    {SCENE_CASE "exit_code = 0\nflips = 1", "HELPER_FAULTS = 1", "MPE 1 faulted", STATUS_FAILED},
    {SCENE_CASE "frames = 1", "HELPER_FAULTS = 2\nHIDDEN = 1\nENDING = 1", "MPE 1 faulted", STATUS_FAILED},
    {SCENE_CASE "expect = fault", "HELPER_FAULTS = 1", "ok    scene", STATUS_OK},
    {"limit = 9\n" SCENE_CASE "output = yes", "ENDING = 1", "limit of 9 frames; a case that is", STATUS_FAILED},
    {"cycles = 9000000\n" SCENE_CASE "output = yes", "ENDING = 1", "limit of 9000000 cycles", STATUS_FAILED},
    {SCENE_CASE "limit = 9\nmax_cycles = 9000000", "ENDING = 1", "it hangs", STATUS_FAILED},
    {SCENE_CASE "limit = 9\nmax_cycles = 9000000", "ENDING = 3", "ok    scene", STATUS_OK},
    {SCENE_CASE "max_cycles.mpe2 = 1000", "", "MPE 2 never ran", STATUS_FAILED},
    {SCENE_CASE "exit_code = 0\nlimit = 2000000000\ntimeout = 1\nexpect = fail", "ENDING = 1", "timeout of 1 s",
     STATUS_FAILED},
    {SCENE_CASE "flips = 1\ntolerance_pixels = 64", "", "allows all 64 pixels to differ", STATUS_FAILED},
    {SCENE_CASE "flips = 1\ntolerance = 255", "", "within which every picture lies", STATUS_BAD_INPUT},
    {SCENE_CASE "flips = 1\nmax_cycles = 9", "", "none of its goldens was updated", STATUS_FAILED},
    {SCENE_CASE "flips = 1\noutput_has = no", "", "none of its goldens was updated", STATUS_FAILED},
};

START_TEST(no_accident_passes_and_no_failure_is_recorded)
{
    cli_result run = update_scene(accidents[_i].suite, accidents[_i].equates);
    ASSERT_MENTIONS(accidents[_i].status == STATUS_BAD_INPUT ? run.err : run.out, accidents[_i].said);
    ASSERT_STATUS(run, accidents[_i].status);
    ck_assert(!exists("golden"));
}
END_TEST

START_TEST(a_black_box_on_a_transparent_layer_is_no_mask)
{
    uint8_t pixels[4 * PIXELS] = {[3] = UINT8_MAX};
    uint8_t *bytes = NULL;
    size_t size = 0;
    ck_assert(picture_encode(&(still_picture){WIDTH, HEIGHT, pixels}, &bytes, &size));
    cli_write("mask.png", bytes, size);
    free(bytes);
    cli_result run = update_scene(SCENE_CASE "flips = 1\nmask = mask.png", "");
    ASSERT_MENTIONS(run.out, "the mask leaves no pixel to compare");
    ASSERT_STATUS(run, STATUS_FAILED);
}
END_TEST

static const struct {
    const char *keys, *before, *after, *said;
} views[] = {
    {"flips = 2", "", "LEFT = 102", "the main channel is '16x4 at (102, 100.00)"},
    {"flips = 2\ngolden = hash", "", "LEFT = 102", "the main channel is '16x4 at (102, 100.00)"},
    {"frames = 3\npicture = raw\npal = yes", "", "BORDER = $51f05a00", "the border is '$51f05a', not '$108080'"},
    {"flips = 2\npicture = overlay", PALETTE, "PALETTE = $51406000", "the palette entry 0 is '$51406000'"},
    {"flips = 2\npicture = overlay\npal = yes", PALETTE, PALETTE "LEFT = 102", "the overlay channel is '16x4 at (102"},
    {"flips = 2\npicture = overlay\ntolerance = 1", PALETTE, "PALETTE = $51406000", NULL},
    {"flips = 1, 2", "", "WORK = 400000", NULL},
    {"flips = 1, 2\npal = yes", "", "WORK = 400000", NULL},
};

START_TEST(a_buffers_golden_has_its_palette_and_its_place_in_either_field)
{
    char suite[200];
    snprintf(suite, sizeof suite, SCENE_CASE "%s", views[_i].keys);
    ck_assert_int_eq(update_scene(suite, views[_i].before).status, STATUS_OK);
    write_scene("scene.s", views[_i].after);
    cli_file said = run_suite_for(views[_i].said ? STATUS_FAILED : STATUS_OK);
    ASSERT_MENTIONS(said, views[_i].said ? views[_i].said : "1 passed");
}
END_TEST

static void rewrite_png(const char *path, int depth, double gamma, int interlace)
{
    cli_file old = cli_read(path);
    still_picture picture;
    aries_error error;
    ck_assert(picture_decode((uint8_t *)old.text, old.size, &picture, &error));
    uint8_t samples[HEIGHT][2 * 4 * WIDTH];
    png_bytep rows[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        rows[y] = samples[y];
        for (int i = 0; i < 4 * WIDTH * depth / 8; i++)
            samples[y][i] = picture.pixels[4 * WIDTH * y + i * 8 / depth];
    }
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, WIDTH, HEIGHT, depth, PNG_COLOR_TYPE_RGBA, interlace, 0, 0);
    if (gamma > 0)
        png_set_gAMA(png, info, gamma);
    png_set_rows(png, info, rows);
    png_write_png(png, info, PNG_TRANSFORM_IDENTITY, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    picture_free(&picture);
}

START_TEST(a_png_is_compared_by_its_samples)
{
    static const double gammas[] = {0, 1, 1 / 1.8};
    update_scene(SCENE_CASE "flips = 2", "");
    rewrite_png("golden/scene-flip2.png", _i & 1 ? 16 : 8, gammas[_i / 2],
                _i % 3 ? PNG_INTERLACE_NONE : PNG_INTERLACE_ADAM7);
    run_suite_for(STATUS_OK);
    write_scene("scene.s", "STEP = $11000000");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "by up to 1 of 255");
}
END_TEST

START_TEST(two_suites_in_one_folder_keep_their_own_goldens_and_failures)
{
    update_scene(SCENE_CASE "flips = 2", "");
    write_scene("other.s", "STEP = 0");
    cli_write_text("other.ini", "[SCENE]\nprogram = other.s\nflips = 2\n");
    ASSERT_MENTIONS(ARIES("test", "other.ini").out, "see failures/other/SCENE-flip2-*.png");
    run_suite_for(STATUS_OK);
    ck_assert(exists("failures/other/SCENE-flip2-actual.png"));
    ASSERT_MENTIONS(ARIES("test", "other.ini", "--update").out, "updated golden/other/SCENE-flip2.png");
    run_suite_for(STATUS_OK);
    ck_assert_int_eq(update_scene(SCENE_CASE "flips = 2", "STEP = $20000000").status, STATUS_OK);
    run_suite_for(STATUS_OK);
    ck_assert_int_eq(ARIES("test", "other.ini").status, STATUS_OK);
}
END_TEST

START_TEST(what_earlier_runs_left_is_removed_or_named)
{
    update_scene(SCENE_CASE "flips = 1, 2\noutput = yes\n[gone]\nprogram = scene.s\nflips = 2", "");
    write_scene("scene.s", "STEP = 0");
    run_suite_for(STATUS_FAILED);
    ck_assert(exists("failures/scene-flip2-actual.png"));
    cli_write_text("suite.ini", SCENE_CASE "flips = 1");
    cli_result run = ARIES("test", "suite.ini");
    ASSERT_STATUS(run, STATUS_OK);
    ck_assert(!exists("failures/scene-flip2-actual.png") && !cli_mentions(run.err, "flip1"));
    static const char *const strays[] = {"golden/scene-flip2.png is left", "golden/scene.txt is left",
                                         "golden/gone-flip2.png is left", "failures/gone-flip2-actual.png is left"};
    for (int i = 0; i < COUNT(strays); i++)
        ASSERT_MENTIONS(run.err, strays[i]);
}
END_TEST

START_TEST(a_suite_that_cannot_be_read_leaves_no_passing_results)
{
    update_scene(SCENE_CASE "exit_code = 0", "");
    ck_assert_int_eq(ARIES("test", "suite.ini", "--junit=results.xml", "--html=page").status, STATUS_OK);
    cli_write_text("suite.ini", SCENE_CASE "exit_cod = 0");
    ck_assert_int_eq(ARIES("test", "suite.ini", "--junit=results.xml", "--html=page").status, STATUS_BAD_INPUT);
    ASSERT_MENTIONS(cli_read("results.xml"), "<failure message=\"suite.ini:3: unknown key");
    ASSERT_MENTIONS(cli_read("page/index.html"), "1 of 1 failed");
}
END_TEST

START_TEST(no_golden_replaces_a_file_that_a_case_reads)
{
    ck_assert_int_eq(mkdir("golden", S_IRWXU), 0);
    cli_write_text("golden/scene.txt", "1 start\n");
    cli_result run =
        update_scene(SCENE_CASE "output = yes\n[b]\nprogram = scene.s\ninput = golden/scene.txt\nflips = 1", "");
    ASSERT_STATUS(run, STATUS_BAD_INPUT);
    ck_assert_str_eq(cli_read("golden/scene.txt").text, "1 start\n");
}
END_TEST

/* The goldens in `released` were made by version 0.1.0, and are never made again. */
static void copy_released_suite(void)
{
    static const char *const files[] = {"suite.ini",
                                        "golden/raw-flip2.png",
                                        "golden/hashed-flip2.hash",
                                        "golden/display-9.png",
                                        "golden/indexed-flip2.png",
                                        "golden/printed.txt",
                                        "golden/printed.sound"};
    ck_assert_int_eq(mkdir("golden", S_IRWXU), 0);
    for (int i = 0; i < COUNT(files); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "tests/golden/released/%s", files[i]);
        cli_copy(cli_in_project(path), files[i]);
    }
    write_scene("scene.s", "NUMBER = 1");
    write_scene("indexed.s", PALETTE);
    write_scene("endless.s", "NUMBER = 1\nENDING = 1");
}

START_TEST(a_released_suite_passes_and_fails_as_it_did)
{
    copy_released_suite();
    ASSERT_MENTIONS(run_suite_for(STATUS_OK), "6 passed, 0 failed, 1 failed as expected");
    write_scene("scene.s", "NUMBER = 2\nSTEP = 0\nTONE = 1");
    write_scene("indexed.s", PALETTE "STEP = 0");
    cli_file said = run_suite_for(STATUS_FAILED);
    ASSERT_MENTIONS(said, "1 passed, 5 failed, 1 failed as expected");
    ASSERT_MENTIONS(said, "sound: its hash is");
}
END_TEST

START_TEST(an_update_adds_the_palette_to_a_released_golden)
{
    copy_released_suite();
    ASSERT_MENTIONS(ARIES("test", "suite.ini").err, "the goldens of 3 cases do not record palette and placement");
    ck_assert_int_eq(ARIES("test", "suite.ini", "--update").status, STATUS_OK);
    ck_assert_str_eq(ARIES("test", "suite.ini").err.text, "");
    write_scene("indexed.s", "PALETTE = $51406000");
    ASSERT_MENTIONS(run_suite_for(STATUS_FAILED), "5 passed, 1 failed");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("accidents");
    TCase *tests = cli_case(suite, "accidents");
    tcase_add_loop_test(tests, no_accident_passes_and_no_failure_is_recorded, 0, COUNT(accidents));
    tcase_add_test(tests, a_black_box_on_a_transparent_layer_is_no_mask);
    tcase_add_loop_test(tests, a_buffers_golden_has_its_palette_and_its_place_in_either_field, 0, COUNT(views));
    tcase_add_loop_test(tests, a_png_is_compared_by_its_samples, 0, 6);
    tcase_add_test(tests, two_suites_in_one_folder_keep_their_own_goldens_and_failures);
    tcase_add_test(tests, what_earlier_runs_left_is_removed_or_named);
    tcase_add_test(tests, a_suite_that_cannot_be_read_leaves_no_passing_results);
    tcase_add_test(tests, no_golden_replaces_a_file_that_a_case_reads);
    tcase_add_test(tests, a_released_suite_passes_and_fails_as_it_did);
    tcase_add_test(tests, an_update_adds_the_palette_to_a_released_golden);
    return suite;
}

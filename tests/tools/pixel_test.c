/* aries pixel, and the debugger's commands for pictures. */
#include "emu/tools/common/snapshot.h"
#include "emu/tools/pixel/overdraw.h"
#include "tests/support/cli.h"

#include <stdio.h>

enum { WIDTH = 112, HEIGHT = 72 };

/* `box` fills a rectangle of the buffer at r20 with r4. TYPE is that of the buffers. */
static void write_program(unsigned type, const char *code)
{
    FILE *file = fopen("draw.s", "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            ".include \"bios.i\"\n FLAGS = 14 << 16 | 3 << 14 | %u << 4\n DIRECT = 1 << 27\n"
            "FIRST = $40100000\n SECOND = $40200000\n"
            ".macro box flags,x,y,width,height\n mv_s #DIRECT | (flags),r0\n copy r20,r1\n mv_s #width << 16 | x,r2\n"
            "mv_s #height << 16 | y,r3\n jsr _DMABiLinear,nop\n .mend\n"
            ".macro show\n copy r20,r0\n mv_s #FLAGS,r1\n mv_s #112,r2\n mv_s #72,r3\n mv_s #0,r4\n jsr _VidSetup,nop\n"
            "sync 1\n .mend\n"
            ".macro sync count\n mv_s #count,r0\n jsr _VidSync,nop\n .mend\n"
            ".cache\n .text\n start: mv_s #FIRST,r20\n mv_s #1,r21\n %s\n rest: bra rest,nop\n",
            type, code);
    fclose(file);
}

/* Picture N has a background of N, and a box of N + 100. */
#define PICTURE                                                            \
    "again: copy r21,r4\n clear: box FLAGS,0,0,112,72\n add #100,r21,r4\n" \
    "paint: box FLAGS,8,4,10,5\n add #1,r21\n"

static const char two_buffers[] = PICTURE "show\n eor #FIRST ^ SECOND,r20,r20\n bra again,nop";
static const char one_buffer[] = "show\n" PICTURE "sync 1\n bra again,nop";

#define PIXEL(...) pixel_json(CLI_WORDS("pixel", "draw.s", "--json", "pixel.json", __VA_ARGS__))

static json_t *pixel_json(const char *const *words)
{
    cli_result run = cli_finish(cli_start((cli_streams){0}, words));
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    return cli_parse_json(cli_read("pixel.json"));
}

/* Each write as "caller:before>after", by the outermost call's label. */
static const char *story_of(const json_t *answer)
{
    static char story[512];
    size_t length = 0;
    const json_t *writes = json_object_get(answer, "writes");
    story[0] = '\0';
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const json_t *write = json_array_get(writes, i);
        const json_t *calls = json_object_get(write, "backtrace");
        const char *place = json_string_value(json_array_get(calls, json_array_size(calls) - 1));
        ck_assert_ptr_nonnull(place);
        ck_assert(!i || cli_integer(write, "cycle") > cli_integer(json_array_get(writes, i - 1), "cycle"));
        length += (size_t)snprintf(story + length, sizeof story - length, "%s%.*s:%x>%x", i ? " " : "",
                                   (int)strcspn(place, "+"), place, (unsigned)cli_integer(write, "before"),
                                   (unsigned)cli_integer(write, "after"));
    }
    return story;
}

static void expect_overdraw(unsigned in_box, unsigned outside)
{
    cli_file file = cli_read("overdraw.png");
    still_picture picture;
    aries_error error;
    ck_assert(picture_decode((const uint8_t *)file.text, file.size, &picture, &error));
    ck_assert(picture.width == WIDTH && picture.height == HEIGHT);
    unsigned wrong = 0;
    for (unsigned i = 0; i < WIDTH * HEIGHT; i++) {
        unsigned count = i % WIDTH - 8 < 10 && i / WIDTH - 4 < 5 ? in_box : outside;
        wrong += memcmp(picture.pixels + (size_t)4 * i, overdraw_bands[count].colour, 3) != 0;
    }
    picture_free(&picture);
    ck_assert_uint_eq(wrong, 0);
}

START_TEST(of_two_buffers_it_lists_the_picture_on_screen)
{
    write_program(4, two_buffers);
    json_t *answer = PIXEL("17,8", "--frames", _i ? "21" : "20", "--overdraw", "overdraw.png");
    ck_assert_str_eq(story_of(answer), _i ? "clear:76>14 paint:14>78" : "clear:75>13 paint:13>77");
    ck_assert_int_eq(cli_integer(answer, "buffer"), _i ? 0x40200000 : 0x40100000);
    ck_assert_int_eq(cli_integer(json_array_get(json_object_get(answer, "writes"), 1), "mpe"), 3);
    expect_overdraw(2, 1);
}
END_TEST

/* The repeat starts from a saved state, and goes on with the same run. */
START_TEST(a_late_picture_has_its_own_values)
{
    write_program(4, two_buffers);
    ck_assert_str_eq(story_of(PIXEL("17,8", "--frames", "70")), "clear:a7>45 paint:45>a9");
}
END_TEST

START_TEST(of_one_buffer_it_lists_the_last_round_of_drawing)
{
    write_program(4, one_buffer);
    ck_assert_str_eq(story_of(PIXEL("8,4", "--frames", "4", "--overdraw", "overdraw.png")), "clear:66>3 paint:3>67");
    expect_overdraw(2, 1);
    ck_assert_str_eq(story_of(PIXEL("7,4", "--frames", "4", "--from-frame", "0")), "clear:0>1 clear:1>2 clear:2>3");
}
END_TEST

START_TEST(a_picture_that_was_drawn_long_ago_is_found)
{
    write_program(4, "show\n mv_s #5,r4\n clear: box FLAGS,0,0,112,72\n sync 2\n paint: box FLAGS,8,4,10,5");
    ck_assert_str_eq(story_of(PIXEL("9,5", "--frames", "14", "--overdraw", "overdraw.png")), "clear:0>5 paint:5>5");
    expect_overdraw(2, 1);
}
END_TEST

static const struct {
    unsigned type;
    const char *code, *story;
} writers[] = {
    {2, "mv_s #$12340000,r4\n paint: box FLAGS,9,5,1,1\n box FLAGS,10,5,1,1\n box FLAGS,9,6,1,1", "paint:0>1234"},
    {4, "mv_s #7,r4\n past: box FLAGS,120,4,4,1", "past:0>7"},
    {5, "mv_s #$11110005,r4\n near: box FLAGS,9,5,1,1\n mv_s #$22220009,r4\n far: box FLAGS | 2,9,5,1,1",
     "near:0>1111 far:1111>1111"},
    {14, "mv_s #$11110000,r4\n own: box FLAGS,9,5,1,1\n box FLAGS - 16,9,5,1,1\n box FLAGS + 16,9,5,1,1", "own:0>1111"},
    {4, "mv_s #FIRST + 4 * (5 * 112 + 9),r0\n store: st_s r21,(r0)\n nop\n jsr _DCacheSync,nop", "store:0>1"},
    {4, "mv_s #1 << 16 | DIRECT,r0\n mv_s #FIRST + 4 * (5 * 112 + 9),r1\n mv_s #9,r2\n linear: jsr _DMALinear,nop",
     "linear:0>9"},
    {4, /* a chain, whose third strip has the pixel, and whose fourth comes back to it */
     "mv_s #0,r0\n jsr _MemLocalScratch,nop\n copy r0,r1\n .macro put value\n mv_s #value,r2\n st_s r2,(r1)\n"
     "add #4,r1\n .mend\n put FLAGS | DIRECT | 1 << 29\n put FIRST\n put 2 << 16\n put 1 << 16 | 3\n put 6\n"
     "put 2 << 16 | 9\n put 2 << 16 | 8\n put 1 << 30 | 1 << 14 | 1 << 16 | 9\n chain: st_s r0,mdmacptr",
     "chain:0>6"},
};

START_TEST(every_way_to_write_a_pixel_is_seen_and_its_neighbours_are_not)
{
    char code[1024];
    (void)snprintf(code, sizeof code, "%s\n show", writers[_i].code);
    write_program(writers[_i].type, code);
    ck_assert_str_eq(story_of(PIXEL("9,5", "--frames", "2")), writers[_i].story);
}
END_TEST

START_TEST(the_overlay_has_its_own_pixels_and_a_scrolled_corner)
{
    write_program(1, "mv_s #$12340000,r4\n paint: box FLAGS,8,4,4,1\n mv_s #0,r0\n mv_s #0,r1\n mv_s #channel,r2\n"
                     "mv_s #0,r3\n jsr _VidConfig,nop\n bra rest,nop\n .align 4\n"
                     "channel: .dc.s FLAGS,FIRST,0,0,64,32,4,2,64,32,0,0,0,0,0,0");
    ck_assert_str_eq(story_of(PIXEL("5,2", "--frames", "2", "--channel", "overlay")), "paint:0>2");
    cli_result run = ARIES("pixel", "draw.s", "5,2", "--frames", "2");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, "the main channel shows nothing");
}
END_TEST

static const struct {
    const char *point, *message;
} bad_points[] = {
    {"112,0", "the buffer on screen is 112 by 72"},
    {"0,72", "there is no pixel 0,72"},
    {"5", "two numbers with a comma"},
    {"5,6,7", "two numbers with a comma"},
    {"5,99999999999", "two numbers with a comma"},
};

START_TEST(a_bad_pixel_is_refused_and_leaves_no_file)
{
    write_program(4, one_buffer);
    cli_result run = ARIES("pixel", "draw.s", bad_points[_i].point, "--frames", "2", "--json", "pixel.json");
    ck_assert_int_eq(run.status, 2);
    ASSERT_MENTIONS(run.err, bad_points[_i].message);
    ck_assert_ptr_null(fopen("pixel.json", "r"));
}
END_TEST

START_TEST(the_debugger_watches_a_pixel_in_both_buffers_before_either_is_shown)
{
    write_program(4, two_buffers);
    cli_write_text("commands", "watch pixel 17, 8\n c\n c\n c\n c\n c\n info video");
    cli_result run = ARIES("debug", "draw.s", "--script", "commands");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, "Watchpoint 1 at $40100e44: written by Main Bus DMA");
    ASSERT_MENTIONS(run.out, "Watchpoint 2 at $40200e44: written by Main Bus DMA");
    ASSERT_MENTIONS(run.out, "it is now $00000066");
    ASSERT_MENTIONS(run.out, "type 4, 112 wide, not clustered");
    ASSERT_MENTIONS(run.out, "The overlay channel shows nothing");
}
END_TEST

START_TEST(a_variable_named_pixel_can_still_be_watched)
{
    write_program(4, "mv_s #pixel,r0\n st_s r0,(r0)\n bra rest,nop\n .align 4\n pixel: .dc.s 0,0");
    cli_write_text("commands", "watch pixel\n watch pixel, 8\n c");
    cli_result run = ARIES("debug", "draw.s", "--script", "commands");
    ck_assert_msg(run.status == 0, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, "<pixel>: written by MPE 3");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("pixel");
    TCase *tests = cli_case(suite, "pixel");
    tcase_add_loop_test(tests, of_two_buffers_it_lists_the_picture_on_screen, 0, 2);
    tcase_add_test(tests, a_late_picture_has_its_own_values);
    tcase_add_test(tests, of_one_buffer_it_lists_the_last_round_of_drawing);
    tcase_add_test(tests, a_picture_that_was_drawn_long_ago_is_found);
    tcase_add_loop_test(tests, every_way_to_write_a_pixel_is_seen_and_its_neighbours_are_not, 0, COUNT(writers));
    tcase_add_test(tests, the_overlay_has_its_own_pixels_and_a_scrolled_corner);
    tcase_add_loop_test(tests, a_bad_pixel_is_refused_and_leaves_no_file, 0, COUNT(bad_points));
    tcase_add_test(tests, the_debugger_watches_a_pixel_in_both_buffers_before_either_is_shown);
    tcase_add_test(tests, a_variable_named_pixel_can_still_be_watched);
    return suite;
}

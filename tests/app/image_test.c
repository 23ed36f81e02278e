/* aries image, and the sprite library's calls that take its images. */
#include "emu/aries.h"
#include "isa/base/bytes.h"
#include "tests/support/cli.h"
#include "tests/support/guest.h"
#include "video/png.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Four frames. Their rows take more than one transfer, and are no whole number of words in any but the 32-bit type. */
enum { CELL_WIDTH = 67, CELL_HEIGHT = 5, WIDTH = 2 * CELL_WIDTH, HEIGHT = 2 * CELL_HEIGHT, RGBA = 4 };

static const char *const types[] = {"1", "2", "3", "4"};
static const int type_bits[] = {4, 16, 8, 32};

#define CONVERT(...) convert(ARIES("image", __VA_ARGS__))

static void convert(cli_result result)
{
    ck_assert_msg(result.status == 0, "%s", result.err.text);
}

static void write_png(const char *path, const uint32_t *colours, int width, int height)
{
    uint8_t pixels[WIDTH * HEIGHT * RGBA];
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        isa_put_bytes(pixels + RGBA * i, RGBA, colours[i]);
    uint8_t *bytes = NULL;
    size_t size = 0;
    ck_assert(video_encode_png(pixels, width, height, RGBA, &bytes, &size));
    cli_write(path, bytes, size);
    free(bytes);
}

/* One of 15 colours, or transparent. */
static uint32_t sheet_colour(size_t index)
{
    uint32_t choice = (uint32_t)(index * 2654435761U >> 13) % 16;
    return choice ? choice * 0x3b1d1100U | 0xff : 0;
}

static void write_sheet(void)
{
    uint32_t colours[WIDTH * HEIGHT];
    for (size_t i = 0; i < COUNT(colours); i++)
        colours[i] = sheet_colour(i);
    write_png("sheet.png", colours, WIDTH, HEIGHT);
}

static void assert_bytes(const char *path, const char *hex)
{
    cli_file file = cli_read(path);
    char text[128] = "";
    for (size_t i = 0; i < file.size && 2 * i + 2 < sizeof text; i++)
        snprintf(text + 2 * i, 3, "%02x", (uint8_t)file.text[i]);
    ck_assert_str_eq(text, hex);
}

/* BT.601's own values for black, white, red and blue. */
START_TEST(colours_become_studio_range_ycrcb_and_alpha_is_inverted)
{
    write_png("a.png", (uint32_t[]){0x000000ff, 0xffffffff, 0xff0000ff, 0x0000ff40, 0x12345600}, 5, 1);
    CONVERT("a.png", "-o", "a.bin");
    assert_bytes("a.bin", "10808000eb80800051f05a00296ef0bf000000ff");
    CONVERT("a.png", "-o", "a.bin", "--key", "alpha");
    assert_bytes("a.bin", "10808000eb80800051f05a00000000ff000000ff");
    CONVERT("a.png", "-o", "a.bin", "--type", "2");
    assert_bytes("a.bin", "1210ee1053cb00000000");
    CONVERT("a.png", "-o", "a.bin", "--type", "1");
    assert_bytes("a.bin", "143200");
    assert_bytes("a.clut", "000000ff10808000296ef0bf51f05a00eb808000");
}
END_TEST

START_TEST(no_opaque_colour_turns_into_the_key)
{
    write_png("a.png", (uint32_t[]){0xff00ffff, 0xfe00ffff, 0x000000ff, 0x010101ff}, 4, 1);
    CONVERT("a.png", "-o", "a.bin", "--key", "#FF00ff", "--type", "8");
    assert_bytes("a.bin", "00006f9912101210");
    CONVERT("a.png", "-o", "a.bin", "--key", "black", "--type", "2");
    assert_bytes("a.bin", "6f996f9900001210");
    ASSERT_MENTIONS(ARIES("image", "a.png", "-o", "a.bin", "--key", "red").err, "no pixel has the key's colour");
}
END_TEST

START_TEST(frames_follow_one_another_in_reading_order)
{
    write_png(
        "a.png",
        (uint32_t[]){0x000000ff, 0x202020ff, 0x404040ff, 0x606060ff, 0x808080ff, 0xa0a0a0ff, 0xc0c0c0ff, 0xe0e0e0ff}, 2,
        4);
    CONVERT("a.png", "-o", "a.bin", "--cell", "1x2", "--type", "3");
    assert_bytes("a.bin", "0002010304060507");
}
END_TEST

static void assert_is_the_sheet(const char *path, int tolerance)
{
    cli_file file = cli_read(path);
    video_png picture;
    ck_assert(video_decode_png((const uint8_t *)file.text, file.size, &picture));
    ck_assert(picture.width == WIDTH && picture.height == HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT * RGBA; i++)
        ck_assert_int_le(abs(picture.pixels[i] - (uint8_t)(sheet_colour(i / RGBA) >> (24 - 8 * (i % RGBA)))),
                         tolerance);
    free(picture.pixels);
    free(picture.notes);
}

START_TEST(every_form_turns_back_into_the_picture)
{
    write_sheet();
    for (const char *const *path = CLI_WORDS("a.s", "a.h", "a.bin"); *path; path++) {
        CONVERT("sheet.png", "-o", *path, "--cell", "67x5", "--type", types[_i]);
        if (strcmp(*path, "a.bin") == 0)
            CONVERT(*path, "-o", "back.png", "--cell", "67x5", "--type", types[_i], "--width", "134");
        else
            CONVERT(*path, "-o", "back.png");
        assert_is_the_sheet("back.png", type_bits[_i] == 16 ? 12 : 2);
    }
}
END_TEST

static const struct {
    const char *words[6], *message;
} refusals[] = {
    {{"sheet.png", "-o", "a.gif"}, "has to end in .s, .h, .bin or .png"},
    {{"sheet.png", "-o", "a.s", "--type", "5"}, "--type: '5' is not"},
    {{"sheet.png", "-o", "a.s", "--key", "ff00f"}, "--key: 'ff00f' is not"},
    {{"sheet.png", "-o", "a.s", "--cell", "0x5"}, "--cell: '0x5' is not"},
    {{"sheet.png", "-o", "a.s", "--cell", "16x5"}, "134x10 pixels are not a whole number of cells of 16x5"},
    {{"many.png", "-o", "a.s", "--type", "1"}, "it has 17 colours"},
    {{"cut.png", "-o", "a.s"}, "cut short"},
    {{"mine.s", "-o", "a.png"}, "its sizes are not known"},
    {{"raw.bin", "-o", "a.png"}, "give --width or --cell"},
    {{"raw.bin", "-o", "a.png", "--width", "2"}, "not a whole number of rows"},
    {{"sheet.png", "-o", "mine.s"}, "mine.s was not made by 'aries image'"},
    {{"many.png", "-o", "sheet.png"}, "sheet.png was not made by 'aries image'"},
    {{"raw.bin", "-o", "raw.bin", "--width", "1"}, "the image that is being converted"},
};

START_TEST(bad_input_is_refused_and_nothing_is_written)
{
    write_sheet();
    uint32_t greys[17];
    for (uint32_t i = 0; i < COUNT(greys); i++)
        greys[i] = i * 0x0f0f0f00 | 0xff;
    write_png("many.png", greys, COUNT(greys), 1);
    cli_write("cut.png", cli_read("sheet.png").text, 100);
    cli_write_text("mine.s", "nop\n");
    cli_write_text("raw.bin", "three pixels");
    const char *const *words = refusals[_i].words;
    cli_result result = ARIES("image", words[0], words[1], words[2], words[3], words[4]);
    ck_assert_int_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, refusals[_i].message);
    ck_assert(access("a.s", F_OK) != 0 && access("a.png", F_OK) != 0);
    ck_assert_str_eq(cli_read("mine.s").text, "nop\n");
}
END_TEST

static aries_program *program;
static aries_machine *machine;

static void stop_guest(void)
{
    aries_destroy(machine);
    aries_program_free(program);
}

/* Runs `code` with the sheet as _a_image. `call` takes three arguments. */
static void run_guest(const char *type, const char *code)
{
    write_sheet();
    CONVERT("sheet.png", "-o", "a.s", "--cell", "67x5", "--type", type);
    CONVERT("sheet.png", "-o", "a.bin", "--cell", "67x5", "--type", type);
    cli_write_text("game.s", guest_text(".include \"sprite.s\"\n.include \"sprite.i\"\n.include \"bios.i\"\n"
                                        ".macro call f,a,b,c\nmv_s #a,r0\nmv_s #b,r1\nmv_s #c,r2\njsr f,nop\n.mend\n"
                                        ".start main\nmain:\n%s\ncall _VidSync,1,0,0\ncall _BiosExit,0,0,0\n"
                                        ".include \"a.s\"\n.align.v\nmemory: .ds.b 2 * SPRITE_MEMORY_EACH\n",
                                        code));
    convert(ARIES("as", "game.s", "--origin", "0x80010000", "-o", "game.cof"));
    ASSERT_MENTIONS(ARIES("check", "game.cof").out, " 0 findings");
    aries_error error;
    program = aries_program_open("game.cof", &error);
    machine = aries_create();
    ck_assert(program && aries_load(machine, program, &error));
    ck_assert_int_eq(aries_run_frames(machine, 20), ARIES_STOP_EXIT);
}

static uint32_t word_at(const char *symbol, uint32_t offset)
{
    uint32_t address = 0;
    uint8_t bytes[4];
    ck_assert(aries_program_symbol(program, symbol, &address) && aries_peek(machine, 3, address + offset, bytes, 4));
    return isa_get32(bytes);
}

static int32_t kept(size_t number)
{
    return (int32_t)aries_get_report(machine)->cores[3].r[number];
}

START_TEST(sprite_load_puts_each_frame_in_whole_tiles)
{
    run_guest(types[_i], "call _sprite_load,_a_image,0,0\ncopy r0,r24");
    ck_assert_int_eq(kept(24), 0);
    uint32_t bits = (uint32_t)type_bits[_i];
    uint32_t row_bytes = (CELL_WIDTH * bits + 7) / 8;
    uint32_t stride = (row_bytes + 31) / 32 * 32;
    uint32_t base = word_at("_a_image", 36);
    ck_assert_uint_eq(base % 512, 0);
    ck_assert_uint_eq(word_at("_a_image", 40), stride / bits << 16 | 0xc800 | (uint32_t)(_i + 1) << 4);
    ck_assert_uint_eq(word_at("_a_image", 44), 16 * (uintmax_t)stride);
    for (uint32_t row = 0; row < 4 * CELL_HEIGHT; row++) {
        uint8_t loaded[CELL_WIDTH * RGBA];
        ck_assert(
            aries_peek(machine, 3, base + (row / CELL_HEIGHT * 16 + row % CELL_HEIGHT) * stride, loaded, row_bytes));
        ck_assert_mem_eq(loaded, cli_read("a.bin").text + (size_t)row * row_bytes, row_bytes);
    }
    stop_guest();
}
END_TEST

START_TEST(a_frame_is_drawn_on_the_screen_with_its_key)
{
    run_guest(
        _i ? "4" : "2",
        guest_text("mv_s #2,r3\ncall _sprite_init,6,16,memory\ncall _sprite_open_screen,80,16,%d\n"
                   "call _sprite_from_image,_a_image,0,0\ncopy r0,r24\nmv_s #0,r1\njsr _sprite_add,nop\n"
                   "copy r24,r0\nmv_s #_a_image,r1\nmv_s #3,r2\njsr _sprite_set_frame,nop\n"
                   "copy r24,r0\nmv_s #fix(33.5,16),r1\nmv_s #fix(2.5,16),r2\nmv_s #0,r3\nmv_s #1<<16,r4\n"
                   "mv_s r4,r5\njsr _sprite_modify,nop\n"
                   "call _sprite_draw,1,0,0\ncall _sprite_flip,1,0,0\ncall _VidSync,-1,0,0\ncopy r0,r25\n"
                   "call _sprite_draw,1,$50808000,0\ncall _sprite_flip,3,0,0\ncall _VidSync,-1,0,0\nsub r25,r0,r25",
                   _i ? 32 : 16));
    ck_assert_int_eq(kept(25), 3);
    const aries_buffer *screen = aries_get_buffer(machine, ARIES_CHANNEL_MAIN);
    ck_assert(screen && screen->width == 80 && screen->height == 16);
    const uint8_t *raw = (const uint8_t *)cli_read("a.bin").text;
    for (size_t y = 0; y < CELL_HEIGHT; y++) {
        for (size_t x = 0; x < CELL_WIDTH; x++) {
            uint8_t luma = raw[((3 * (size_t)CELL_HEIGHT + y) * CELL_WIDTH + x) * (_i ? 4 : 2)] & (_i ? 0xff : 0xfc);
            ck_assert_uint_eq(screen->pixels[(y * 80 + x) * RGBA], luma ? luma : 0x50);
        }
    }
    stop_guest();
}
END_TEST

START_TEST(the_library_refuses_what_it_cannot_do_and_frees_what_it_unloads)
{
    run_guest("3", "call _sprite_flip,1,0,0\ncopy r0,r16\ncall _sprite_open_screen,328,240,16\ncopy r0,r17\n"
                   "call _sprite_open_screen,320,240,24\ncopy r0,r18\ncall _sprite_load,huge,0,0\ncopy r0,r19\n"
                   "call _sprite_from_image,_a_image,0,0\ncopy r0,r20\ncall _sprite_load,_a_image,0,0\n"
                   "call _sprite_set_frame,memory,_a_image,4\ncopy r0,r21\n"
                   "mv_s #8,r24\nmv_s #0,r22\nagain: call _sprite_open_screen,720,576,32\nor r0,r22\n"
                   "sub #1,r24\nbra ne,again,nop\ncall _sprite_unload,_a_image,0,0\n"
                   ".data\nhuge: .dc.s 1024,1024,3,4,0,0,0,0,0,0,0,0\n.text");
    const int32_t expected[] = {-1, -1, -1, -1, 0, -1, 0};
    for (size_t i = 0; i < COUNT(expected); i++)
        ck_assert_msg(kept(16 + i) == expected[i], "r%zu is %d", 16 + i, kept(16 + i));
    ck_assert_uint_eq(word_at("_a_image", 36), 0);
    stop_guest();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("image");
    TCase *tests = cli_case(suite, "image");
    tcase_add_test(tests, colours_become_studio_range_ycrcb_and_alpha_is_inverted);
    tcase_add_test(tests, no_opaque_colour_turns_into_the_key);
    tcase_add_test(tests, frames_follow_one_another_in_reading_order);
    tcase_add_loop_test(tests, every_form_turns_back_into_the_picture, 0, COUNT(types));
    tcase_add_loop_test(tests, bad_input_is_refused_and_nothing_is_written, 0, COUNT(refusals));
    tcase_add_loop_test(tests, sprite_load_puts_each_frame_in_whole_tiles, 0, COUNT(types));
    tcase_add_loop_test(tests, a_frame_is_drawn_on_the_screen_with_its_key, 0, 2);
    tcase_add_test(tests, the_library_refuses_what_it_cannot_do_and_frees_what_it_unloads);
    return suite;
}

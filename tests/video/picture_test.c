/* RGB and PNG. */
#include "tests/support/suite.h"
#include "video/picture.h"
#include "video/png.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>

/* Architecture manual, p. 186. Its figures are rounded, so a component may come back one off. */
START_TEST(corners_of_the_colour_cube_are_the_manuals)
{
    static const uint8_t corners[8][3] = {{16, 128, 128}, {41, 110, 240},  {145, 34, 54},  {170, 16, 166},
                                          {81, 240, 90},  {106, 222, 202}, {210, 146, 16}, {235, 128, 128}};
    uint8_t rgb[3];
    video_to_rgb(corners[_i], rgb, 1);
    for (int i = 0; i < 3; i++)
        ck_assert_int_le(abs(rgb[i] - (_i >> (2 - i) & 1) * 255), 1);
}

static double distance(uint8_t level, double exact)
{
    return fabs(level - fmin(fmax(exact * 255, 0), 255));
}

START_TEST(conversion_is_bt601_rounded_and_clamped)
{
    double worst = 0;
    for (int i = 0; i < 1 << 24; i += 251) {
        uint8_t pixel[3] = {(uint8_t)(i >> 16), (uint8_t)(i >> 8), (uint8_t)i};
        double y = (pixel[0] - 16) / 219.0;
        double red = y + 1.402 * (pixel[1] - 128) / 224;
        double blue = y + 1.772 * (pixel[2] - 128) / 224;
        double green = (y - 0.299 * red - 0.114 * blue) / 0.587;
        video_to_rgb(pixel, pixel, 1);
        worst = fmax(fmax(worst, distance(pixel[0], red)), fmax(distance(pixel[1], green), distance(pixel[2], blue)));
    }
    ck_assert_double_lt(worst, 0.51);
}

START_TEST(png_holds_the_pixels_as_8_bit_rgb)
{
    enum { WIDTH = 33, HEIGHT = 7 };
    uint8_t rgb[WIDTH * HEIGHT * 3];
    for (size_t i = 0; i < sizeof rgb; i++)
        rgb[i] = (uint8_t)(i * i * 31 >> 3);
    uint8_t *bytes = NULL;
    size_t size = 0;
    ck_assert(video_encode_png(rgb, WIDTH, HEIGHT, 3, &bytes, &size));

    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t decoded[sizeof rgb];
    ck_assert(png_image_begin_read_from_memory(&image, bytes, size));
    ck_assert(image.width == WIDTH && image.height == HEIGHT && image.format == PNG_FORMAT_RGB);
    ck_assert(png_image_finish_read(&image, NULL, decoded, 0, NULL));
    ck_assert_mem_eq(decoded, rgb, sizeof rgb);
    free(bytes);
}

START_TEST(empty_picture_has_no_png)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    ck_assert(!video_encode_png((const uint8_t[3]){0}, 0, 1, 3, &bytes, &size));
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("video picture");
    TCase *tests = suite_case(suite, "picture");
    tcase_add_loop_test(tests, corners_of_the_colour_cube_are_the_manuals, 0, 8);
    tcase_add_test(tests, conversion_is_bt601_rounded_and_clamped);
    tcase_add_test(tests, png_holds_the_pixels_as_8_bit_rgb);
    tcase_add_test(tests, empty_picture_has_no_png);
    return suite;
}

/* Seeded random sprites, drawn by the library and by the reference. ARIES_SEED chooses other ones. */
#include "tests/fast/random.h"
#include "tests/sprite/reference.h"
#include "tests/sprite/studio.h"
#include "tests/support/engine.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, PIXELS = WIDTH * HEIGHT, TEXTURE_SIZE = 64, SPRITES = 32, ALL_MPES = 7 };
enum { KEY = 0x10808000, MOST_ERROR = 1 };

typedef struct {
    const char *equates;
    int mpes, slice_rows;
} setting;

static const setting usual = {"", ALL_MPES, 16};

static random_source randomness;
static uint32_t texels[TEXTURE_SIZE * TEXTURE_SIZE], backdrop[PIXELS];
static scene_image texture = {TEXTURE_SIZE, TEXTURE_SIZE, texels};
static scene_sprite sprites[SPRITES];
static uint32_t drawn[SPRITES][PIXELS];

static int32_t between(int32_t least, int32_t most)
{
    return least + (int32_t)random_between(&randomness, 0, (uint32_t)(most - least));
}

static bool one_in(int32_t chances)
{
    return between(1, chances) == 1;
}

/* Bands of the texture change between opaque and transparent at different rates, from every texel to seldom. */
static void make_images(int seed)
{
    const char *other = getenv("ARIES_SEED");
    randomness.state = (uint64_t)seed + (other ? 1000 * (uint64_t)strtoul(other, NULL, 10) : 0);
    bool transparent = false;
    for (int i = 0; i < COUNT(texels); i++) {
        transparent ^= one_in(1 << (i / TEXTURE_SIZE / 5 % 4 * 2));
        texels[i] = transparent ? KEY : (uint32_t)random_bits(&randomness);
    }
    for (int i = 0; i < PIXELS; i++)
        backdrop[i] = (uint32_t)random_bits(&randomness);
}

static int32_t ordinary_scale(void)
{
    int32_t size = one_in(3) ? WHOLE : (int32_t)random_scaled(&randomness, WHOLE / 12, 6 * WHOLE);
    return one_in(4) ? -size : size;
}

static int32_t place(int size)
{
    return between(-8 * WHOLE, (size + 8) * WHOLE) & (one_in(3) ? -WHOLE / 2 : -1);
}

static scene_sprite ordinary_sprite(int kind)
{
    scene_sprite sprite = {.kind = kind, .colour = KEY, .clip = {0, 0, WIDTH, HEIGHT}};
    sprite.source.width = between(1, TEXTURE_SIZE);
    sprite.source.height = between(1, TEXTURE_SIZE);
    sprite.source.x = between(0, TEXTURE_SIZE - sprite.source.width);
    sprite.source.y = between(0, TEXTURE_SIZE - sprite.source.height);
    if (one_in(4)) {
        sprite.clip.x = between(-8, WIDTH / 2);
        sprite.clip.y = between(-8, HEIGHT / 2);
        sprite.clip.width = between(0, WIDTH);
        sprite.clip.height = between(0, HEIGHT);
    }
    sprite.x = place(WIDTH);
    sprite.y = place(HEIGHT);
    sprite.angle = between(-2 * WHOLE, 2 * WHOLE) & (one_in(3) ? -WHOLE / 4 : -1);
    sprite.scale_x = ordinary_scale();
    sprite.scale_y = one_in(2) ? sprite.scale_x : ordinary_scale();
    int32_t brightest = one_in(2) ? WHOLE : 2 * WHOLE - 1;
    for (int i = 0; i < 3; i++)
        sprite.tint[i] = one_in(5) ? brightest : between(0, brightest);
    sprite.background_share = between(-WHOLE, WHOLE) & (one_in(2) ? -WHOLE / 4 : -1);
    sprite.sprite_share = one_in(4) ? WHOLE : between(-WHOLE, WHOLE) & (one_in(2) ? -WHOLE / 4 : -1);
    if (kind == SPRITE_LINE || kind == SPRITE_BOX) {
        sprite.colour = (uint32_t)random_bits(&randomness);
        sprite.scale_x = one_in(6) ? sprite.x : place(WIDTH) * (one_in(6) ? 100 : 1);
        sprite.scale_y = one_in(6) ? sprite.y : place(HEIGHT) * (one_in(6) ? -100 : 1);
    }
    return sprite;
}

static int32_t wild_number(void)
{
    static const int32_t edges[] = {0, 1, -1, 31, 33, INT32_MAX, INT32_MIN, 256 * WHOLE, -256 * WHOLE};
    int32_t size = (int32_t)random_scaled(&randomness, 0, INT32_MAX);
    return one_in(4) ? edges[between(0, COUNT(edges) - 1)] : one_in(2) ? size : -size;
}

/* Each sprite is blitted over its own copy of the backdrop. */
static void draw_each(setting chosen)
{
    aries_program *program = studio_assemble(chosen.equates);
    studio session = studio_open(engine_machine(), program);
    studio_store_image(&session, STUDIO_TEXTURE, &texture);
    STUDIO_CALL(&session, "init", chosen.mpes, chosen.slice_rows, STUDIO_MEMORY, SPRITES);
    for (uint32_t i = 0; i < SPRITES; i++) {
        uint32_t target = STUDIO_TARGETS + i * (uint32_t)sizeof backdrop;
        studio_store_image(&session, target, &(scene_image){WIDTH, HEIGHT, backdrop});
        STUDIO_CALL(&session, "set_target", i % 2, target, studio_flags(WIDTH, STUDIO_32_BITS), WIDTH, HEIGHT);
        studio_call made = studio_create(&session, &texture, &sprites[i]);
        STUDIO_CALL_ON(&session, "blit", made, i % 2);
    }
    studio_run(&session);
    for (uint32_t i = 0; i < SPRITES; i++)
        studio_load_image(&session, STUDIO_TARGETS + i * (uint32_t)sizeof backdrop,
                          &(scene_image){WIDTH, HEIGHT, drawn[i]});
    studio_close(&session);
    aries_program_free(program);
}

static int largest_difference(uint32_t one, uint32_t other)
{
    int largest = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int difference = abs((int)(one >> shift & 255) - (int)(other >> shift & 255));
        largest = difference > largest ? difference : largest;
    }
    return largest;
}

/* Returns how many pixels the sprite has. */
static int check_against_reference(int index)
{
    const scene_sprite *sprite = &sprites[index];
    bool copies = sprite->kind == SPRITE_PLAIN || sprite->kind == SPRITE_KEYED || sprite->kind >= SPRITE_LINE;
    uint32_t expected[PIXELS];
    memcpy(expected, backdrop, sizeof expected);
    int count = reference_draw(&(scene_image){WIDTH, HEIGHT, expected}, &texture, sprite);
    for (int i = 0; i < PIXELS; i++)
        if (largest_difference(drawn[index][i], expected[i]) > (copies ? 0 : MOST_ERROR))
            ck_abort_msg(
                "sprite %d of kind %d (%dx%d at %d, %d; angle %d; scale %d, %d): pixel %d, %d is %08x, not %08x", index,
                sprite->kind, sprite->source.width, sprite->source.height, sprite->x, sprite->y, sprite->angle,
                sprite->scale_x, sprite->scale_y, i % WIDTH, i / WIDTH, drawn[index][i], expected[i]);
    return count;
}

START_TEST(each_kind_agrees_with_the_reference)
{
    make_images(_i);
    for (int i = 0; i < SPRITES; i++)
        sprites[i] = ordinary_sprite(_i);
    draw_each(usual);
    int visible = 0;
    for (int i = 0; i < SPRITES; i++)
        visible += check_against_reference(i) > 0;
    ck_assert_int_gt(visible, SPRITES / 4);
}
END_TEST

START_TEST(wild_scales_and_places_draw_correctly_or_not_at_all)
{
    make_images(100 + _i);
    for (int i = 0; i < SPRITES; i++) {
        sprites[i] = ordinary_sprite(between(0, SPRITE_KINDS - 1));
        sprites[i].scale_x = wild_number();
        sprites[i].scale_y = one_in(2) ? sprites[i].scale_x : one_in(2) ? wild_number() : sprites[i].scale_y;
        sprites[i].x = one_in(6) ? wild_number() : sprites[i].x;
        sprites[i].y = one_in(6) ? wild_number() : sprites[i].y;
    }
    draw_each(usual);
    int visible = 0;
    for (int i = 0; i < SPRITES; i++)
        if (memcmp(drawn[i], backdrop, sizeof backdrop) != 0)
            visible += check_against_reference(i) > 0;
    ck_assert_int_gt(visible, 0);
}
END_TEST

START_TEST(scales_from_a_thousandth_to_256_are_drawn)
{
    make_images(200);
    for (int i = 0; i < SPRITES; i++) {
        int32_t scale = (i % 2 ? -WHOLE : WHOLE) / 1024 * (1 << i % 19);
        sprites[i] = ordinary_sprite(SPRITE_PLAIN);
        sprites[i].source = (scene_rectangle){0, 0, 16, 16};
        sprites[i].clip = (scene_rectangle){0, 0, WIDTH, HEIGHT};
        sprites[i].x = sprites[i].y = 20 * WHOLE + WHOLE / 2;
        sprites[i].scale_x = sprites[i].scale_y = scale;
    }
    draw_each(usual);
    for (int i = 0; i < SPRITES; i++)
        ck_assert_int_gt(check_against_reference(i), 0);
}
END_TEST

static const struct {
    setting setting;
    int kind; /* or SPRITE_KINDS for all */
} variants[] = {
    {{"", 1, 16}, SPRITE_KINDS},
    {{"", 6, 5}, SPRITE_KINDS},
    {{"", ALL_MPES, 1}, SPRITE_KINDS},
    {{"OVERLAPPED_DMA = 0", ALL_MPES, 16}, SPRITE_KINDS},
    {{"TUNED_RENDERERS = 0", ALL_MPES, 16}, SPRITE_KINDS},
    {{"KEYED_LOOP = 1", ALL_MPES, 16}, SPRITE_KEYED},
    {{"KEYED_LOOP = 2", ALL_MPES, 16}, SPRITE_KEYED},
    {{"KEYED_LOOP = 3", ALL_MPES, 16}, SPRITE_KEYED},
    {{"KEYED_LOOP = 4", ALL_MPES, 16}, SPRITE_KEYED},
    {{"TUNED_TRANSLUCENCY = 0", ALL_MPES, 16}, SPRITE_EVERYTHING},
};

START_TEST(cores_slices_and_variants_give_identical_pixels)
{
    static uint32_t first[SPRITES][PIXELS];
    int kind = variants[_i].kind;
    make_images(300 + _i);
    for (int i = 0; i < SPRITES; i++) {
        sprites[i] = ordinary_sprite(kind == SPRITE_KINDS ? i % SPRITE_KINDS : kind);
        if (kind == SPRITE_EVERYTHING)
            sprites[i].tint[i % 3] = WHOLE + WHOLE / 2; /* the untuned loop never folds */
    }
    draw_each(usual);
    memcpy(first, drawn, sizeof first);
    draw_each(variants[_i].setting);
    for (int i = 0; i < SPRITES; i++) {
        check_against_reference(i);
        ck_assert_msg(memcmp(first[i], drawn[i], sizeof backdrop) == 0, "sprite %d differs", i);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("renderers");
    TCase *tests = suite_case(suite, "renderers");
    tcase_add_loop_test(tests, each_kind_agrees_with_the_reference, 0, SPRITE_KINDS);
    tcase_add_loop_test(tests, wild_scales_and_places_draw_correctly_or_not_at_all, 0, 3);
    tcase_add_test(tests, scales_from_a_thousandth_to_256_are_drawn);
    tcase_add_loop_test(tests, cores_slices_and_variants_give_identical_pixels, 0, COUNT(variants));
    return suite;
}

#include "tests/sprite/figures.h"

#include "emu/machine/machine.h"
#include "tests/sprite/studio.h"

#include <stdio.h>

enum { KEY = 0x10808000, OPAQUE = 0x51f05b00, TEXTURE_WIDTH = 16, RENDERER_BYTES = 256 };

/* Every pattern that repeats after 4 or 6 pixels, each on two rows. A long span is a whole number of either longer. */
enum { PATTERNS = 16 + 64, ROWS = 2 * PATTERNS, SHORT_SPAN = 2, LONG_SPAN = 14 };

typedef struct {
    const char *name, *overlay, *equates;
    int kind;
    int32_t tint;
} renderer;

static const renderer renderers[] = {
    {"plain", "p", "", SPRITE_PLAIN, 0},
    {"tinted", "t", "", SPRITE_TINTED, WHOLE + 1},
    {"tinted_folded", "tf", "", SPRITE_TINTED, WHOLE},
    {"keyed", "k", "", SPRITE_KEYED, 0},
    {"keyed_tinted", "kt", "", SPRITE_KEYED_TINTED, WHOLE + 1},
    {"keyed_tinted_folded", "ktf", "", SPRITE_KEYED_TINTED, WHOLE},
    {"keyed_translucent", "ko", "", SPRITE_KEYED_TRANSLUCENT, 0},
    {"everything", "e", "", SPRITE_EVERYTHING, WHOLE + 1},
    {"everything_folded", "ef", "", SPRITE_EVERYTHING, WHOLE},
    {"bilinear", "b", "", SPRITE_BILINEAR, 0},
    {"bilinear_translucent", "bko", "", SPRITE_BILINEAR_TRANSLUCENT, 0},
};

static const renderer keyed_loops[] = {
    {"single", "k", "KEYED_LOOP = 1", SPRITE_KEYED, 0},
    {"predicting", "k", "KEYED_LOOP = 2", SPRITE_KEYED, 0},
    {"unrolled", "k", "KEYED_LOOP = 3", SPRITE_KEYED, 0},
    {"over_background", "k", "KEYED_LOOP = 4", SPRITE_KEYED, 0},
    {"tuned", "k", "", SPRITE_KEYED, 0},
};

static const renderer untuned = {"everything_untuned", "e", "TUNED_TRANSLUCENCY = 0", SPRITE_EVERYTHING, WHOLE + 1};

/* One call of a renderer: its cycles in all, and from its first packet in the keyed loop to its last. */
typedef struct {
    uint64_t cycles, in_loop;
} span_time;

typedef struct {
    uint32_t renderer, loop, loop_end;
    uint64_t entered, loop_entered;
    span_time spans[2 * ROWS];
    size_t count;
} span_watch;

static void watch_cycle(span_watch *watch, const mpe_core *core)
{
    uint32_t pc = core->execute.pc;
    if (core->execute.kind != STAGE_PACKET)
        return;
    if (pc - watch->renderer >= RENDERER_BYTES) {
        if (watch->entered)
            watch->spans[watch->count++].cycles = core->clock - watch->entered;
        watch->entered = watch->loop_entered = 0;
        return;
    }
    studio_require(watch->count < 2 * ROWS, "a row took more than one span");
    watch->entered = watch->entered ? watch->entered : core->clock;
    if (pc >= watch->loop && pc < watch->loop_end) {
        watch->loop_entered = watch->loop_entered ? watch->loop_entered : core->clock;
        watch->spans[watch->count].in_loop = core->clock - watch->loop_entered;
    }
}

/* MPE 0 draws the texture's left end once for each of the widths. */
static void time_spans(const aries_program *program, const renderer *subject, const scene_image *texture,
                       const int *widths, size_t count, span_watch *watch)
{
    aries_machine *machine = aries_create();
    studio_require(machine, "out of memory");
    aries_set_engine(machine, ARIES_ENGINE_STEP);
    studio session = studio_open(machine, program);
    studio_store_image(&session, STUDIO_TEXTURE, texture);
    STUDIO_CALL(&session, "init", 1, ROWS, STUDIO_MEMORY, 2);
    STUDIO_CALL(&session, "set_target", SPRITE_MAIN, STUDIO_TARGETS, studio_flags(TEXTURE_WIDTH, STUDIO_32_BITS),
                TEXTURE_WIDTH, ROWS);
    int border = subject->kind == SPRITE_BILINEAR || subject->kind == SPRITE_BILINEAR_TRANSLUCENT;
    for (size_t i = 0; i < count; i++) {
        scene_sprite sprite = {
            .kind = subject->kind,
            .source = {0, 0, widths[i] + border, texture->height + border},
            .clip = {0, 0, TEXTURE_WIDTH, ROWS},
            .x = widths[i] * WHOLE / 2,
            .y = texture->height * WHOLE / 2,
            .scale_x = WHOLE,
            .scale_y = WHOLE,
            .colour = KEY,
            .tint = {subject->tint},
        };
        studio_call made = studio_create(&session, texture, &sprite);
        STUDIO_CALL_ON(&session, "blit", made, SPRITE_MAIN);
    }
    *watch = (span_watch){.renderer = studio_symbol(program, "sprite%render_plain"),
                          .loop = studio_symbol(program, "sprite%keyed_loop"),
                          .loop_end = studio_symbol(program, "sprite%keyed_loop_end")};
    while (aries_run_frame(machine, chip_cycle(&machine->chip) + 1) <= ARIES_STOP_CYCLES)
        watch_cycle(watch, &machine->chip.cores[0]);
    studio_run(&session);
    studio_require(watch->count == count * (size_t)texture->height, "a row had no span");
    studio_close(&session);
}

static json_int_t bytes_of(const aries_program *program, const char *overlay)
{
    char name[64];
    (void)snprintf(name, sizeof name, "_spr_%s_size", overlay);
    return studio_symbol(program, name);
}

/* What the pixels that a long span has over a short one cost, for the worst pattern and for an opaque one. */
static json_t *measure_renderer(const renderer *subject)
{
    uint32_t texels[ROWS * TEXTURE_WIDTH];
    for (int i = 0; i < ROWS * TEXTURE_WIDTH; i++) {
        int pattern = i / TEXTURE_WIDTH / 2;
        int column = i % TEXTURE_WIDTH;
        texels[i] = (pattern < 16 ? pattern >> column % 4 : (pattern - 16) >> column % 6) & 1 ? KEY : OPAQUE;
    }
    aries_program *program = studio_assemble(subject->equates);
    span_watch watch;
    time_spans(program, subject, &(scene_image){TEXTURE_WIDTH, ROWS, texels}, (const int[]){SHORT_SPAN, LONG_SPAN}, 2,
               &watch);
    uint64_t worst = 0;
    for (size_t row = 0; row < ROWS; row++) {
        uint64_t cycles = watch.spans[ROWS + row].cycles - watch.spans[row].cycles;
        worst = cycles > worst ? cycles : worst;
    }
    double pixels = LONG_SPAN - SHORT_SPAN;
    json_t *figures =
        json_pack("{s:s, s:I, s:f, s:f}", "name", subject->name, "bytes", bytes_of(program, subject->overlay),
                  "cycles_per_pixel", (double)worst / pixels, "cycles_per_opaque_pixel",
                  (double)(watch.spans[ROWS].cycles - watch.spans[0].cycles) / pixels);
    aries_program_free(program);
    return figures;
}

static json_t *measure_run(const renderer *subject)
{
    uint32_t texels[TEXTURE_WIDTH] = {KEY, KEY, KEY, OPAQUE, OPAQUE, OPAQUE, OPAQUE, OPAQUE, KEY, KEY};
    aries_program *program = studio_assemble(subject->equates);
    span_watch watch;
    time_spans(program, subject, &(scene_image){TEXTURE_WIDTH, 1, texels}, (const int[]){10}, 1, &watch);
    aries_program_free(program);
    return json_integer((json_int_t)watch.spans[0].in_loop);
}

/* DMA fills their pixels, so they have no loop over them. */
static void add_shapes(json_t *list)
{
    static const char *const shapes[] = {"line", "box"};
    aries_program *program = studio_assemble("");
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++)
        json_array_append_new(list, json_pack("{s:s, s:I}", "name", shapes[i], "bytes", bytes_of(program, shapes[i])));
    aries_program_free(program);
}

json_t *figures_measure(void)
{
    json_t *list = json_array();
    json_t *shapes = json_array();
    json_t *variants = json_array();
    json_t *runs = json_object();
    for (size_t i = 0; i < sizeof renderers / sizeof *renderers; i++)
        json_array_append_new(list, measure_renderer(&renderers[i]));
    add_shapes(shapes);
    for (size_t i = 0; i < sizeof keyed_loops / sizeof *keyed_loops; i++) {
        json_object_set_new(runs, keyed_loops[i].name, measure_run(&keyed_loops[i]));
        if (*keyed_loops[i].equates)
            json_array_append_new(variants, measure_renderer(&keyed_loops[i]));
    }
    json_array_append_new(variants, measure_renderer(&untuned));
    return json_pack("{s:o, s:o, s:o, s:o}", "renderers", list, "shapes", shapes, "variants", variants, "keyed_run",
                     runs);
}

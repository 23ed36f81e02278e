/*
 * Runs the sprite library on a script of calls. It needs no test runner, so that the figures can use it too: anything
 * unexpected ends the process with a message.
 */
#ifndef TESTS_SPRITE_STUDIO_H
#define TESTS_SPRITE_STUDIO_H

#include "emu/aries.h"
#include "tests/sprite/scene.h"

enum { STUDIO_TEXTURE = 0x40000000, STUDIO_TARGETS = 0x40400000, STUDIO_MEMORY = 0x80200000 };
enum { STUDIO_32_BITS = 4, STUDIO_16_BITS = 8 };

typedef struct {
    aries_machine *machine;
    const aries_program *program;
    uint32_t calls;
} studio;

/* A call's place in the script, which stands for its result in a later call. */
typedef uint32_t studio_call;

/* `equates` is lines of source that go before the library. */
aries_program *studio_assemble(const char *equates);

/* Takes over `machine`. */
studio studio_open(aries_machine *machine, const aries_program *program);
void studio_close(studio *session);

#define STUDIO_CALL(session, name, ...) studio_add(session, "_sprite_" name, NULL, (const int64_t[8]){__VA_ARGS__})
#define STUDIO_CALL_ON(session, name, sprite, ...) \
    studio_add(session, "_sprite_" name, &(sprite), (const int64_t[8]){0, __VA_ARGS__})

studio_call studio_add(studio *session, const char *routine, const studio_call *first, const int64_t *arguments);

uint32_t studio_flags(int width, int pixel_type);
void studio_store_image(studio *session, uint32_t address, const scene_image *image);
void studio_load_image(const studio *session, uint32_t address, scene_image *image);

/* Adds the calls that make a sprite of the texture at STUDIO_TEXTURE. It is not yet in the list. */
studio_call studio_create(studio *session, const scene_image *texture, const scene_sprite *sprite);

/* Runs the script to its end. */
void studio_run(studio *session);

int32_t studio_result(const studio *session, studio_call call);
uint32_t studio_symbol(const aries_program *program, const char *name);

void studio_require(bool holds, const char *otherwise);

#endif

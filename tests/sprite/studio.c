#include "tests/sprite/studio.h"

#include "dma/bytes.h"
#include "emu/chip/memory_map.h"
#include "emu/machine/machine.h"

#include <stdio.h>
#include <stdlib.h>

/* As in driver.s. */
enum { SCRIPT = 0x80100000, ENTRY_BYTES = 64, AT_FIRST = 4, AT_ARGUMENTS = 16, AT_RESULT = 48 };

enum { MOST_FRAMES = 120, PIXEL_WRITE = 3 << 14 };

void studio_require(bool holds, const char *otherwise)
{
    if (holds)
        return;
    (void)fprintf(stderr, "%s\n", otherwise);
    abort();
}

aries_program *studio_assemble(const char *equates)
{
    char source[256];
    int size = snprintf(source, sizeof source, "%s\n.include \"tests/sprite/driver.s\"\n", equates);
    aries_error error;
    aries_program *program = aries_program_parse("studio", (const uint8_t *)source, (size_t)size, &error);
    studio_require(program, error.message);
    studio_require(!*aries_program_warnings(program), aries_program_warnings(program));
    return program;
}

static void refuse_text(void *context, aries_stream stream, const char *bytes, size_t size)
{
    (void)context;
    (void)stream;
    (void)fwrite(bytes, 1, size, stderr);
    studio_require(false, " (the library should cause no notice)");
}

studio studio_open(aries_machine *machine, const aries_program *program)
{
    aries_error error;
    aries_set_writer(machine, refuse_text, NULL);
    studio_require(aries_load(machine, program, &error), error.message);
    return (studio){.machine = machine, .program = program};
}

void studio_close(studio *session)
{
    aries_destroy(session->machine);
}

static uint8_t *memory_at(const studio *session, uint32_t address, int words)
{
    uint8_t *bytes = memory_external(&session->machine->chip, address, 4 * (uint32_t)words);
    studio_require(bytes, "the test has run out of guest memory");
    return bytes;
}

uint32_t studio_symbol(const aries_program *program, const char *name)
{
    uint32_t value = 0;
    studio_require(aries_program_symbol(program, name, &value), name);
    return value;
}

studio_call studio_add(studio *session, const char *routine, const studio_call *first, const int64_t *arguments)
{
    uint32_t address = SCRIPT + session->calls * ENTRY_BYTES;
    uint8_t *entry = memory_at(session, address, ENTRY_BYTES / 4);
    bytes_set32(entry, studio_symbol(session->program, routine));
    bytes_set32(entry + AT_FIRST, (uint32_t)arguments[0]);
    bytes_set32(entry + AT_ARGUMENTS, first ? SCRIPT + *first * ENTRY_BYTES + AT_RESULT : address + AT_FIRST);
    for (size_t i = 1; i < 8; i++)
        bytes_set32(entry + AT_ARGUMENTS + 4 * i, (uint32_t)arguments[i]);
    return session->calls++;
}

uint32_t studio_flags(int width, int pixel_type)
{
    return (uint32_t)(width / 8 << 16 | PIXEL_WRITE | pixel_type << 4);
}

void studio_store_image(studio *session, uint32_t address, const scene_image *image)
{
    uint8_t *bytes = memory_at(session, address, image->width * image->height);
    for (int i = 0; i < image->width * image->height; i++)
        bytes_set32(bytes + 4 * i, image->pixels[i]);
}

void studio_load_image(const studio *session, uint32_t address, scene_image *image)
{
    const uint8_t *bytes = memory_at(session, address, image->width * image->height);
    for (int i = 0; i < image->width * image->height; i++)
        image->pixels[i] = bytes_get32(bytes + 4 * i);
}

studio_call studio_create(studio *session, const scene_image *texture, const scene_sprite *sprite)
{
    const scene_rectangle *source = &sprite->source;
    const scene_rectangle *clip = &sprite->clip;
    studio_call made = STUDIO_CALL(session, "create", STUDIO_TEXTURE, studio_flags(texture->width, STUDIO_32_BITS),
                                   texture->width, texture->height);
    STUDIO_CALL_ON(session, "set_source", made, source->x, source->y, source->width, source->height);
    STUDIO_CALL_ON(session, "set_clip", made, clip->x, clip->y, clip->x + clip->width, clip->y + clip->height);
    STUDIO_CALL_ON(session, "set_style", made, sprite->kind, sprite->colour, sprite->tint[0], sprite->tint[1],
                   sprite->tint[2], sprite->background_share, sprite->sprite_share);
    if (sprite->kind == SPRITE_LINE || sprite->kind == SPRITE_BOX)
        STUDIO_CALL_ON(session, "set_ends", made, sprite->x, sprite->y, sprite->scale_x, sprite->scale_y);
    else
        STUDIO_CALL_ON(session, "modify", made, sprite->x, sprite->y, sprite->angle, sprite->scale_x, sprite->scale_y);
    return made;
}

void studio_run(studio *session)
{
    aries_stop stop = ARIES_STOP_FRAME;
    for (int frame = 0; frame < MOST_FRAMES && stop == ARIES_STOP_FRAME; frame++)
        stop = aries_run_frame(session->machine, ARIES_NO_LIMIT);
    studio_require(stop != ARIES_STOP_FAULT, aries_fault_message(session->machine));
    studio_require(stop == ARIES_STOP_EXIT, "the script did not finish");
    studio_require(aries_exit_code(session->machine) == 0, "a call changed a register that it should keep");
}

int32_t studio_result(const studio *session, studio_call call)
{
    uint8_t bytes[4] = {0};
    aries_peek(session->machine, 3, SCRIPT + call * ENTRY_BYTES + AT_RESULT, bytes, sizeof bytes);
    return (int32_t)bytes_get32(bytes);
}

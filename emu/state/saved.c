/* The state's hash, and writing a saved state. */
#include "emu/state/saved.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

static void put_number(uint8_t *bytes, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static void hash_field(state_walk *walk, const state_field *field)
{
    uint64_t *hash = walk->context;
    if (saved_is_plain_bytes(field)) {
        *hash = XXH3_64bits_withSeed(field->items, field->count, *hash);
        return;
    }
    for (size_t i = 0; i < field->count; i++) {
        uint8_t bytes[SAVED_NUMBER_BYTES];
        put_number(bytes, sizeof bytes, state_item(field, i));
        *hash = XXH3_64bits_withSeed(bytes, sizeof bytes, *hash);
    }
}

uint64_t aries_state_hash(const aries_machine *machine)
{
    uint64_t hash = 0;
    state_walk walk = state_walk_over(machine, hash_field, &hash);
    state_visit(&walk);
    return hash;
}

void saved_write_field(field_stream *stream, const state_field *field)
{
    size_t size = saved_item_size(field);
    if (stream->bytes && saved_is_plain_bytes(field))
        memcpy(stream->bytes + stream->at, field->items, field->count);
    else if (stream->bytes)
        for (size_t i = 0; i < field->count; i++)
            put_number(stream->bytes + stream->at + i * size, size, state_item(field, i));
    stream->at += field->count * size;
}

static void write_field(state_walk *walk, const state_field *field)
{
    saved_write_field(walk->context, field);
}

static void visit_text(state_walk *walk, const char *text, size_t length)
{
    FIELDS({"text", (char *)text, length, 1, 0, UINT8_MAX, true, false});
}

static void visit_with_name(state_walk *naming, const state_field *field)
{
    state_walk *walk = naming->context;
    visit_text(walk, field->name, strlen(field->name) + 1);
    walk->visit(walk, field);
}

static void visit_contents(state_walk *walk, const state_section *section)
{
    state_walk naming = {.visit = visit_with_name, .context = walk, .options = walk->options};
    walk->mpe = section->mpe;
    section->visit(section->visit == state_visit_timing ? &naming : walk);
}

static void visit_heading(state_walk *walk, const char *tag, uint64_t size)
{
    visit_text(walk, tag, STATE_TAG_BYTES);
    FIELDS(ANY(size));
}

void saved_visit(const aries_machine *machine, void (*visit)(state_walk *, const state_field *), void *context)
{
    state_walk walk = state_walk_over(machine, visit, context);
    for (const state_section *section = state_sections; section < state_sections + STATE_SECTIONS; section++) {
        field_stream counted = {0};
        state_walk counting = state_walk_over(machine, write_field, &counted);
        visit_contents(&counting, section);
        visit_heading(&walk, section->tag, counted.at);
        visit_contents(&walk, section);
    }
    /* The message is no field, since its words depend on the program's symbols, and the state's hash must not. */
    if (machine->host.faulted) {
        const char *message = machine->host.fault.message;
        visit_heading(&walk, SAVED_FAULT_TAG, strlen(message));
        visit_text(&walk, message, strlen(message));
    }
}

uint64_t saved_checksum(const uint8_t *file, size_t size)
{
    return XXH3_64bits_withSeed(file + SAVED_HEADER_BYTES, size - SAVED_HEADER_BYTES,
                                XXH3_64bits(file, SAVED_AT_CHECKSUM));
}

void saved_write_header(const aries_program *program, uint8_t *file, size_t size)
{
    const char *slash = strrchr(program->name, '/');
    memset(file, 0, SAVED_HEADER_BYTES);
    memcpy(file, SAVED_MAGIC, sizeof SAVED_MAGIC - 1);
    put_number(file + SAVED_AT_VERSION, SAVED_NUMBER_BYTES, STATE_VERSION);
    put_number(file + SAVED_AT_PROGRAM, SAVED_NUMBER_BYTES, program->identity);
    (void)snprintf((char *)file + SAVED_AT_NAME, SAVED_NAME_BYTES, "%s", slash ? slash + 1 : program->name);
    put_number(file + SAVED_AT_CHECKSUM, SAVED_NUMBER_BYTES, saved_checksum(file, size));
}

bool aries_save_state(const aries_machine *machine, uint8_t **bytes, size_t *size, aries_error *error)
{
    if (!machine->host.program)
        return fail_with(error, "no program is loaded");
    field_stream stream = {0};
    saved_visit(machine, write_field, &stream);
    size_t room = ZSTD_compressBound(stream.at);
    stream = (field_stream){.bytes = malloc(stream.at)};
    uint8_t *file = malloc(SAVED_HEADER_BYTES + room);
    size_t packed = 0;
    if (stream.bytes && file) {
        saved_visit(machine, write_field, &stream);
        packed = ZSTD_compress(file + SAVED_HEADER_BYTES, room, stream.bytes, stream.at, SAVED_COMPRESSION_LEVEL);
    }
    free(stream.bytes);
    if (!packed || ZSTD_isError(packed)) {
        free(file);
        return fail_with(error, "out of memory for the state");
    }
    *size = SAVED_HEADER_BYTES + packed;
    saved_write_header(machine->host.program, file, *size);
    uint8_t *fitted = realloc(file, *size);
    *bytes = fitted ? fitted : file;
    return true;
}

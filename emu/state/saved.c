/*
 * The state's hash, and saved states. A file is a header and then zstd frames, usually one:
 *
 *   8 bytes    "ARIESTAT"
 *   8          the format's version
 *   8          which program it is of
 *   64         that program's name, for messages
 *   8          XXH3 of all the other bytes of the file
 *   ...        the fields, in order: 8 bytes for a number, and an array's items at their own size
 *   ...        if the run had stopped at a fault, "FAULT" and the message
 *
 * Numbers are little-endian.
 */
#include "emu/state/saved.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

enum { NUMBER_BYTES = 8, NAME_BYTES = 64, MOST_FIELD_BYTES = 32 << 20, LOADS_BEFORE_KEEPING_ROOM = 3 };
enum {
    AT_VERSION = 8,
    AT_PROGRAM = 16,
    AT_NAME = 24,
    AT_CHECKSUM = AT_NAME + NAME_BYTES,
    HEADER_BYTES = SAVED_HEADER_BYTES
};

static const char magic[AT_VERSION] = {'A', 'R', 'I', 'E', 'S', 'T', 'A', 'T'};
static const char fault_mark[] = {'F', 'A', 'U', 'L', 'T'};

static void put_number(uint8_t *bytes, size_t size, uint64_t value)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

static uint64_t get_number(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static size_t stored_item_size(const state_field *field)
{
    return field->is_array ? field->item_size : NUMBER_BYTES;
}

static void hash_field(state_walk *walk, const state_field *field)
{
    uint64_t *hash = walk->context;
    if (saved_is_plain_bytes(field)) {
        *hash = XXH3_64bits_withSeed(field->items, field->count, *hash);
        return;
    }
    for (size_t i = 0; i < field->count; i++) {
        uint8_t bytes[NUMBER_BYTES];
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
    size_t size = stored_item_size(field);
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

/* It is no field, since its words depend on the program's symbols, and the state's hash must not. */
void saved_write_fault(field_stream *stream, const aries_machine *machine)
{
    if (!machine->host.faulted)
        return;
    size_t length = strlen(machine->host.fault.message);
    memcpy(stream->bytes + stream->at, fault_mark, sizeof fault_mark);
    memcpy(stream->bytes + stream->at + sizeof fault_mark, machine->host.fault.message, length);
    stream->at += sizeof fault_mark + length;
}

static uint64_t checksum_of(const uint8_t *file, size_t size)
{
    return XXH3_64bits_withSeed(file + HEADER_BYTES, size - HEADER_BYTES, XXH3_64bits(file, AT_CHECKSUM));
}

void saved_write_header(const aries_program *program, uint8_t *file, size_t size)
{
    const char *slash = strrchr(program->name, '/');
    memset(file, 0, HEADER_BYTES);
    memcpy(file, magic, sizeof magic);
    put_number(file + AT_VERSION, NUMBER_BYTES, STATE_VERSION);
    put_number(file + AT_PROGRAM, NUMBER_BYTES, program->identity);
    (void)snprintf((char *)file + AT_NAME, NAME_BYTES, "%s", slash ? slash + 1 : program->name);
    put_number(file + AT_CHECKSUM, NUMBER_BYTES, checksum_of(file, size));
}

bool aries_save_state(const aries_machine *machine, uint8_t **bytes, size_t *size, aries_error *error)
{
    if (!machine->host.program)
        return fail_with(error, "no program is loaded");
    field_stream stream = {0};
    state_walk walk = state_walk_over(machine, write_field, &stream);
    state_visit(&walk);
    size_t most = stream.at + sizeof fault_mark + sizeof machine->host.fault.message;
    size_t room = ZSTD_compressBound(most);
    stream = (field_stream){.bytes = malloc(most)};
    uint8_t *file = malloc(HEADER_BYTES + room);
    size_t packed = 0;
    if (stream.bytes && file) {
        state_visit(&walk);
        saved_write_fault(&stream, machine);
        packed = ZSTD_compress(file + HEADER_BYTES, room, stream.bytes, stream.at, SAVED_COMPRESSION_LEVEL);
    }
    free(stream.bytes);
    if (!packed || ZSTD_isError(packed)) {
        free(file);
        return fail_with(error, "out of memory for the state");
    }
    *size = HEADER_BYTES + packed;
    saved_write_header(machine->host.program, file, *size);
    uint8_t *fitted = realloc(file, *size);
    *bytes = fitted ? fitted : file;
    return true;
}

static void set_item(const state_field *field, size_t index, uint64_t value)
{
    switch (field->item_size) {
    case 1: ((uint8_t *)field->items)[index] = (uint8_t)value; break;
    case 2: ((uint16_t *)field->items)[index] = (uint16_t)value; break;
    case 4: ((uint32_t *)field->items)[index] = (uint32_t)value; break;
    default: ((uint64_t *)field->items)[index] = value;
    }
}

static void read_field(state_walk *walk, const state_field *field)
{
    field_stream *stream = walk->context;
    size_t size = stored_item_size(field);
    bool is_there = field->count * size <= stream->size - stream->at;
    const uint8_t *bytes = stream->bytes + stream->at;
    state_require(walk, is_there, "its fields end too soon");
    stream->at += is_there ? field->count * size : 0;
    if (saved_is_plain_bytes(field)) {
        memcpy(field->items, bytes, is_there ? field->count : 0);
        return;
    }
    for (size_t i = 0; i < field->count; i++) {
        uint64_t value = is_there ? get_number(bytes + i * size, size) : field->least;
        if ((value < field->least || value > field->most) && !(field->may_be_never && value == DMA_NEVER)) {
            if (!walk->flaw)
                fail_with(&stream->flaw, "%s cannot be %" PRIu64, field->name, value);
            state_require(walk, false, stream->flaw.message);
            value = field->least;
        }
        set_item(field, i, value);
    }
}

uint64_t aries_program_identity(const aries_program *program)
{
    return program->identity;
}

bool aries_state_identity(const uint8_t *bytes, size_t size, uint64_t *identity)
{
    if (size < HEADER_BYTES || memcmp(bytes, magic, sizeof magic) != 0)
        return false;
    *identity = get_number(bytes + AT_PROGRAM, NUMBER_BYTES);
    return true;
}

static bool check_header(const aries_program *program, const uint8_t *file, size_t size, aries_error *error)
{
    if (size < sizeof magic || memcmp(file, magic, sizeof magic) != 0)
        return fail_with(error, "not a saved state");
    if (size < HEADER_BYTES || get_number(file + AT_CHECKSUM, NUMBER_BYTES) != checksum_of(file, size))
        return fail_with(error, "damaged or cut short: its checksum is wrong");
    uint64_t version = get_number(file + AT_VERSION, NUMBER_BYTES);
    if (version == 0 || version > STATE_VERSION)
        return fail_with(error, "saved in format %" PRIu64 " by a newer Aries; this one reads up to format %d", version,
                         STATE_VERSION);
    if (get_number(file + AT_PROGRAM, NUMBER_BYTES) != program->identity)
        return fail_with(error, "a state of another program, or of another build of it: %.*s, not this %s", NAME_BYTES,
                         (const char *)file + AT_NAME, program->name);
    return true;
}

/* All that a state holds, kept apart from the machine until it is known to be sound. */
typedef struct loaded_state {
    aries_chip chip;
    bios_state bios;
    bios_layout layout;
    chip_options options;
    aries_error fault; /* empty if there was none */
    uint8_t unpacked[MOST_FIELD_BYTES];
} loaded_state;

static void read_fault(field_stream *stream, aries_error *fault)
{
    if (stream->size - stream->at <= sizeof fault_mark ||
        memcmp(stream->bytes + stream->at, fault_mark, sizeof fault_mark) != 0)
        return;
    stream->at += sizeof fault_mark;
    for (size_t i = 0; i < sizeof fault->message - 1 && stream->at < stream->size; i++) {
        uint8_t byte = stream->bytes[stream->at++];
        fault->message[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
}

static bool read_fields(const uint8_t *file, size_t size, loaded_state *state, aries_error *error)
{
    field_stream stream = {.bytes = state->unpacked};
    state_walk walk = {
        .visit = read_field,
        .context = &stream,
        .is_loading = true,
        .version = (unsigned)get_number(file + AT_VERSION, NUMBER_BYTES),
        .chip = &state->chip,
        .bios = &state->bios,
        .layout = &state->layout,
        .options = &state->options,
    };
    size_t unpacked = ZSTD_decompress(stream.bytes, MOST_FIELD_BYTES, file + HEADER_BYTES, size - HEADER_BYTES);
    if (ZSTD_isError(unpacked)) {
        state_require(&walk, false, "it does not unpack to a state's size");
    } else {
        stream.size = unpacked;
        state_visit(&walk);
        read_fault(&stream, &state->fault);
    }
    state_require(&walk, stream.at == stream.size, "it has bytes after its last field");
    return !walk.flaw || fail_with(error, "damaged: %s", walk.flaw);
}

static loaded_state *take_room_to_load(aries_machine *machine)
{
    loaded_state *state = machine->room_to_load;
    return state ? memset(state, 0, offsetof(loaded_state, unpacked)) : calloc(1, sizeof *state);
}

/* Fresh memory costs more than the load does, so a machine that goes back again and again keeps it. */
static void leave_room_to_load(aries_machine *machine, loaded_state *state)
{
    if (++machine->loaded_states >= LOADS_BEFORE_KEEPING_ROOM)
        machine->room_to_load = state;
    if (state != machine->room_to_load)
        free(state);
}

bool aries_load_state(aries_machine *machine, const uint8_t *bytes, size_t size, aries_error *error)
{
    if (!machine->host.program)
        return fail_with(error, "no program is loaded");
    if (!check_header(machine->host.program, bytes, size, error))
        return false;
    loaded_state *state = take_room_to_load(machine);
    if (!state)
        return fail_with(error, "out of memory for the state");
    state->layout = machine->host.layout;
    state->options = chip_default_options();
    bool is_sound = read_fields(bytes, size, state, error) &&
                    (!state->chip.has_traps || bios_find_firmware(&machine->host, error)) &&
                    file_service_resume(&state->bios.files, &machine->host.files, error);
    if (is_sound) {
        machine->chip = state->chip;
        machine->bios = state->bios;
        machine->host.layout = state->layout;
        machine->host.started_as = state->options;
        machine_forget_run(machine);
        machine->host.fault = state->fault;
        machine->host.faulted = state->fault.message[0];
    }
    leave_room_to_load(machine, state);
    return is_sound;
}

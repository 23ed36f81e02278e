/* Reading a saved state of any version. */
#include "emu/state/saved.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zstd.h>

enum { MOST_FIELD_BYTES = 32 << 20, LOADS_BEFORE_KEEPING_ROOM = 3 };

static const char version_1_fault_mark[] = "FAULT";
static const char version_1_timing[] =
    "dma_request main_start main_done main_queue main_chain_end main_row_miss main_bank_miss main_turnaround "
    "refresh_period refresh pixel_tile_order pixel_z dma_ram_stall dma_fetch_stall cache_restart cache_victim "
    "icache_way_order other_command other_local other_refresh_period rom_byte main_gateways main_reset_priority "
    "video_burst_longs video_urgent_level video_splits comm_reply mpe_start late_write_wins clock_crossing "
    "bios_service ";

static uint64_t get_number(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

static void read_field(state_walk *walk, const state_field *field)
{
    field_stream *stream = walk->context;
    size_t size = saved_item_size(field);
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
        state_set_item(field, i, value);
    }
}

uint64_t aries_program_identity(const aries_program *program)
{
    return program->identity;
}

bool aries_state_identity(const uint8_t *bytes, size_t size, uint64_t *identity)
{
    if (size < SAVED_HEADER_BYTES || memcmp(bytes, SAVED_MAGIC, SAVED_AT_VERSION) != 0)
        return false;
    *identity = get_number(bytes + SAVED_AT_PROGRAM, SAVED_NUMBER_BYTES);
    return true;
}

static bool check_header(const aries_program *program, const uint8_t *file, size_t size, aries_error *error)
{
    if (size < SAVED_AT_VERSION || memcmp(file, SAVED_MAGIC, SAVED_AT_VERSION) != 0)
        return fail_with(error, "not a saved state");
    if (size < SAVED_HEADER_BYTES ||
        get_number(file + SAVED_AT_CHECKSUM, SAVED_NUMBER_BYTES) != saved_checksum(file, size))
        return fail_with(error, "damaged or cut short: its checksum is wrong");
    uint64_t version = get_number(file + SAVED_AT_VERSION, SAVED_NUMBER_BYTES);
    if (version == 0 || version > STATE_VERSION)
        return fail_with(error, "saved in format %" PRIu64 " by a newer Aries; this one reads up to format %d", version,
                         STATE_VERSION);
    if (get_number(file + SAVED_AT_PROGRAM, SAVED_NUMBER_BYTES) != program->identity)
        return fail_with(error, "a state of another program, or of another build of it: %.*s, not this %s",
                         SAVED_NAME_BYTES, (const char *)file + SAVED_AT_NAME, program->name);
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

static void read_message(field_stream *stream, aries_error *text, size_t length)
{
    for (size_t i = 0; i < sizeof text->message - 1 && i < length; i++) {
        uint8_t byte = stream->bytes[stream->at++];
        text->message[i] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
    }
}

static void refuse(state_walk *walk, const char *before, const char *name, const char *after)
{
    field_stream *stream = walk->context;
    if (!walk->flaw)
        fail_with(&stream->flaw, "%s%.64s%s", before, name, after);
    state_require(walk, false, stream->flaw.message);
}

static void read_parameter(state_walk *walk, const char *name, size_t length)
{
    const aries_timing_parameter *parameter;
    for (size_t i = 0; (parameter = aries_timing_parameter_at(i)); i++)
        if (strlen(parameter->name) == length && memcmp(parameter->name, name, length) == 0) {
            FIELDS(TIMING_PARAMETER(parameter, i));
            return;
        }
    refuse(walk, "there is no timing parameter called ", name, "");
}

static void read_timing(state_walk *walk)
{
    field_stream *stream = walk->context;
    for (const char *name = version_1_timing; walk->version == 1 && *name; name = strchr(name, ' ') + 1)
        read_parameter(walk, name, strcspn(name, " "));
    while (walk->version >= 2 && stream->at < stream->size && !walk->flaw) {
        aries_error name = {0};
        read_message(stream, &name, strnlen((const char *)stream->bytes + stream->at, stream->size - stream->at));
        stream->at += stream->at < stream->size;
        read_parameter(walk, name.message, strlen(name.message));
    }
}

/* Narrows the stream to a section, among `size` bytes of them. */
static bool find_section(state_walk *walk, size_t size, const char *tag)
{
    field_stream *stream = walk->context;
    bool is_found = false;
    for (size_t at = 0; at < size;) {
        const uint8_t *heading = stream->bytes + at;
        at += STATE_TAG_BYTES + SAVED_NUMBER_BYTES;
        uint64_t length = at <= size ? get_number(heading + STATE_TAG_BYTES, SAVED_NUMBER_BYTES) : 0;
        if (at > size || length > size - at) {
            state_require(walk, false, "a section runs past its end");
            return false;
        }
        if (memcmp(heading, tag, STATE_TAG_BYTES) == 0) {
            if (is_found)
                refuse(walk, "it has section '", tag, "' twice");
            is_found = true;
            stream->at = at;
            stream->size = at + length;
        }
        at += length;
    }
    return is_found;
}

static void read_sections(state_walk *walk, size_t size, aries_error *fault)
{
    field_stream *stream = walk->context;
    bool has_tags = walk->version >= 2;
    stream->size = size;
    for (const state_section *section = state_sections; section < state_sections + STATE_SECTIONS; section++) {
        if (has_tags && !find_section(walk, size, section->tag))
            refuse(walk, "it has no section '", section->tag, "'");
        if (walk->flaw)
            return;
        walk->mpe = section->mpe;
        (section->visit == state_visit_timing ? read_timing : section->visit)(walk);
        if (has_tags && stream->at != stream->size)
            refuse(walk, "section '", section->tag, "' has bytes after its last field");
    }
    const size_t mark = strlen(version_1_fault_mark);
    if (!has_tags && size - stream->at > mark && memcmp(stream->bytes + stream->at, version_1_fault_mark, mark) == 0)
        stream->at += mark;
    else if (!has_tags || !find_section(walk, size, SAVED_FAULT_TAG))
        return;
    read_message(stream, fault, stream->size - stream->at);
}

static bool read_fields(const uint8_t *file, size_t size, loaded_state *state, aries_error *error)
{
    field_stream stream = {.bytes = state->unpacked};
    state_walk walk = {
        .visit = read_field,
        .context = &stream,
        .is_loading = true,
        .version = (unsigned)get_number(file + SAVED_AT_VERSION, SAVED_NUMBER_BYTES),
        .chip = &state->chip,
        .bios = &state->bios,
        .layout = &state->layout,
        .options = &state->options,
    };
    size_t unpacked =
        ZSTD_decompress(stream.bytes, MOST_FIELD_BYTES, file + SAVED_HEADER_BYTES, size - SAVED_HEADER_BYTES);
    if (ZSTD_isError(unpacked))
        return fail_with(error, "damaged: it does not unpack to a state's size");
    read_sections(&walk, unpacked, &state->fault);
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

/*
 * Saved states and flash images, with their checksums made right. The first byte chooses between the bytes of a file,
 * and changes to the fields of a real state. Most of those are in their field's range, so that the chip has to run
 * them.
 */
#include "emu/state/saved.h"
#include "tests/fast/random_program.h"
#include "tests/fuzz/targets.h"
#include "tests/state/state_file.h"

#include <stdlib.h>
#include <zstd.h>

enum { MOST_FIELDS = 8192, MOST_CHANGES = 24, NUMBER_BYTES = 8, QUICKEST_LEVEL = -50, CYCLES = 4000 };
enum { ORBIT_CYCLES = 2000000, RANDOM_CYCLES = 20000, RANDOM_SEED = 3, FLASH_HEADER_BYTES = 16 };

typedef struct {
    size_t at, count, item_size;
    uint64_t least, most;
} field_place;

/* A real state, unpacked. */
typedef struct {
    random_program made;
    uint8_t header[STATE_FILE_HEADER_BYTES];
    uint8_t *fields, *file;
    size_t size, count;
    field_place places[MOST_FIELDS];
} base_state;

static void note_place(state_walk *walk, const state_field *field)
{
    base_state *base = walk->context;
    size_t item_size = field->is_array ? field->item_size : NUMBER_BYTES;
    ck_assert_uint_lt(base->count, MOST_FIELDS);
    if (field->count)
        base->places[base->count++] = (field_place){base->size, field->count, item_size, field->least, field->most};
    base->size += field->count * item_size;
}

/* The game, with the BIOS; or a bare program with every bus busy. */
static base_state *base_of(bool is_game)
{
    static base_state bases[2];
    base_state *base = &bases[is_game];
    if (base->fields)
        return base;
    aries_error error;
    aries_machine *machine = aries_create();
    if (is_game) {
        base->made.program = aries_program_open("builtin:orbit", &error);
        ck_assert(aries_load(machine, base->made.program, &error));
    } else {
        base->made = random_program_make(RANDOM_SEED, FEATURE_ALL & ~FEATURE_ENDING);
        random_program_load(&base->made, machine);
    }
    ck_assert_int_eq(aries_run_cycles(machine, is_game ? ORBIT_CYCLES : RANDOM_CYCLES), ARIES_STOP_CYCLES);
    saved_visit(machine, note_place, base);
    uint8_t *file = NULL;
    size_t size = 0;
    base->fields = malloc(base->size);
    base->file = malloc(STATE_FILE_HEADER_BYTES + ZSTD_compressBound(base->size));
    ck_assert(base->fields && base->file && aries_save_state(machine, &file, &size, &error));
    memcpy(base->header, file, STATE_FILE_HEADER_BYTES);
    ck_assert_uint_eq(
        ZSTD_decompress(base->fields, base->size, file + STATE_FILE_HEADER_BYTES, size - STATE_FILE_HEADER_BYTES),
        base->size);
    free(file);
    aries_destroy(machine);
    return base;
}

static uint64_t changed(fuzz_choices *input, const field_place *place, uint64_t old)
{
    uint32_t kind = fuzz_take(input, 1);
    uint64_t random = fuzz_take(input, 4);
    const uint64_t values[] = {
        place->least + random % 4, place->most - random % 4,
        old + random % 8,          old - random % 8,
        old ^ 1U << random % 32,   old ^ UINT64_C(1) << random % 64,
        old + random % 100000,     place->least + random % ((place->most - place->least) | 1),
    };
    uint64_t value = values[kind % COUNT(values)];
    bool may_leave_range = kind >= 248;
    return may_leave_range ? value : value < place->least ? place->least : value > place->most ? place->most : value;
}

/* Leaves the file in base->file, and the fields as they were. */
static size_t pack_changed(base_state *base, fuzz_choices *input)
{
    struct {
        uint8_t *item, bytes[NUMBER_BYTES];
        size_t size;
    } olds[MOST_CHANGES];
    size_t count = 0;
    for (size_t most = 1 + fuzz_take(input, 1) % MOST_CHANGES; count < most && input->left; count++) {
        const field_place *place = &base->places[fuzz_take(input, 2) % base->count];
        uint8_t *item = base->fields + place->at + fuzz_take(input, 2) % place->count * place->item_size;
        uint64_t value = 0;
        for (size_t i = 0; i < place->item_size; i++)
            value |= (uint64_t)(olds[count].bytes[i] = item[i]) << 8 * i;
        olds[count].item = item;
        olds[count].size = place->item_size;
        value = changed(input, place, value);
        for (size_t i = 0; i < place->item_size; i++)
            item[i] = (uint8_t)(value >> 8 * i);
    }
    size_t size = ZSTD_compress(base->file + STATE_FILE_HEADER_BYTES, ZSTD_compressBound(base->size), base->fields,
                                base->size, QUICKEST_LEVEL);
    while (count-- > 0)
        memcpy(olds[count].item, olds[count].bytes, olds[count].size);
    return STATE_FILE_HEADER_BYTES + size;
}

static bool load_state(aries_machine *machine, base_state *base, size_t size)
{
    aries_error error;
    memcpy(base->file, base->header, STATE_FILE_HEADER_BYTES);
    state_file_seal(base->file, size);
    return aries_load_state(machine, base->file, size, &error) || message_error(&error);
}

/* The input goes over the header or the settings, and may cut the file short. */
static bool load_flash(aries_machine *machine, fuzz_choices *input)
{
    static uint8_t file[ARIES_FLASH_BYTES];
    size_t size = 0;
    const uint8_t *blank = aries_get_flash(machine, &size);
    memcpy(file, blank, size);
    uint32_t kind = fuzz_take(input, 1);
    size = kind % 4 == 0 ? sizeof(XXH64_canonical_t) + fuzz_take(input, 1) : size;
    memcpy(file + (kind % 4 == 1 ? kind / 4 : FLASH_HEADER_BYTES), input->bytes, dma_earlier(input->left, 1024));
    XXH64_canonical_t checksum;
    XXH64_canonicalFromHash(&checksum, XXH3_64bits(file, size - sizeof checksum));
    memcpy(file + size - sizeof checksum, &checksum, sizeof checksum);
    aries_error error;
    return aries_set_flash(machine, file, size, &error) || message_error(&error);
}

static bool load_input(aries_machine *machine, base_state *base, uint32_t kind, fuzz_choices *input)
{
    if (kind == 0)
        return load_flash(machine, input);
    if (kind > 1)
        return load_state(machine, base, pack_changed(base, input));
    size_t size = dma_earlier(input->left, base->size);
    memcpy(base->file + STATE_FILE_HEADER_BYTES, input->bytes, size);
    return load_state(machine, base, STATE_FILE_HEADER_BYTES + size);
}

bool fuzz_state(const uint8_t *bytes, size_t size)
{
    fuzz_choices input = {bytes, size};
    uint32_t kind = fuzz_take(&input, 1);
    base_state *base = base_of(kind & 1);
    aries_error error;
    aries_machine *machine = aries_create();
    ck_assert(aries_load(machine, base->made.program, &error));
    aries_set_engine(machine, kind & 2 ? ARIES_ENGINE_STEP : ARIES_ENGINE_FAST);
    machine->cold_visits = 2;
    bool is_loaded = size > 1 && load_input(machine, base, kind / 4 % 16, &input);
    if (is_loaded) {
        aries_run_cycles(machine, CYCLES);
        aries_get_report(machine);
        aries_get_buffer(machine, kind & 2 ? ARIES_CHANNEL_MAIN : ARIES_CHANNEL_OVERLAY);
    }
    if (is_loaded && kind / 4 % 16 == 2)
        aries_get_picture(machine);
    aries_destroy(machine);
    return is_loaded;
}

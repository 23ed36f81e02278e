#define _GNU_SOURCE /* NOLINT: for memmem */
#include "emu/tools/common/code_map.h"

#include "emu/machine/inspect.h"
#include "isa/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { PROGRAM, BIOS, SMALL_MINI_BIOS, IMAGES };

/* Past this many, code that keeps changing shares a site for each address, so that memory stays bounded. */
enum { MOST_SITES = 200000 };

/* How many bytes have to match for code of unknown origin to be taken for a copy. */
enum { LEAST_MATCH = 16, MOST_MATCH = 256 };

bool code_map_open(code_map *map, aries_machine *machine)
{
    map->machine = machine;
    map->external = calloc((SDRAM_BYTES + SYSTEM_RAM_BYTES) / 4, sizeof *map->external);
    return map->external && records_open(&map->sites, sizeof(site_key), sizeof(code_site)) &&
           records_open(&map->types, sizeof(c_type), sizeof(c_type)) &&
           labels_open(&map->labels[PROGRAM], &inspect_host(machine)->program->image) &&
           labels_open(&map->labels[BIOS], &inspect_host(machine)->firmware) &&
           labels_open(&map->labels[SMALL_MINI_BIOS], &inspect_host(machine)->small_mini_bios);
}

void code_map_close(code_map *map)
{
    free(map->external);
    records_close(&map->sites);
    records_close(&map->types);
    for (int image = 0; image < IMAGES; image++)
        labels_close(&map->labels[image]);
}

/* The origins from some address to the end of its RAM. Where there is no RAM, it is one word that has none. */
typedef struct {
    uint32_t *slots;
    uint32_t words;
} origin_range;

static origin_range rest_of(uint32_t *slots, uint32_t offset, uint32_t bytes)
{
    return (origin_range){slots + offset / 4, bytes / 4 - offset / 4};
}

static origin_range origins_at(code_map *map, uint32_t address)
{
    uint32_t mpe = memory_owner_index(address);
    uint32_t local = dma_system_address(0, address);
    if (mpe < ARIES_CORES && local - MPE_IRAM < MPE_MOST_RAM)
        return rest_of(map->local.words[mpe][1], local - MPE_IRAM, MPE_MOST_RAM);
    if (mpe < ARIES_CORES && local - MPE_DTRAM < MPE_MOST_RAM)
        return rest_of(map->local.words[mpe][0], local - MPE_DTRAM, MPE_MOST_RAM);
    if (address - SDRAM_BASE < SDRAM_BYTES)
        return rest_of(map->external, address - SDRAM_BASE, SDRAM_BYTES);
    if (address - SYSTEM_RAM_BASE < SYSTEM_RAM_BYTES)
        return rest_of(map->external + SDRAM_BYTES / 4, address - SYSTEM_RAM_BASE, SYSTEM_RAM_BYTES);
    return (origin_range){NULL, 1};
}

static uint32_t origin_of(code_map *map, uint32_t address)
{
    const uint32_t *slot = origins_at(map, address).slots;
    if (slot && *slot)
        return *slot + address % 4;
    return dma_is_mpe_space(address) ? 0 : address;
}

static uint32_t origin_for(code_map *map, unsigned mpe, uint32_t address)
{
    return origin_of(map, memory_is_local(address) ? dma_system_address(mpe, address) : address);
}

/* Every transfer comes here, so it takes four words at a time where it can. */
static void copy_origins(uint32_t *to, const uint32_t *from, uint32_t own, size_t words)
{
    typedef uint32_t four_words __attribute__((vector_size(16), aligned(4), may_alias));
    size_t i = 0;
    for (four_words owns = own + (four_words){0, 4, 8, 12}; i + 4 <= words; i += 4, owns += 16) {
        four_words origins = *(const four_words *)(from + i);
        *(four_words *)(to + i) = origins | (owns & (four_words)(origins == 0));
    }
    for (; i < words; i++)
        to[i] = from[i] ? from[i] : own + 4 * (uint32_t)i;
}

/* What has been in local RAM from the start comes from its own address there. */
void code_map_note_copy(code_map *map, uint32_t to, uint32_t from, uint32_t size)
{
    for (uint32_t at = 0; at < size;) {
        origin_range target = origins_at(map, to + at);
        origin_range source = origins_at(map, from + at);
        uint32_t words = (uint32_t)dma_earlier((size - at + 3) / 4, dma_earlier(target.words, source.words));
        uint32_t own = dma_is_mpe_space(from + at) ? dma_system_address(0, from + at) : from + at;
        if (target.slots && source.slots)
            copy_origins(target.slots, source.slots, own, words);
        else if (target.slots)
            *target.slots = own;
        at += 4 * words;
    }
}

/* A small overlay may match the start of a larger one, so the larger is noted last. */
static void recognise_in(code_map *map, const mpe_core *core)
{
    const program_image *image = code_map_program(map);
    const image_section *end = image->sections + image->section_count;
    for (uint32_t done = 0, size = 0; done != UINT32_MAX; done = size) {
        size = UINT32_MAX;
        for (const image_section *section = image->sections; section < end; section++) {
            const uint8_t *ram = section->bytes && section->is_code && section->run_address != section->load_address
                                     ? memory_local_ram(core, section->run_address, section->size)
                                     : NULL;
            if (ram && section->size > done && section->size < size)
                size = section->size;
            if (ram && section->size == done && memcmp(ram, section->bytes, done) == 0)
                code_map_note_copy(map, dma_system_address(core->index, section->run_address), section->load_address,
                                   done);
        }
    }
}

void code_map_recognise(code_map *map)
{
    memset(&map->local, 0, sizeof map->local);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        recognise_in(map, &inspect_chip(map->machine)->cores[mpe]);
}

/* What a core has from some address on. */
typedef struct {
    size_t size;
    uint8_t bytes[MOST_MATCH];
} sample;

static sample take_sample(const code_map *map, unsigned mpe, uint32_t address)
{
    sample taken = {0};
    if (aries_peek(map->machine, (int)mpe, address, taken.bytes, MOST_MATCH))
        taken.size = MOST_MATCH;
    while (taken.size < MOST_MATCH &&
           aries_peek(map->machine, (int)mpe, address + (uint32_t)taken.size, taken.bytes + taken.size, 2))
        taken.size += 2;
    return taken;
}

/* A match that runs to the section's end is as good as any. */
static size_t match_length(const image_section *section, uint32_t offset, const sample *wanted)
{
    size_t most = section->bytes ? dma_earlier(wanted->size, section->size - offset) : 0;
    size_t length = most && memcmp(section->bytes + offset, wanted->bytes, most) == 0 ? most : 0;
    while (length < most && section->bytes[offset + length] == wanted->bytes[length])
        length++;
    return length && offset + length == section->size ? MOST_MATCH : length;
}

typedef struct {
    int image;
    size_t section, score;
    uint32_t offset;
} candidate;

static void consider(candidate *best, candidate other)
{
    if (other.score > best->score)
        *best = other;
}

static void search_section(candidate *best, const program_image *program, size_t index, const sample *wanted)
{
    const image_section *section = &program->sections[index];
    const uint8_t *end = section->bytes + section->size;
    for (const uint8_t *at = section->bytes; (at = memmem(at, (size_t)(end - at), wanted->bytes, LEAST_MATCH)); at++) {
        uint32_t offset = (uint32_t)(at - section->bytes);
        if (offset % 2 == 0)
            consider(best, (candidate){PROGRAM, index, match_length(section, offset, wanted), offset});
    }
}

/* Best is the section that it was loaded from; next, one that runs at its address; last, any that has its bytes. */
static candidate find_section(const code_map *map, unsigned mpe, uint32_t address, uint32_t origin,
                              const sample *wanted, bool is_code)
{
    const aries_machine *machine = map->machine;
    bool has_small =
        bios_has_mini_bios(inspect_bios(machine), mpe) && !bios_leaves_room(&inspect_chip(machine)->cores[mpe]);
    candidate best = {0};
    for (int image = 0; image < (has_small ? IMAGES : SMALL_MINI_BIOS); image++) {
        const program_image *sections = map->labels[image].image;
        for (size_t index = 0; index < sections->section_count; index++) {
            const image_section *section = &sections->sections[index];
            uint32_t loaded = origin - section->load_address;
            uint32_t running = address - section->run_address;
            if (origin && loaded < section->size && (!is_code || match_length(section, loaded, wanted) >= 2))
                consider(&best, (candidate){image, index, 2 * MOST_MATCH + !!section->bytes, loaded});
            if (running < section->size)
                consider(&best, (candidate){image, index, match_length(section, running, wanted) + !is_code, running});
        }
    }
    if (best.score >= LEAST_MATCH || !is_code)
        return best;
    const program_image *program = map->labels[PROGRAM].image;
    for (size_t index = 0; wanted->size >= LEAST_MATCH && index < program->section_count; index++)
        if (program->sections[index].is_code && program->sections[index].bytes)
            search_section(&best, program, index, wanted);
    return best;
}

static code_place find_place(code_map *map, unsigned mpe, uint32_t address, bool is_code)
{
    sample wanted = take_sample(map, mpe, address);
    candidate best = find_section(map, mpe, address, origin_for(map, mpe, address), &wanted, is_code);
    if (best.score < (is_code ? 2U : 1U))
        return (code_place){.address = address};
    label_index *labels = &map->labels[best.image];
    const image_section *section = &labels->image->sections[best.section];
    labels->section = best.section;
    uint32_t assembled = section->run_address + best.offset;
    return (code_place){section, labels_before(labels, assembled), assembled, best.image != PROGRAM};
}

code_place code_map_place(code_map *map, unsigned mpe, uint32_t address)
{
    return find_place(map, mpe, address, false);
}

code_place code_map_code_place(code_map *map, unsigned mpe, uint32_t address)
{
    return find_place(map, mpe, address, true);
}

code_source code_map_source(const code_map *map, code_place place)
{
    const program_image *image = code_map_program(map);
    if (!place.section || place.is_bios)
        return (code_source){0};
    uint16_t section = (uint16_t)(place.section - image->sections + 1);
    const image_line *line = image_line_at(image, section, place.address);
    return (code_source){line, line ? image->files[line->file] : NULL,
                         c_info_function_at(&image->c, section, place.address)};
}

/* A whole path would crowd out the rest of the line. */
code_name code_source_name(code_source source)
{
    enum { LONGEST_PATH = 40 };
    const char *file = source.file;
    for (const char *at = file; *at && (*source.file == '/' || strlen(source.file) > LONGEST_PATH); at++)
        file = *at == '/' || *at == '\\' ? at + 1 : file;
    code_name name;
    (void)snprintf(name.text, sizeof name.text, "%.140s:%u", file, source.line->line);
    for (char *at = name.text; *at; at += isa_printable_length(at))
        *at = isa_printable_length(at) ? *at : '?';
    return name;
}

/* Where the bytes of a store that missed the cache will go. */
static uint32_t missed_address(const mpe_core *core)
{
    return core->caches[DMA_DCACHE].missing_line + core->missed.at - core->caches[DMA_DCACHE].missing_at;
}

bool code_map_peek(const code_map *map, unsigned mpe, uint32_t address, uint8_t *bytes, uint32_t size)
{
    const mpe_core *core = &inspect_chip(map->machine)->cores[mpe];
    if (!aries_peek(map->machine, (int)mpe, address, bytes, size))
        return false;
    for (uint32_t i = 0; i < core->missed.count; i++)
        if (missed_address(core) + i - address < size)
            bytes[missed_address(core) + i - address] = core->missed.bytes[i];
    return true;
}

bool code_map_poke(const code_map *map, unsigned mpe, uint32_t address, const uint8_t *bytes, uint32_t size,
                   aries_error *error)
{
    const mpe_core *core = &inspect_chip(map->machine)->cores[mpe];
    for (uint32_t i = 0; i < core->missed.count; i++)
        if (missed_address(core) + i - address < size)
            return fail_with(error, "a store to $%08x is waiting for the cache; step a packet first", address);
    return aries_poke(map->machine, (int)mpe, address, bytes, size) ||
           fail_with(error, "MPE %u has no RAM at $%08x", mpe, address);
}

static code_site *find_site(code_map *map, unsigned mpe, uint32_t pc, const stored_packet *packet)
{
    site_key key = {mpe, pc, origin_for(map, mpe, pc & ~3U), 0};
    key.digest = key.origin || !packet ? 0 : (uint32_t)XXH3_64bits(packet->bits, sizeof packet->bits);
    if (map->sites.count >= MOST_SITES && !records_find(&map->sites, &key))
        key.origin = key.digest = 0;
    code_site *site = records_find_or_add(&map->sites, &key);
    if (!site->is_known) {
        site->is_known = true;
        site->place = find_place(map, key.mpe, key.pc, true);
        site->source = code_map_source(map, site->place);
        site->body = site->place.is_bios ? (const void *)&map->labels[BIOS] : site->place.section;
    }
    if (packet && !site->packet.length)
        isa_decode((const uint8_t *)packet->bits, sizeof packet->bits, &site->packet);
    return site;
}

code_site *code_map_site(code_map *map, unsigned mpe, uint32_t pc, const stored_packet *packet)
{
    static const uint32_t no_origin = 0;
    const uint32_t *slot = origins_at(map, memory_is_local(pc) ? dma_system_address(mpe, pc) : pc).slots;
    slot = slot ? slot : &no_origin;
    code_site **cached = &map->cache[mpe][(pc / 2 ^ *slot / 64) % CODE_CACHE_SIZE];
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a missing slot does not mean that the map is missing */
    if (packet && code_site_is_still(*cached, pc, packet))
        return *cached;
    code_site *site = find_site(map, mpe, pc, packet);
    if (packet) {
        memcpy(site->bits, packet->bits, sizeof site->bits);
        site->origin_slot = slot;
        site->origin_entry = *slot;
        *cached = site;
    }
    return site;
}

static bool is_short_for(const char *name, const char *whole)
{
    const char *module_end = strchr(whole, '%');
    return (whole[0] == '_' && strcmp(whole + 1, name) == 0) || (module_end && strcmp(module_end + 1, name) == 0);
}

static const image_symbol *symbol_called(const program_image *image, const char *name)
{
    const image_symbol *symbol = image_symbol_named(image, name);
    for (size_t i = 0; !symbol && i < image->symbol_count; i++)
        if (is_short_for(name, image->symbols[i].name))
            symbol = &image->symbols[i];
    return symbol;
}

bool code_map_symbol(const code_map *map, const char *name, code_place *place)
{
    for (int image = 0; image < IMAGES; image++) {
        const program_image *sections = map->labels[image].image;
        const image_symbol *symbol = symbol_called(sections, name);
        if (!symbol || (image == BIOS && !symbol->is_label))
            continue;
        *place = (code_place){.address = symbol->value, .is_bios = image == BIOS};
        if (symbol->is_label && bios_entry_at(symbol->value) == BIOS_ENTRIES) {
            place->label = symbol;
            place->section =
                symbol->section ? &sections->sections[symbol->section - 1] : image_section_at(sections, symbol->value);
        }
        return true;
    }
    for (unsigned entry = 0; entry < BIOS_ENTRIES; entry++) {
        *place = (code_place){.address = BIOS_TABLE + entry * BIOS_ENTRY_BYTES};
        if (strcmp(bios_entry_name(entry), name) == 0 || is_short_for(name, bios_entry_name(entry)))
            return true;
    }
    const program_image *program = map->labels[PROGRAM].image;
    for (const image_section *section = program->sections; section < program->sections + program->section_count;
         section++) {
        *place = (code_place){.section = section, .address = section->run_address};
        if (strcmp(section->name, name) == 0)
            return true;
    }
    return false;
}

code_place code_place_moved(code_map *map, code_place place, uint32_t address)
{
    if (!place.section || address - place.section->run_address >= place.section->size)
        return (code_place){.address = address};
    label_index *labels = &map->labels[place.is_bios ? BIOS : PROGRAM];
    labels->section = (size_t)(place.section - labels->image->sections);
    return (code_place){place.section, labels_before(labels, address), address, place.is_bios};
}

code_place code_map_place_in(code_map *map, uint16_t section, uint32_t address)
{
    return code_place_moved(map, (code_place){.section = &code_map_program(map)->sections[section - 1]}, address);
}

bool code_site_is_at(const code_site *site, code_place place)
{
    if (place.section && site->place.section)
        return site->place.section == place.section && site->place.address == place.address;
    return site->key.pc == place.address;
}

static bool is_bios_entry(code_place place)
{
    return place.is_bios && bios_entry_at(place.address) < BIOS_ENTRIES;
}

bool code_place_is_named(code_place place)
{
    return is_bios_entry(place) || (place.label && place.label->value == place.address);
}

code_name code_place_name(code_place place, uint32_t address)
{
    code_name name;
    if (is_bios_entry(place)) {
        (void)snprintf(name.text, sizeof name.text, "%s", bios_entry_name(bios_entry_at(place.address)));
    } else if (place.section) {
        uint32_t offset = place.address - (place.label ? place.label->value : place.section->run_address);
        int length =
            snprintf(name.text, sizeof name.text, "%.140s", place.label ? place.label->name : place.section->name);
        if (offset || !place.label)
            (void)snprintf(name.text + length, sizeof name.text - (size_t)length, "+$%x", offset);
    } else {
        (void)snprintf(name.text, sizeof name.text, "$%08x", address);
    }
    text_make_ascii(name.text, "");
    return name;
}

static const char *name_target(const void *labels, uint32_t address)
{
    return labels_name(labels, address);
}

void code_map_print(code_map *map, code_place place, const isa_packet *packet, uint32_t pc,
                    char text[ISA_MAX_PACKET_TEXT])
{
    label_index *labels = &map->labels[place.is_bios ? BIOS : PROGRAM];
    text[0] = '\0';
    if (packet->length && place.section && place.address == pc) {
        labels->section = (size_t)(place.section - labels->image->sections);
        isa_print_named(packet, pc, &(isa_namer){name_target, labels}, text, ISA_MAX_PACKET_TEXT);
    } else if (packet->length) {
        isa_print(packet, pc, text, ISA_MAX_PACKET_TEXT);
    }
    text_make_ascii(text, "");
}

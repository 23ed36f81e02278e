/*
 * Which code is which. Overlays share addresses, and code is copied from core to core, so a packet is known by where it
 * runs and by the place in the program that DMA brought it from. That place gives it its name.
 */
#ifndef EMU_TOOLS_COMMON_CODE_MAP_H
#define EMU_TOOLS_COMMON_CODE_MAP_H

#include "emu/machine/inspect.h"
#include "emu/tools/common/labels.h"
#include "emu/tools/common/records.h"

enum { CODE_CACHE_SIZE = 1 << 13, CODE_LOCAL_WORDS = MPE_MOST_RAM / 4, CODE_NAME_BYTES = 160 };

/* A place in the program or the BIOS. */
typedef struct {
    const image_section *section; /* NULL if it is in neither */
    const image_symbol *label;    /* at or before it, or NULL */
    uint32_t address;             /* as it was assembled */
    bool is_bios;
} code_place;

/* What the debug information says of a place. */
typedef struct {
    const image_line *line;     /* or NULL */
    const char *file;           /* of that line */
    const c_function *function; /* or NULL */
} code_source;

typedef struct {
    uint32_t mpe, pc, origin;
    uint32_t digest; /* of its bytes, where the origin is unknown */
} site_key;

/* One packet on one core. What is needed in every cycle comes first. */
typedef struct code_site {
    site_key key;
    uint64_t frame;             /* the serial number of the call in which it last ran */
    struct profiled_loop *loop; /* that it heads, if the profiler has found one */
    uint32_t loop_bytes;        /* how far that reaches, or 0 */
    bool is_landmark;           /* a jump has landed on it, or a loop ends before it, so `frame` is never out of date */
    void *note;                 /* the tool's own */
    uint64_t bits[2];           /* as it was last seen; likewise the next */
    uint32_t origin_entry;
    const uint32_t *origin_slot; /* which had that entry */
    struct code_site *next[2];   /* what last ran after it, in line and after a jump; or NULL */
    code_place place;
    const void *body; /* the same for all of one section, or of the BIOS; NULL if unknown */
    bool is_known;
    isa_packet packet; /* of length 0 if the core never got one there */
    code_source source;
} code_site;

/* For each word of each core's data and instruction RAM, the address that it came from, or 0. */
typedef struct {
    uint32_t words[ARIES_CORES][2][CODE_LOCAL_WORDS];
} local_origins;

typedef struct {
    aries_machine *machine;
    label_index labels[3]; /* the program's, the BIOS's and the small mini-BIOS's */
    record_set sites;
    record_set types; /* that expressions have derived from the program's */
    local_origins local;
    uint32_t *external; /* likewise for SDRAM and system RAM, where 0 means the address itself */
    code_site *cache[ARIES_CORES][CODE_CACHE_SIZE];
} code_map;

typedef struct {
    char text[CODE_NAME_BYTES];
} code_name;

bool code_map_open(code_map *map, aries_machine *machine);
void code_map_close(code_map *map);

/* DMA has copied words between two system addresses. */
void code_map_note_copy(code_map *map, uint32_t to, uint32_t from, uint32_t size);

/* After DMA that nobody watched: forgets where code came from, except for overlays that are whole where they run. */
void code_map_recognise(code_map *map);

/* `packet` may be NULL. */
code_site *code_map_site(code_map *map, unsigned mpe, uint32_t pc, const stored_packet *packet);

/* Whether a site of the same core, or NULL, is what code_map_site would give. */
static inline bool code_site_is_still(const code_site *site, uint32_t pc, const stored_packet *packet)
{
    return site && site->key.pc == pc && site->bits[0] == packet->bits[0] && site->bits[1] == packet->bits[1] &&
           *site->origin_slot == site->origin_entry;
}

/* The place of what `mpe` now has at an address, code or data. */
code_place code_map_place(code_map *map, unsigned mpe, uint32_t address);

/* The same for an address that is known to have code, which finds copies of unknown origin too. */
code_place code_map_code_place(code_map *map, unsigned mpe, uint32_t address);

static inline const program_image *code_map_program(const code_map *map)
{
    return map->labels[0].image;
}

code_source code_map_source(const code_map *map, code_place place);

/* Such as "rocks.c:18", safe to print. The source has a line. */
code_name code_source_name(code_source source);

/* As aries_peek and aries_poke, but a store that still waits for its cache line counts as done. */
bool code_map_peek(const code_map *map, unsigned mpe, uint32_t address, uint8_t *bytes, uint32_t size);
bool code_map_poke(const code_map *map, unsigned mpe, uint32_t address, const uint8_t *bytes, uint32_t size,
                   aries_error *error);

/*
 * Finds a label, an equate or a section. C's underscore, and a module's name, may be left out. An equate has no
 * section.
 */
bool code_map_symbol(const code_map *map, const char *name, code_place *place);

/* An address in one of the program's sections, which count from 1. */
code_place code_map_place_in(code_map *map, uint16_t section, uint32_t address);

/* Another address, as it was assembled. It keeps the place's section if it is in that. */
code_place code_place_moved(code_map *map, code_place place, uint32_t address);

/* Such as "draw", "draw+$1c", "text+$1c", or the address itself, in printable ASCII. */
code_name code_place_name(code_place place, uint32_t address);

/* Whether the place is the very one that its label or BIOS entry names. */
bool code_place_is_named(code_place place);

/* Whether the site is at a place from code_map_symbol, wherever it has been copied to. */
bool code_site_is_at(const code_site *site, code_place place);

static inline code_name code_site_name(const code_site *site)
{
    return code_place_name(site->place, site->key.pc);
}

/* The packet as text, with the names that its section knows. */
void code_map_print(code_map *map, code_place place, const isa_packet *packet, uint32_t pc,
                    char text[ISA_MAX_PACKET_TEXT]);

#endif

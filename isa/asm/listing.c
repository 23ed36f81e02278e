/* The listing: each line as it was read, with its address, bytes and units; then each segment against its memory. */
#include "isa/asm/state.h"
#include "isa/base/text.h"
#include "isa/names.h"

#include <string.h>

enum { KB = 1024, MB = KB * KB, BYTES_A_ROW = ISA_MAX_PACKET_BYTES, MOST_ROWS = 4, MOST_SIZES = 4, NAME_WIDTH = 12 };

/* Each memory's sizes, from the one that every core has upwards (Architecture manual, pp. 8 and 14). */
static const struct {
    const char *name;
    uint32_t base, space;
    struct {
        uint32_t bytes;
        const char *where;
    } sizes[MOST_SIZES];
} MEMORIES[] = {
    {"instruction RAM",
     ISA_IRAM_BASE,
     ISA_SPACE_SIZE,
     {{4 * KB, "any MPE"}, {8 * KB, "MPE 0"}, {16 * KB, "Aries 3"}, {20 * KB, "Aries 3's MPE 0"}}},
    {"data RAM",
     ISA_DTRAM_BASE,
     ISA_SPACE_SIZE,
     {{4 * KB, "any MPE"}, {8 * KB, "MPE 0"}, {16 * KB, "Aries 3"}, {26 * KB, "Aries 3's MPE 0"}}},
    {"SDRAM", 0x40000000, 256 * MB, {{8 * MB, "a console"}}},
    {"system RAM", 0x80000000, 256 * MB, {{8 * MB, "a console"}}},
};

typedef struct {
    FILE *stream;
    const program_image *image;
    const asm_file *file; /* of the line before */
    bool has_row;         /* that still waits for its end */
} lister;

static void units_of(const uint8_t *bytes, uint32_t size, char text[sizeof "ALU MUL MEM ECU RCU"])
{
    static const isa_unit ORDER[] = {ISA_ALU, ISA_MUL, ISA_MEM, ISA_ECU, ISA_RCU};
    isa_packet packet;
    bool is_packet = isa_decode(bytes, size, &packet) == ISA_DECODED;
    for (size_t i = 0; i < sizeof ORDER / sizeof ORDER[0]; i++) {
        bool is_used = is_packet && memchr(packet.slots, (int)ORDER[i], packet.slot_count);
        text = stpcpy(stpcpy(text, i ? " " : ""), is_used ? isa_unit_name(ORDER[i]) : "---");
    }
}

static void start_row(lister *out, const char *address, const uint8_t *bytes, uint32_t size, const char *remark)
{
    char hex[2 * BYTES_A_ROW + 1] = "";
    for (size_t i = 0; i < size; i++)
        (void)snprintf(hex + 2 * i, 3, "%02x", bytes[i]);
    fprintf(out->stream, "%s%-8s  %-*s  %-19s", out->has_row ? "\n" : "", address, 2 * BYTES_A_ROW, hex, remark);
    out->has_row = true;
}

static void start_row_at(lister *out, const asm_segment *segment, uint32_t address, uint32_t size, const char *remark)
{
    char text[sizeof "ffffffff"];
    (void)snprintf(text, sizeof text, "%08x", address);
    const uint8_t *contents = size ? out->image->sections[segment->section - 1].bytes : NULL;
    start_row(out, text, contents ? contents + (address - segment->address) : NULL, contents ? size : 0, remark);
}

static void write_source(lister *out, asm_place place)
{
    size_t length = 0;
    const char *text = asm_line_of(place, &length);
    if (!out->has_row)
        start_row(out, "", NULL, 0, "");
    fprintf(out->stream, " %6u%c ", place.line, place.reading->macro ? '+' : ' ');
    text_put_escaped(text, length, "\t", out->stream);
}

/* The first row of an item, which the source goes beside. */
static void start_item(lister *out, const asm_segment *segment, const asm_item *item)
{
    char remark[sizeof "ALU MUL MEM ECU RCU"] = "";
    uint32_t shown = item->kind == ITEM_SPACE ? 0 : item->size < BYTES_A_ROW ? item->size : BYTES_A_ROW;
    if (item->kind == ITEM_PACKET) {
        if (item->packet->filler)
            start_row_at(out, segment, item->address - item->packet->filler, item->packet->filler, "nop for padding");
        units_of(item->packet->bytes, item->packet->length, remark);
    } else if (item->kind == ITEM_SPACE || item->size > MOST_ROWS * BYTES_A_ROW) {
        (void)snprintf(remark, sizeof remark, "%u bytes", item->size);
    } else if (item->gap) {
        (void)snprintf(remark, sizeof remark, "gap of %u", item->gap);
    }
    start_row_at(out, segment, item->address, shown, remark);
}

static void list_line(lister *out, const asm_listed_line *line)
{
    const asm_file *file = line->place.reading->file;
    if (file != out->file) {
        fputs("\n; ", out->stream);
        text_put_escaped(file->name, strlen(file->name), "\t", out->stream);
        fputc('\n', out->stream);
    }
    out->file = file;
    const asm_segment *segment = line->segment;
    size_t index = line->item;
    for (; index < segment->item_count && segment->items[index].place.order == line->place.order; index++) {
        const asm_item *item = &segment->items[index];
        if (index > line->item && item->size == 0)
            continue;
        start_item(out, segment, item);
        if (index == line->item)
            write_source(out, line->place);
        for (uint32_t at = BYTES_A_ROW; item->kind == ITEM_BYTES && at < item->size && at < MOST_ROWS * BYTES_A_ROW;
             at += BYTES_A_ROW)
            start_row_at(out, segment, item->address + at,
                         item->size - at < BYTES_A_ROW ? item->size - at : BYTES_A_ROW, "");
    }
    if (index == line->item)
        write_source(out, line->place);
    fputc('\n', out->stream);
    out->has_row = false;
}

static void write_fit(const asm_segment *segment, FILE *stream)
{
    for (size_t i = 0; i < sizeof MEMORIES / sizeof MEMORIES[0]; i++) {
        if (segment->address - MEMORIES[i].base >= MEMORIES[i].space)
            continue;
        uint32_t end = segment->address - MEMORIES[i].base + segment->size;
        fprintf(stream, "%s to byte %u:", MEMORIES[i].name, end);
        for (int j = 0; j < MOST_SIZES && MEMORIES[i].sizes[j].bytes; j++) {
            uint32_t bytes = MEMORIES[i].sizes[j].bytes;
            fprintf(stream, "%s %u %s the %u of %s", j ? "," : "", end <= bytes ? bytes - end : end - bytes,
                    end <= bytes ? "free of" : "over", bytes, MEMORIES[i].sizes[j].where);
            if (end <= bytes)
                break;
        }
        return;
    }
    fputs("not in RAM", stream);
}

void asm_write_listing(const assembler *as, const program_image *image, FILE *stream)
{
    lister out = {stream, image, NULL, false};
    fprintf(stream, "%-8s  %-*s  %-19s %6s  %s\n", "address", 2 * BYTES_A_ROW, "bytes", "units", "line", "source");
    for (size_t i = 0; i < as->listed_count; i++)
        list_line(&out, &as->listed_lines[i]);
    fprintf(stream, "\n%-*s  %-8s  %-8s  %8s  %s\n", NAME_WIDTH, "segment", "loads at", "runs at", "bytes", "memory");
    for (const asm_segment *segment = as->segments; segment; segment = segment->next) {
        if (segment->size == 0)
            continue;
        size_t length = strlen(segment->name);
        text_put_escaped(segment->name, length, "\t", stream);
        fprintf(stream, "%*s  %08x  %08x  %8u  ", length < NAME_WIDTH ? (int)(NAME_WIDTH - length) : 0, "",
                segment->load_address, segment->address, segment->size);
        write_fit(segment, stream);
        fputc('\n', stream);
    }
}

/* What the tests of the instruction set share: tables of vectors, assembling to hex, and random numbers. */
#ifndef TESTS_ISA_HELPERS_H
#define TESTS_ISA_HELPERS_H

#include "isa/asm/assembler.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ROW = 2048, MOST_COLUMNS = 4, IRAM = 0x20300000 };

/* Unlike Check's own, this costs nothing when it passes, which matters in a long loop. */
#define REQUIRE(condition, ...)        \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

typedef struct {
    FILE *file;
    int row_count;
    char line[LONGEST_ROW];
    const char *columns[MOST_COLUMNS];
} vector_table;

static inline void table_open(vector_table *table, const char *path)
{
    *table = (vector_table){.file = fopen(path, "r")};
    ck_assert_msg(table->file && fgets(table->line, LONGEST_ROW, table->file), "cannot read %s", path);
}

/* Closes the file at its end. */
static inline bool table_next(vector_table *table)
{
    if (!fgets(table->line, LONGEST_ROW, table->file)) {
        fclose(table->file);
        return false;
    }
    char *rest = table->line;
    for (int i = 0; i < MOST_COLUMNS; i++)
        table->columns[i] = rest ? strsep(&rest, "\t\n") : "";
    table->row_count++;
    return true;
}

static inline uint32_t hex_number(const char *text)
{
    return (uint32_t)strtoul(text, NULL, 16);
}

/* Spaces are skipped. Returns the count of bytes. */
static inline size_t hex_to_bytes(const char *hex, uint8_t *bytes)
{
    size_t size = 0;
    for (hex += strspn(hex, " "); *hex; hex += 2 + strspn(hex + 2, " "))
        bytes[size++] = (uint8_t)hex_number((char[]){hex[0], hex[1], '\0'});
    return size;
}

/* From the tables' notation, with " | " between instructions and " ;; " between packets. */
static inline void packets_to_source(const char *heading, const char *packets, char source[LONGEST_ROW])
{
    char *out = source + snprintf(source, LONGEST_ROW, "%s\n{", heading);
    for (; *packets; packets++) {
        if (*packets == ';') {
            out = stpcpy(out, "}\n{");
            packets++;
        } else {
            *out++ = *packets == '|' ? '\n' : *packets;
        }
    }
    stpcpy(out, "}\n");
}

static inline bool assemble(const char *text, uint32_t origin, program_image *image, aries_error *error)
{
    return asm_assemble(&(asm_source){.name = "t.s", .text = text, .size = strlen(text), .origin = origin}, image,
                        error);
}

static inline program_image assemble_or_fail(const char *text, uint32_t origin)
{
    program_image image;
    aries_error error;
    REQUIRE(assemble(text, origin, &image, &error), "%s in:\n%.1000s", error.message, text);
    return image;
}

static inline bool section_holds(const image_section *section, const char *hex)
{
    uint8_t bytes[LONGEST_ROW];
    size_t size = hex_to_bytes(hex, bytes);
    return section->size == size && memcmp(section->bytes, bytes, size) == 0;
}

static inline void require_bytes(const char *text, uint32_t origin, const char *hex)
{
    program_image image = assemble_or_fail(text, origin);
    REQUIRE(image.section_count == 1, "%zu sections from:\n%s", image.section_count, text);
    if (!section_holds(&image.sections[0], hex)) {
        char got[LONGEST_ROW] = "";
        for (size_t i = 0; i < image.sections[0].size && 2 * i + 2 < sizeof got; i++)
            snprintf(got + 2 * i, 3, "%02x", image.sections[0].bytes[i]);
        ck_abort_msg("%s, not %s, from:\n%s", got, hex, text);
    }
    image_free(&image);
}

static inline uint32_t symbol_value(const program_image *image, const char *name)
{
    const image_symbol *symbol = image_symbol_named(image, name);
    REQUIRE(symbol, "no symbol %s", name);
    return symbol->value;
}

/* xorshift32 */
static inline uint32_t next_random(uint32_t *seed)
{
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return *seed;
}

#endif

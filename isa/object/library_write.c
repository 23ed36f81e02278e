/* Writes an object file into an `ar` archive. The host's ar cannot index it, since it does not know this COFF. */
#include "isa/base/bytes.h"
#include "isa/object/object.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_BYTES = 4 };

/* A common area is undefined, and has its size for a value. */
static bool is_offered(const object_symbol *symbol)
{
    return symbol->storage_class == OBJECT_EXTERNAL && (symbol->section != OBJECT_UNDEFINED || symbol->value != 0);
}

static void put_header(FILE *stream, const char *name, size_t size)
{
    (void)fprintf(stream, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name, 0, 0, 0, 644, size);
}

static void put_number(FILE *stream, size_t number)
{
    uint8_t bytes[NUMBER_BYTES];
    isa_put_bytes(bytes, sizeof bytes, (uint32_t)number);
    (void)fwrite(bytes, 1, sizeof bytes, stream);
}

static void put_index(const object_file *object, FILE *stream)
{
    const object_symbol *end = object->symbols + object->symbol_count;
    size_t count = 0;
    size_t size = NUMBER_BYTES;
    for (const object_symbol *symbol = object->symbols; symbol < end; symbol++) {
        count += is_offered(symbol);
        size += is_offered(symbol) ? NUMBER_BYTES + strlen(symbol->name) + 1 : 0;
    }
    size_t padding = size % 2;
    put_header(stream, "/", size + padding);
    put_number(stream, count);
    for (size_t i = 0; i < count; i++)
        put_number(stream, SARMAG + sizeof(struct ar_hdr) + size + padding);
    for (const object_symbol *symbol = object->symbols; symbol < end; symbol++)
        if (is_offered(symbol))
            (void)fwrite(symbol->name, 1, strlen(symbol->name) + 1, stream);
    (void)fwrite("", 1, padding, stream);
}

bool object_write_library(const object_file *object, FILE *stream)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *member = open_memstream(&bytes, &size);
    bool is_made = member && object_write(object, member);
    if (member && fclose(member) == 0 && is_made) {
        (void)fputs(ARMAG, stream);
        put_index(object, stream);
        put_header(stream, "library.o/", size);
        (void)fwrite(bytes, 1, size, stream);
        (void)fwrite("\n", 1, size % 2, stream);
    } else {
        is_made = false;
    }
    free(bytes);
    return is_made && !ferror(stream);
}

/* The records of a COFF symbol table, and the names in them. */
#include "isa/base/bytes.h"
#include "isa/base/text.h"
#include "isa/object/coff_debug.h"

#include <string.h>

coff_symbol coff_symbol_at(const coff_table *table, uint32_t index)
{
    const uint8_t *record = table->records + (size_t)index * SYMBOL_BYTES;
    uint32_t room = table->count - index - 1;
    uint32_t auxiliaries = record[SYMBOL_AUXILIARIES] < room ? record[SYMBOL_AUXILIARIES] : room;
    return (coff_symbol){.index = index,
                         .next = index + 1 + auxiliaries,
                         .value = isa_get32(record + SYMBOL_VALUE),
                         .section = (int16_t)isa_get16(record + SYMBOL_SECTION),
                         .type = isa_get16(record + SYMBOL_TYPE),
                         .class = record[SYMBOL_CLASS],
                         .auxiliary = auxiliaries ? record + SYMBOL_BYTES : NULL};
}

/* A name ends at its NUL or its limit. What follows the NUL may be junk. */
static void append(char name[IMAGE_LONGEST_NAME + 1], const uint8_t *bytes, size_t limit)
{
    size_t room = IMAGE_LONGEST_NAME - strlen(name);
    strncat(name, (const char *)bytes, limit < room ? limit : room);
}

bool coff_symbol_name(const coff_table *table, coff_symbol symbol, char name[IMAGE_LONGEST_NAME + 1])
{
    const uint8_t *record = table->records + (size_t)symbol.index * SYMBOL_BYTES;
    uint32_t at = isa_get32(record + SYMBOL_STRING);
    name[0] = '\0';
    if (isa_get32(record) != 0)
        append(name, record, SHORT_NAME_BYTES);
    else if (at < table->strings_size)
        append(name, table->strings + at, table->strings_size - at);
    else
        return false;
    return true;
}

/* A long name goes on through several auxiliary records. Under `llama -g-old`, it is the symbol's own. */
void coff_file_name(const coff_table *table, coff_symbol symbol, char name[IMAGE_LONGEST_NAME + 1])
{
    name[0] = '\0';
    if (!symbol.auxiliary)
        coff_symbol_name(table, symbol, name);
    for (uint32_t index = symbol.index + 1; index < symbol.next; index++)
        append(name, table->records + (size_t)index * SYMBOL_BYTES, FILE_NAME_BYTES);
}

bool coff_refuse(coff_debug *debug, coff_symbol symbol, const char *cause)
{
    return fail_with(&debug->flaw, "symbol %u %s", symbol.index, cause);
}

static bool spend(coff_debug *debug, size_t size)
{
    debug->file->debug_size += size;
    return debug->file->debug_size <= IMAGE_MOST_BYTES ||
           fail_with(&debug->flaw, "it takes over %d MB", IMAGE_MOST_BYTES >> 20);
}

void *coff_allocate(coff_debug *debug, size_t size)
{
    void *memory = spend(debug, size) ? c_info_allocate(&debug->file->image->c, size) : NULL;
    if (!memory && !*debug->flaw.message)
        fail_with(&debug->flaw, "out of memory");
    return memory;
}

bool coff_file_of(coff_debug *debug, coff_symbol symbol, uint32_t *file)
{
    coff_meaning *meaning = &debug->meanings[symbol.index];
    if (!meaning->file) {
        char name[IMAGE_LONGEST_NAME + 1];
        coff_file_name(&debug->table, symbol, name);
        if (!spend(debug, strlen(name)))
            return false;
        if (!image_add_file(debug->file->image, *name ? name : "?"))
            return fail_with(&debug->flaw, "out of memory");
        meaning->file = (uint32_t)debug->file->image->file_count;
    }
    *file = meaning->file - 1;
    return true;
}

/* The compiler calls an anonymous struct something like .3fake. */
const char *coff_c_name(coff_debug *debug, coff_symbol symbol, const char *prefix)
{
    char name[IMAGE_LONGEST_NAME + 1];
    if (!coff_symbol_name(&debug->table, symbol, name)) {
        coff_refuse(debug, symbol, "has its name outside the string table");
        return NULL;
    }
    const char *own = text_make_ascii(name, "") + (name[0] == '_');
    own = *own == '.' ? "{...}" : own;
    size_t size = strlen(prefix) + strlen(own) + 1;
    char *whole = coff_allocate(debug, size);
    if (whole)
        snprintf(whole, size, "%s%s", prefix, own);
    return whole;
}

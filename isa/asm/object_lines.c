/* An object file's source lines, and the compiler's records of functions, variables and types. */
#include "isa/asm/debug_records.h"
#include "isa/asm/object.h"

#include <string.h>

/* Returns its place among the section's lines. */
static uint32_t add_line(object_maker *maker, const asm_segment *segment, object_line line)
{
    if (!segment->section)
        return 0;
    object_section *section = &maker->file.sections[segment->section - 1];
    section->lines = asm_grow_in_arena(maker->as, section->lines, section->line_count,
                                       &maker->line_capacities[segment->section - 1], sizeof line);
    section->lines[section->line_count] = line;
    return (uint32_t)section->line_count++;
}

static uint32_t add_file(object_maker *maker, const char *name)
{
    return asm_add_object_symbol(maker, (object_symbol){name, .section = OBJECT_DEBUG_ONLY,
                                                        .storage_class = OBJECT_FILE, .details = OBJECT_FILE_NAME});
}

static void add_own_lines(object_maker *maker)
{
    for (asm_file *file = maker->as->files; file; file = file->next)
        if (file->text && file->name != ASM_OPTION_FILE)
            file->object_index = add_file(maker, file->name);
    for (const asm_segment *segment = maker->as->segments; segment; segment = segment->next) {
        const asm_file *last = NULL;
        for (const asm_item *item = segment->items; item < segment->items + segment->item_count; item++) {
            if (item->kind != ITEM_PACKET)
                continue;
            const asm_file *file = item->place.reading->file;
            if (file != last)
                add_line(maker, segment, (object_line){file->object_index, 0});
            add_line(maker, segment, (object_line){item->address - segment->address, item->place.line});
            last = file;
        }
    }
}

/* The symbols whose ends are still to come. 0 is none, since the first symbol is a file's. */
typedef struct {
    object_maker *maker;
    asm_record *record;
    uint32_t function, last_start, tag;
    uint32_t block; /* whose `end` is the block around it, until it closes */
} record_reader;

static void close_block(record_reader *reader, uint32_t next)
{
    object_symbol *block = &reader->maker->file.symbols[reader->block];
    reader->block = block->end;
    block->end = next;
}

static void link_to_neighbours(record_reader *reader, uint32_t index)
{
    object_symbol *symbols = reader->maker->file.symbols;
    object_symbol *symbol = &symbols[index];
    if (symbol->details == OBJECT_FUNCTION_DETAILS) {
        reader->function = index;
        symbol->first_line = add_line(reader->maker, reader->record->segment, (object_line){index, 0});
    } else if (asm_is_tag(symbol)) {
        reader->tag = index;
    } else if (symbol->storage_class == OBJECT_END_OF_TAG) {
        symbols[reader->tag].end = index + 1;
    } else if (strcmp(symbol->name, ".bf") == 0) {
        symbols[reader->last_start].end = index;
        reader->last_start = index;
    } else if (strcmp(symbol->name, ".ef") == 0) {
        symbols[reader->function].end = index + 1;
    } else if (strcmp(symbol->name, ".bb") == 0) {
        symbol->end = reader->block;
        reader->block = index;
    } else if (strcmp(symbol->name, ".eb") == 0 && reader->block) {
        close_block(reader, index + 1);
    }
}

static void add_symbol(assembler *as, record_reader *reader)
{
    asm_record *record = reader->record;
    object_symbol symbol = record->symbol;
    asm_symbol *described = record->described;
    if (asm_is_tag(&symbol) || symbol.storage_class == OBJECT_TYPEDEF)
        symbol.section = OBJECT_DEBUG_ONLY;
    else if (described ? described->object_index || !asm_place_named_symbol(as, described, &symbol)
                       : !asm_place_object_symbol(as, asm_evaluate(as, &record->value), &symbol))
        return;
    record->index = asm_add_object_symbol(reader->maker, symbol);
    if (described) {
        described->object_index = record->index;
        if (described->is_exported || described->common)
            reader->maker->file.symbols[record->index].storage_class = OBJECT_EXTERNAL;
    }
    link_to_neighbours(reader, record->index);
}

/* Debuggers know a file of C by this label, which has to come before its records. */
static void add_compiler_mark(object_maker *maker)
{
    asm_symbol *mark = asm_global_symbol(maker->as, "gcc2_compiled.", strlen("gcc2_compiled."));
    if (!mark->object_index)
        asm_add_named_symbol(maker, mark);
}

static void add_record(assembler *as, void *subject)
{
    record_reader *reader = subject;
    const asm_record *record = reader->record;
    as->place = record->place;
    if (record->kind == RECORD_FILE) {
        add_file(reader->maker, record->symbol.name);
        add_compiler_mark(reader->maker);
    } else if (record->kind == RECORD_SYMBOL) {
        add_symbol(as, reader);
    } else if (record->kind == RECORD_LINE) {
        uint32_t address = asm_addend(as, asm_evaluate(as, &record->value));
        add_line(reader->maker, record->segment,
                 (object_line){address - record->segment->address, record->symbol.size});
    } else if (reader->function) {
        object_symbol *function = &reader->maker->file.symbols[reader->function];
        function->size = asm_addend(as, asm_evaluate(as, &record->value)) - function->value;
    }
}

static void add_records(object_maker *maker)
{
    assembler *as = maker->as;
    record_reader reader = {.maker = maker};
    if (as->records->kind != RECORD_FILE)
        add_file(maker, as->source->name);
    for (reader.record = as->records; reader.record; reader.record = reader.record->next)
        asm_try(as, add_record, &reader);
    while (reader.block)
        close_block(&reader, 0);
    for (const asm_record *record = as->records; record; record = record->next) {
        const asm_record *tag = record->tag || !record->tag_name ? record->tag : record->tag_name->tag;
        if (tag && record->index)
            maker->file.symbols[record->index].tag = tag->index;
    }
}

void asm_add_object_lines(object_maker *maker)
{
    if (maker->as->records)
        add_records(maker);
    else
        add_own_lines(maker);
}

/*
 * C's functions and variables in COFF. Each object file's symbols come together: its name, what it defines, and its
 * sections. A function is followed by .bf, its arguments, its locals in blocks from .bb to .eb, and .ef. The linker
 * moves global variables to the end of the table.
 */
#include "isa/base/bytes.h"
#include "isa/object/coff_debug.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BLOCK_DEPTH = 256, DIMENSION_MODULUS = 1 << 16 };

/* The part of a section that came from one object file. */
typedef struct {
    uint32_t start, size;
    uint32_t file; /* C_ANY_FILE unless it was compiled with -g */
} object_part;

typedef struct {
    coff_debug *debug;
    c_info *info;
    coff_symbol file_symbol;
    uint32_t file; /* C_ANY_FILE outside a file that was compiled with -g */

    c_function *function; /* that is being read, or NULL */
    size_t depth;
    struct {
        uint32_t start;
        size_t first_variable;
    } blocks[MOST_BLOCK_DEPTH];

    size_t local_count, part_count, label_count;
    c_variable *locals;
    object_part *parts; /* by address, once the locals have been read */
    image_symbol *labels;
} c_reader;

static bool is_called(const c_reader *reader, coff_symbol symbol, const char *pattern)
{
    char name[IMAGE_LONGEST_NAME + 1];
    return coff_symbol_name(&reader->debug->table, symbol, name) && fnmatch(pattern, name, 0) == 0;
}

/* Without -g, the file is the assembly that the compiler wrote, which is usually a temporary one. */
static bool begin_compiled_file(c_reader *reader)
{
    char name[IMAGE_LONGEST_NAME + 1];
    coff_file_name(&reader->debug->table, reader->file_symbol, name);
    if (fnmatch("*[/\\\\]cc??????.s", name, 0) == 0)
        reader->debug->meanings[reader->file_symbol.index].has_lines = false;
    return fnmatch("*.s", name, 0) == 0 || coff_file_of(reader->debug, reader->file_symbol, &reader->file);
}

static bool add_type_name(c_reader *reader, const char *name, const c_type *type)
{
    if (name && type)
        reader->info->type_names[reader->info->type_name_count++] = (c_type_name){name, type, reader->file};
    return name && type;
}

static bool read_tag(c_reader *reader, coff_symbol symbol)
{
    if (!coff_read_tag(reader->debug, symbol))
        return false;
    const c_type *type = reader->debug->meanings[symbol.index].tag;
    return add_type_name(reader, type->name, type);
}

/* A variable's record never refers to a typedef, so an anonymous type takes the name of its first one. */
static bool read_typedef(c_reader *reader, coff_symbol symbol)
{
    const char *name = coff_c_name(reader->debug, symbol, "");
    const c_type *type = coff_c_type(reader->debug, symbol);
    if (name && type && type->members && strchr(type->name, '{'))
        reader->debug->meanings[isa_get32(symbol.auxiliary + AUXILIARY_TAG)].tag->name = name;
    return add_type_name(reader, name, type);
}

static uint32_t line_in(coff_symbol symbol)
{
    return symbol.auxiliary ? isa_get16(symbol.auxiliary + AUXILIARY_LINE) : 0;
}

/* The index of a function's .bf record, or 0 if the symbol has none. In C++, a label may come between them. */
static uint32_t beginning_of(const c_reader *reader, coff_symbol symbol)
{
    const coff_table *table = &reader->debug->table;
    if ((symbol.type >> TYPE_BASIC_BITS & 3) != DERIVED_FUNCTION || !symbol.auxiliary)
        return 0;
    uint32_t index = symbol.next;
    index += index < table->count && is_called(reader, coff_symbol_at(table, index), "LFB*");
    return index < table->count && is_called(reader, coff_symbol_at(table, index), ".bf") ? index : 0;
}

static bool begin_function(c_reader *reader, coff_symbol symbol)
{
    coff_debug *debug = reader->debug;
    if (reader->function)
        return coff_refuse(debug, symbol, "begins a function within another");
    c_function *function = &reader->info->functions[reader->info->function_count++];
    *function = (c_function){.name = coff_c_name(debug, symbol, ""),
                             .type = coff_c_type(debug, symbol),
                             .is_static = symbol.class == CLASS_STATIC,
                             .start = symbol.value,
                             .end = symbol.value + isa_get32(symbol.auxiliary + AUXILIARY_FUNCTION_SIZE),
                             .body = symbol.value,
                             .unit = reader->file,
                             .file = reader->file,
                             .line = line_in(coff_symbol_at(&debug->table, beginning_of(reader, symbol))),
                             .variables = reader->locals + reader->local_count};
    reader->function = debug->meanings[symbol.index].function = function;
    reader->depth = 0;
    return function->name && function->type;
}

static bool end_function(c_reader *reader, coff_symbol symbol)
{
    c_function *function = reader->function;
    if (!function || reader->depth)
        return coff_refuse(reader->debug, symbol, "ends a function where none can end");
    function->last_line = function->line + line_in(symbol) - 1;
    for (size_t i = 0; i < function->variable_count; i++)
        function->variables[i].end = function->variables[i].end ? function->variables[i].end : function->end;
    reader->function = NULL;
    return true;
}

static bool read_block_mark(c_reader *reader, coff_symbol symbol)
{
    c_function *function = reader->function;
    bool begins = is_called(reader, symbol, ".bb");
    if (!function || reader->depth == (begins ? MOST_BLOCK_DEPTH : 0))
        return coff_refuse(reader->debug, symbol, "begins or ends a block where none can be");
    if (begins) {
        reader->blocks[reader->depth].start = symbol.value;
        reader->blocks[reader->depth++].first_variable = function->variable_count;
        return true;
    }
    for (size_t i = reader->blocks[--reader->depth].first_variable; i < function->variable_count; i++)
        function->variables[i].end = function->variables[i].end ? function->variables[i].end : symbol.value;
    return true;
}

static bool read_variable(c_reader *reader, coff_symbol symbol, c_variable *variable)
{
    bool is_in_register = symbol.class == CLASS_REGISTER || symbol.class == CLASS_REGISTER_ARGUMENT;
    bool is_in_frame = symbol.class == CLASS_AUTOMATIC || symbol.class == CLASS_ARGUMENT;
    *variable = (c_variable){.name = coff_c_name(reader->debug, symbol, ""),
                             .type = coff_c_type(reader->debug, symbol),
                             .storage = is_in_register ? C_IN_REGISTER
                                        : is_in_frame  ? C_IN_FRAME
                                                       : C_AT_ADDRESS,
                             .where = symbol.value,
                             .is_argument = symbol.class == CLASS_ARGUMENT || symbol.class == CLASS_REGISTER_ARGUMENT,
                             .passed_at = symbol.class == CLASS_ARGUMENT ? (int32_t)symbol.value : INT32_MIN,
                             .file = symbol.class == CLASS_EXTERNAL ? C_ANY_FILE : reader->file};
    return variable->name && variable->type;
}

/* An argument that the function moves elsewhere, or narrows, is described again as a local. */
static bool read_local(c_reader *reader, coff_symbol symbol)
{
    enum { MOST_ARGUMENTS = 256 };
    c_function *function = reader->function;
    c_variable variable;
    if (!read_variable(reader, symbol, &variable))
        return false;
    variable.start = reader->depth ? reader->blocks[reader->depth - 1].start : function->start;
    for (size_t i = 0; !reader->depth && i < function->variable_count && i < MOST_ARGUMENTS; i++) {
        c_variable *argument = &function->variables[i];
        if (argument->is_argument && strcmp(argument->name, variable.name) == 0) {
            variable.is_argument = true;
            variable.passed_at = argument->passed_at;
            *argument = variable;
            return true;
        }
    }
    function->variables[function->variable_count++] = variable;
    reader->local_count++;
    return true;
}

/* The bytes from an address to the next label, or to the end of its section. */
static uint32_t room_at(const c_reader *reader, uint32_t address)
{
    const image_section *section = image_section_at(reader->debug->file->image, address);
    uint32_t room = section ? section->run_address + section->size - address : 0;
    size_t low = 0;
    for (size_t high = reader->label_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (reader->labels[middle].value <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < reader->label_count && reader->labels[low].value - address < room ? reader->labels[low].value - address
                                                                                   : room;
}

/* A dimension has only 16 bits in the file. The room that the array was given supplies the rest. */
static bool restore_length(c_reader *reader, c_variable *variable)
{
    const c_type *type = variable->type;
    uint32_t fitting =
        type->kind == C_ARRAY && type->target->size ? room_at(reader, variable->where) / type->target->size : 0;
    if (fitting < type->count + DIMENSION_MODULUS || (fitting - type->count) % DIMENSION_MODULUS > 1024)
        return true;
    variable->type = c_info_array_of(reader->info, type->target, fitting - (fitting - type->count) % DIMENSION_MODULUS);
    return variable->type || fail_with(&reader->debug->flaw, "out of memory");
}

/* The compiler's own labels, and those of static locals, are not variables of the file. */
static bool read_global(c_reader *reader, coff_symbol symbol)
{
    if (symbol.type == TYPE_NONE || (symbol.type >> TYPE_BASIC_BITS & 3) == DERIVED_FUNCTION ||
        !is_called(reader, symbol, "_*") || is_called(reader, symbol, "*___*"))
        return true;
    c_variable *variable = &reader->info->globals[reader->info->global_count++];
    return read_variable(reader, symbol, variable) && restore_length(reader, variable);
}

static bool read_in_compiled_file(c_reader *reader, coff_symbol symbol)
{
    switch (symbol.class) {
    case CLASS_STRUCT_TAG:
    case CLASS_UNION_TAG:
    case CLASS_ENUM_TAG: return read_tag(reader, symbol);
    case CLASS_TYPEDEF: return read_typedef(reader, symbol);
    case CLASS_BLOCK: return read_block_mark(reader, symbol);
    case CLASS_FUNCTION: return is_called(reader, symbol, ".bf") || end_function(reader, symbol);
    case CLASS_AUTOMATIC:
    case CLASS_REGISTER:
    case CLASS_ARGUMENT:
    case CLASS_REGISTER_ARGUMENT: return !reader->function || read_local(reader, symbol);
    case CLASS_EXTERNAL: return !beginning_of(reader, symbol) || begin_function(reader, symbol);
    case CLASS_STATIC:
        if (beginning_of(reader, symbol))
            return begin_function(reader, symbol);
        if (!reader->function)
            return read_global(reader, symbol);
        return !is_called(reader, symbol, "_*") || is_called(reader, symbol, "*___*") || read_local(reader, symbol);
    default: return true;
    }
}

static bool read_objects(c_reader *reader)
{
    const coff_table *table = &reader->debug->table;
    bool is_in_object = false;
    for (uint32_t index = 0; index < table->count; index = coff_symbol_at(table, index).next) {
        coff_symbol symbol = coff_symbol_at(table, index);
        bool ok = true;
        if (symbol.class == CLASS_FILE) {
            reader->debug->meanings[index].has_lines = true;
            reader->file_symbol = symbol;
            reader->file = is_in_object ? reader->file : C_ANY_FILE;
            is_in_object = true;
        } else if (coff_names_a_section(symbol)) {
            reader->parts[reader->part_count++] =
                (object_part){symbol.value, isa_get32(symbol.auxiliary + AUXILIARY_SECTION_SIZE), reader->file};
            is_in_object = false;
        } else if (is_in_object && is_called(reader, symbol, "gcc2_compiled.")) {
            ok = begin_compiled_file(reader);
        } else if (is_in_object && reader->file != C_ANY_FILE) {
            ok = read_in_compiled_file(reader, symbol);
        }
        if (!ok)
            return false;
    }
    return !reader->function || fail_with(&reader->debug->flaw, "the last function has no end");
}

static int compare_parts(const void *one, const void *other)
{
    const object_part *a = one;
    const object_part *b = other;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : (a->size > b->size) - (a->size < b->size);
}

static const object_part *part_at(const c_reader *reader, uint32_t address)
{
    size_t low = 0;
    for (size_t high = reader->part_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (reader->parts[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address - reader->parts[low - 1].start < reader->parts[low - 1].size ? &reader->parts[low - 1] : NULL;
}

/*
 * The assembler gives every label the type int. So an int counts only if it is in a file that was compiled with -g, or
 * if it is a common variable, which no file owns, and has just the room for an int and the next one's alignment.
 */
static bool is_described(const c_reader *reader, coff_symbol symbol)
{
    if (symbol.class != CLASS_EXTERNAL || symbol.section == IN_NO_SECTION)
        return false;
    const object_part *part = part_at(reader, symbol.value);
    if (part || symbol.section < 0)
        return part && part->file != C_ANY_FILE;
    uint32_t room = room_at(reader, symbol.value);
    uint32_t next = symbol.value + room;
    return symbol.type != TYPE_INT || (room >= 4 && room <= 32 && room - 4 < (next & -next));
}

static bool read_externals(c_reader *reader)
{
    const coff_table *table = &reader->debug->table;
    qsort(reader->parts, reader->part_count, sizeof *reader->parts, compare_parts);
    bool has_c = reader->debug->file->image->file_count > 0;
    for (uint32_t index = 0; has_c && index < table->count; index = coff_symbol_at(table, index).next)
        if (is_described(reader, coff_symbol_at(table, index)) && !read_global(reader, coff_symbol_at(table, index)))
            return false;
    return true;
}

static bool make_room(c_reader *reader)
{
    coff_debug *debug = reader->debug;
    size_t of_class[UINT8_MAX + 1] = {0};
    for (uint32_t index = 0; index < debug->table.count; index = coff_symbol_at(&debug->table, index).next)
        of_class[coff_symbol_at(&debug->table, index).class]++;
    size_t labels = of_class[CLASS_EXTERNAL] + of_class[CLASS_STATIC];
    size_t locals = of_class[CLASS_STATIC] + of_class[CLASS_AUTOMATIC] + of_class[CLASS_REGISTER] +
                    of_class[CLASS_ARGUMENT] + of_class[CLASS_REGISTER_ARGUMENT];
    size_t types =
        of_class[CLASS_STRUCT_TAG] + of_class[CLASS_UNION_TAG] + of_class[CLASS_ENUM_TAG] + of_class[CLASS_TYPEDEF];
    reader->info->functions = coff_allocate(debug, labels * sizeof(c_function));
    reader->info->globals = coff_allocate(debug, labels * sizeof(c_variable));
    reader->info->type_names = coff_allocate(debug, types * sizeof(c_type_name));
    reader->locals = coff_allocate(debug, locals * sizeof(c_variable));
    reader->parts = coff_allocate(debug, of_class[CLASS_STATIC] * sizeof(object_part));
    reader->labels = image_sorted_labels(debug->file->image, &reader->label_count);
    return !*debug->flaw.message && (reader->labels || fail_with(&debug->flaw, "out of memory"));
}

bool coff_read_c(coff_debug *debug)
{
    c_reader reader = {.debug = debug, .info = &debug->file->image->c, .file = C_ANY_FILE};
    bool ok = make_room(&reader) && read_objects(&reader) && read_externals(&reader);
    free(reader.labels);
    return ok;
}

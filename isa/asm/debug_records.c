/* Parses the compiler's debug directives. They are skipped unless the output is an object file. */
#include "isa/asm/debug_records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { END_OF_FUNCTION = -1, DERIVED_TYPE_BITS = 0x30, DERIVED_FUNCTION = 0x20 };

#define SPACES " \t"

static asm_expression here(assembler *as)
{
    asm_definition *label = asm_allocate(as, sizeof *label);
    *label = (asm_definition){.kind = DEFINED_AS_LABEL,
                              .name = ".",
                              .place = as->place,
                              .segment = as->segment,
                              .item = as->segment->item_count};
    return asm_refer(as, OP_SYMBOL, label, as->place);
}

static void keep(assembler *as, asm_record record)
{
    asm_record *kept = asm_copy(as, &record, sizeof record);
    kept->place = as->place;
    kept->segment = as->segment;
    *(as->last_record ? &as->last_record->next : &as->records) = kept;
    as->last_record = kept;
}

void asm_parse_file_record(assembler *as)
{
    const char *name = asm_take(as, TOKEN_STRING, "a file's name in quotes")->text;
    keep(as, (asm_record){RECORD_FILE, .symbol = {.name = name}});
}

void asm_parse_line_record(assembler *as)
{
    uint32_t line = (uint32_t)asm_parse_constant(as, "the line", INT32_MIN, INT32_MAX);
    if (line != 0)
        keep(as, (asm_record){RECORD_LINE, .symbol = {.size = line}, .value = here(as)});
}

/* `rest` gets what follows it. */
static int32_t number_at(assembler *as, const char *text, const char **rest)
{
    char *end = NULL;
    errno = 0;
    long long number = strtoll(text, &end, 0);
    if (end == text || errno || number < INT32_MIN || number > UINT32_MAX || (!rest && *end))
        asm_fail(as, "expected a number in this debug record, not '%s'", text);
    if (rest)
        *rest = end;
    return (int32_t)number;
}

static void read_value(assembler *as, const char *text, asm_record *record)
{
    size_t length = strcspn(text, "+-");
    if (strcmp(text, ".") == 0) {
        record->value = here(as);
    } else if (length == 0 || strchr("0123456789", text[0])) {
        record->value = asm_constant(asm_number(number_at(as, text, NULL)));
    } else {
        asm_symbol *symbol = asm_global_symbol(as, text, length);
        asm_definition *named = asm_look_up(as, &(asm_token){TOKEN_NAME, .text = symbol->name, .symbol = symbol});
        asm_value offset = asm_number(text[length] ? number_at(as, text + length, NULL) : 0);
        record->value =
            asm_combine(as, OP_ADD, asm_refer(as, OP_SYMBOL, named, as->place), asm_constant(offset), as->place);
        record->described = strcmp(text, record->symbol.name) == 0 ? symbol : NULL;
    }
}

static void read_dimensions(assembler *as, const char *text, object_symbol *symbol)
{
    for (int i = 0; i < OBJECT_DIMENSIONS && *text; i++, text += strspn(text, "," SPACES))
        symbol->dimensions[i] = (uint16_t)number_at(as, text, &text);
}

static void read_detail(assembler *as, const char *word, const char *text, asm_record *record)
{
    object_symbol *symbol = &record->symbol;
    symbol->details = OBJECT_TYPE_DETAILS;
    if (strcmp(word, ".size") == 0)
        symbol->size = (uint32_t)number_at(as, text, NULL);
    else if (strcmp(word, ".line") == 0)
        symbol->line = (uint16_t)number_at(as, text, NULL);
    else if (strcmp(word, ".dim") == 0)
        read_dimensions(as, text, symbol);
    else if (strcmp(word, ".tag") == 0)
        record->tag_name = asm_global_symbol(as, text, strlen(text));
    else
        asm_fail(as, "a debug record has no %s", word);
}

/* `field` is a word and its operand. */
static void read_field(assembler *as, char *field, asm_record *record)
{
    char *rest = NULL;
    const char *word = strtok_r(field, SPACES, &rest);
    const char *text = word ? strtok_r(NULL, SPACES, &rest) : NULL;
    if (!word || strcmp(word, ".endef") == 0)
        return;
    if (!text)
        asm_fail(as, "%s needs a value", word);
    if (!record->symbol.name) {
        record->symbol.name = text;
    } else if (strcmp(word, ".val") == 0) {
        read_value(as, text, record);
    } else if (strcmp(word, ".type") == 0) {
        record->symbol.type = (uint16_t)number_at(as, text, NULL);
    } else if (strcmp(word, ".scl") == 0) {
        int32_t class = number_at(as, text, NULL);
        record->kind = class == END_OF_FUNCTION ? RECORD_END_OF_FUNCTION : RECORD_SYMBOL;
        record->symbol.storage_class = (uint8_t) class;
    } else {
        read_detail(as, word, text, record);
    }
}

/* Its fields are parted by semicolons, which the lexer takes for the start of a comment. */
void asm_parse_symbol_record(assembler *as)
{
    size_t length = 0;
    const char *line = asm_line_of(as->place, &length);
    const char *start = as->place.reading->file->text + as->place.offset;
    asm_record record = {RECORD_SYMBOL, .value = asm_constant(asm_number(0))};
    char *rest = asm_copy_text(as, start, length - (size_t)(start - line));
    asm_skip_line(as);
    while (rest)
        read_field(as, strsep(&rest, ";"), &record);

    object_symbol *symbol = &record.symbol;
    bool is_storage = symbol->storage_class == OBJECT_EXTERNAL || symbol->storage_class == OBJECT_STATIC;
    if (!is_storage)
        record.described = NULL;
    else if ((symbol->type & DERIVED_TYPE_BITS) == DERIVED_FUNCTION)
        symbol->details = OBJECT_FUNCTION_DETAILS;
    record.tag = record.tag_name ? record.tag_name->tag : NULL;
    keep(as, record);
    if (asm_is_tag(symbol))
        asm_global_symbol(as, symbol->name, strlen(symbol->name))->tag = as->last_record;
}

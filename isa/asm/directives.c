/* Directives, other than those of conditional assembly. */
#include "isa/asm/state.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { MAX_ALIGNMENT = 32768, OCTAL_DIGITS = 3 };

typedef struct directive {
    const char *name;
    void (*parse)(assembler *as, const struct directive *self);
    uint32_t unit; /* bytes in each item; for a switch, its setting */
    uint32_t alignment;
} directive;

static const char *const SEGMENT_SYNONYMS[][2] = {
    {"instruction_ram", "iram"}, {"instruction_rom", "irom"}, {"local_ram", "dtram"},
    {"local_rom", "dtrom"},      {"external_ram", "sdram"},
};

static char *join(assembler *as, const char *first, const char *second, const char *third)
{
    size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *text = asm_allocate(as, size);
    (void)snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

void asm_enter_segment(assembler *as, const char *name)
{
    for (size_t i = 0; i < sizeof SEGMENT_SYNONYMS / sizeof SEGMENT_SYNONYMS[0]; i++)
        if (strcmp(name, SEGMENT_SYNONYMS[i][0]) == 0)
            name = SEGMENT_SYNONYMS[i][1];
    asm_segment **link = &as->segments;
    for (int count = 1; *link && strcmp((*link)->name, name) != 0; link = &(*link)->next)
        if (++count > ASM_MAX_SEGMENTS)
            asm_fail(as, "there are more than %d segments", ASM_MAX_SEGMENTS);
    if (!*link) {
        *link = asm_allocate(as, sizeof(asm_segment));
        **link = (asm_segment){.name = name, .place = as->place};
    }
    as->segment = *link;
}

static void parse_segment(assembler *as, const directive *self)
{
    (void)self;
    asm_enter_segment(as, asm_take(as, TOKEN_NAME, "the segment's name")->text);
}

static void parse_standard_segment(assembler *as, const directive *self)
{
    asm_enter_segment(as, self->name + 1);
}

static void define_for_overlay(assembler *as, const char *suffix, asm_symbol_kind kind)
{
    asm_symbol *symbol = asm_global_symbol(as, join(as, "_", as->segment->name, suffix));
    asm_define(as, symbol, kind);
    symbol->segment = as->segment;
}

static void parse_overlay(assembler *as, const directive *self)
{
    parse_segment(as, self);
    if (as->segment->is_overlay)
        return;
    as->segment->is_overlay = true;
    define_for_overlay(as, "_start", SYMBOL_LOAD_ADDRESS);
    define_for_overlay(as, "_size", SYMBOL_SIZE);
}

static void parse_origin(assembler *as, const directive *self)
{
    (void)self;
    if (as->segment->origin || as->segment->item_count > 0)
        asm_fail(as, "the segment '%s' has begun already: start another for a new .origin", as->segment->name);
    as->segment->origin = asm_parse_expression(as);
    as->segment->place = as->place;
}

static void parse_start(assembler *as, const directive *self)
{
    (void)self;
    as->start = asm_parse_expression(as);
    as->start_place = as->place;
}

/* Without modules or linking, every name that is not local is visible already. */
static void parse_visibility(assembler *as, const directive *self)
{
    (void)self;
    do
        asm_take(as, TOKEN_NAME, "a name");
    while (asm_accept(as, ","));
}

static void parse_numbers(assembler *as, const directive *self)
{
    uint32_t alignment = self->alignment;
    do {
        asm_item *item = asm_add_item(as, ITEM_NUMBER, alignment);
        item->unit = self->unit;
        item->expression = asm_parse_expression(as);
        alignment = 1;
    } while (asm_accept(as, ","));
}

static void parse_space(assembler *as, const directive *self)
{
    asm_item *item = asm_add_item(as, ITEM_SPACE, self->alignment);
    item->unit = self->unit;
    item->expression = asm_parse_expression(as);
}

static void parse_align(assembler *as, const directive *self)
{
    double wanted = self->alignment ? self->alignment : asm_parse_constant(as);
    if (!(wanted >= 1 && wanted <= MAX_ALIGNMENT))
        asm_fail(as, "an alignment must be from 1 to %d", MAX_ALIGNMENT);
    uint32_t alignment = 1;
    while (alignment < wanted)
        alignment *= 2;
    asm_add_item(as, ITEM_ALIGN, alignment);
}

/* Reads what follows a backslash. */
static uint8_t unescape(assembler *as, const char **text)
{
    if (**text == '"' || **text == '\\')
        return (uint8_t) * (*text)++;
    if (strspn(*text, "01234567") < OCTAL_DIGITS || **text > '3')
        asm_fail(as, "a backslash must come before \", \\ or three octal digits, such as \\012 for a new line");
    int code = 0;
    for (int i = 0; i < OCTAL_DIGITS; i++)
        code = code * 8 + *(*text)++ - '0';
    return (uint8_t)code;
}

static void parse_text(assembler *as, const directive *self)
{
    const char *text = asm_take(as, TOKEN_STRING, "a string")->text;
    uint8_t *bytes = asm_allocate(as, strlen(text) + 1);
    uint32_t size = 0;
    while (*text) {
        char c = *text++;
        bytes[size++] = c == '\\' ? unescape(as, &text) : (uint8_t)c;
    }
    asm_item *item = asm_add_item(as, ITEM_BYTES, 1);
    item->bytes = bytes;
    item->unit = size + self->unit;
}

static const char *path_beside(assembler *as, const char *file, const char *name)
{
    const char *slash = strrchr(file, '/');
    if (!slash || name[0] == '/')
        return name;
    return join(as, asm_copy_text(as, file, (size_t)(slash - file)), "/", name);
}

static void parse_include(assembler *as, const directive *self)
{
    (void)self;
    const char *path = path_beside(as, as->input.file, asm_take(as, TOKEN_STRING, "a file's name in quotes")->text);
    struct stat status;
    if (stat(path, &status) != 0)
        asm_fail(as, "cannot include %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        asm_fail(as, "cannot include %s: it is not a regular file", path);
    char *text = asm_allocate(as, (size_t)status.st_size);
    FILE *file = fopen(path, "rb");
    if (!file)
        asm_fail(as, "cannot include %s: %s", path, strerror(errno));
    size_t size = fread(text, 1, (size_t)status.st_size, file);
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        asm_fail(as, "cannot read %s", path);
    asm_parse(as, path, asm_tokenize(as, text, size), NULL);
}

static void parse_macro(assembler *as, const directive *self)
{
    (void)self;
    asm_define_macro(as);
}

static void parse_cache_switch(assembler *as, const directive *self)
{
    as->is_cached = self->unit;
}

static void parse_hazard_switch(assembler *as, const directive *self)
{
    as->allows_hazards = self->unit;
}

static void parse_error(assembler *as, const directive *self)
{
    (void)self;
    asm_fail(as, "%s", asm_take(as, TOKEN_STRING, "a message in quotes")->text);
}

static const directive DIRECTIVES[] = {
    {".segment", parse_segment, 0, 0},
    {".section", parse_segment, 0, 0},
    {".text", parse_standard_segment, 0, 0},
    {".data", parse_standard_segment, 0, 0},
    {".bss", parse_standard_segment, 0, 0},
    {".overlay", parse_overlay, 0, 0},
    {".origin", parse_origin, 0, 0},
    {".start", parse_start, 0, 0},
    {".export", parse_visibility, 0, 0},
    {".import", parse_visibility, 0, 0},
    {".dc.b", parse_numbers, 1, 1},
    {".dc.w", parse_numbers, 2, 2},
    {".dc.s", parse_numbers, 4, 4},
    {".dc.sv", parse_numbers, 2, 8},
    {".dc.v", parse_numbers, 4, 16},
    {".ds.b", parse_space, 1, 1},
    {".ds.w", parse_space, 2, 2},
    {".ds.s", parse_space, 4, 4},
    {".ds.sv", parse_space, 8, 8},
    {".ds.v", parse_space, 16, 16},
    {".ascii", parse_text, 0, 0},
    {".asciiz", parse_text, 1, 0},
    {".align", parse_align, 0, 0},
    {".align.s", parse_align, 0, 4},
    {".align.sv", parse_align, 0, 8},
    {".align.v", parse_align, 0, 16},
    {".include", parse_include, 0, 0},
    {".macro", parse_macro, 0, 0},
    {".cache", parse_cache_switch, true, 0},
    {".nocache", parse_cache_switch, false, 0},
    {".nowarnings", parse_hazard_switch, true, 0},
    {".warnings", parse_hazard_switch, false, 0},
    {".error", parse_error, 0, 0},
};

void asm_parse_directive(assembler *as, const char *name)
{
    for (size_t i = 0; i < sizeof DIRECTIVES / sizeof DIRECTIVES[0]; i++) {
        if (strcasecmp(name, DIRECTIVES[i].name) == 0) {
            DIRECTIVES[i].parse(as, &DIRECTIVES[i]);
            return;
        }
    }
    asm_fail(as, "%s is not a directive here", name);
}

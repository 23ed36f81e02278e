/* Directives, other than those for data and for conditional assembly. */
#include "isa/asm/state.h"

#include <string.h>

typedef struct directive {
    const char *name;
    void (*parse)(assembler *as, const struct directive *self);
    bool setting; /* of a switch, or which of a pair this is */
    bool may_be_in_packet;
} directive;

static void parse_segment(assembler *as, const directive *self)
{
    asm_enter_segment(as, asm_take(as, TOKEN_NAME, "the segment's name")->text);
    as->segment->is_overlay = as->segment->is_overlay || self->setting;
    if (asm_accept(as, ","))
        as->segment->most_bytes = (uint32_t)asm_parse_constant(as, "the segment's greatest size", 1, INT32_MAX);
}

static void parse_standard_segment(assembler *as, const directive *self)
{
    asm_enter_segment(as, self->name + 1);
}

static void parse_origin(assembler *as, const directive *self)
{
    (void)self;
    if (as->segment->item_count > 0)
        asm_fail(as, "the segment '%s' has begun already: start another for a new .origin", as->segment->name);
    as->segment->origin = asm_parse_expression(as);
    as->segment->has_origin = true;
    as->segment->place = as->place;
    if (!asm_accept(as, ","))
        return;
    /* The second address is ours, for disassembled source. */
    if (!as->segment->is_overlay)
        asm_fail(as, "only an overlay is stored apart from its origin");
    as->segment->load_address = (uint32_t)asm_parse_constant(as, "the load address", INT32_MIN, INT32_MAX);
    as->segment->has_given_store = true;
}

static void parse_link_base(assembler *as, const directive *self)
{
    (void)self;
    as->link_base = (uint32_t)asm_parse_constant(as, "the address", INT32_MIN, INT32_MAX);
    as->link_base_place = as->place;
    as->has_link_base = true;
    if (asm_accept(as, ","))
        as->most_linked_bytes = (uint32_t)asm_parse_constant(as, "the greatest size", 1, INT32_MAX);
}

static void parse_start(assembler *as, const directive *self)
{
    (void)self;
    as->start = asm_parse_expression(as);
    as->start_place = as->place;
    as->has_start = true;
}

static void parse_visibility(assembler *as, const directive *self)
{
    (void)self;
    do
        asm_export(as, asm_take(as, TOKEN_NAME, "a name"));
    while (asm_accept(as, ","));
}

static void parse_module(assembler *as, const directive *self)
{
    (void)self;
    asm_symbol *name = asm_at_statement_end(as) ? NULL : asm_take(as, TOKEN_NAME, "the module's name")->symbol;
    if (name && !name->module_scope)
        name->module_scope = ++as->scope_count;
    as->module = name;
    as->scope = ++as->scope_count;
}

static void parse_common(assembler *as, const directive *self)
{
    asm_parse_common(as, self->setting);
}

/* A string before the file's name is a prefix for the vendor's debugger. */
static void parse_include(assembler *as, const directive *self)
{
    (void)self;
    const char *name = asm_take(as, TOKEN_STRING, "a file's name in quotes")->text;
    if (as->input->token->kind == TOKEN_STRING)
        name = as->input->token++->text;
    if (!asm_at_statement_end(as))
        asm_fail_expecting(as, "the end of the line");
    asm_push_file(as, asm_include_text(as, name));
}

static void parse_macro(assembler *as, const directive *self)
{
    (void)self;
    asm_define_macro(as);
}

static void parse_macro_end(assembler *as, const directive *self)
{
    asm_fail(as, "%s has no .macro", self->name);
}

static void parse_define(assembler *as, const directive *self)
{
    (void)self;
    asm_parse_define(as);
}

static void parse_revision(assembler *as, const directive *self)
{
    (void)self;
    int32_t revision = asm_parse_constant(as, "the revision", 1, INT32_MAX);
    if (revision > ASM_LATEST_REVISION)
        asm_warn(as, "the language's latest revision is %d, and this counts as that", ASM_LATEST_REVISION);
    as->revision = revision < ASM_LATEST_REVISION ? revision : ASM_LATEST_REVISION;
}

static void parse_cache_switch(assembler *as, const directive *self)
{
    as->is_cached = self->setting;
}

static void parse_warning_switch(assembler *as, const directive *self)
{
    as->is_quiet = self->setting;
}

static void parse_message(assembler *as, const directive *self)
{
    const char *message = asm_take_strings(as, "a message in quotes");
    if (self->setting)
        asm_fail(as, "%s", message);
    asm_warn(as, "%s", message);
}

static void ignore_line(assembler *as, const directive *self)
{
    (void)self;
    asm_skip_line(as);
}

static void parse_debug_record(assembler *as, const directive *self)
{
    if (!asm_makes_object(as))
        asm_skip_line(as);
    else if (strcmp(self->name, ".file") == 0)
        asm_parse_file_record(as);
    else if (strcmp(self->name, ".ln") == 0)
        asm_parse_line_record(as);
    else
        asm_parse_symbol_record(as);
}

static const directive DIRECTIVES[] = {
    {".segment", parse_segment, false, false},
    {".section", parse_segment, false, false},
    {".overlay", parse_segment, true, false},
    {".text", parse_standard_segment, false, false},
    {".data", parse_standard_segment, false, false},
    {".bss", parse_standard_segment, false, false},
    {".origin", parse_origin, false, false},
    {".linkbase", parse_link_base, false, false},
    {".start", parse_start, false, false},
    {".export", parse_visibility, false, false},
    {".import", parse_visibility, false, false},
    {".module", parse_module, false, false},
    {".comm", parse_common, true, false},
    {".lcomm", parse_common, false, false},
    {".include", parse_include, false, false},
    {"#include", parse_include, false, false},
    {"#define", parse_define, false, true},
    {".macro", parse_macro, false, false},
    {".mend", parse_macro_end, false, true},
    {".revision", parse_revision, false, false},
    {".cache", parse_cache_switch, true, false},
    {".nocache", parse_cache_switch, false, false},
    {".nowarnings", parse_warning_switch, true, false},
    {".warnings", parse_warning_switch, false, false},
    {".error", parse_message, true, true},
    {"#error", parse_message, true, true},
    {".warn", parse_message, false, true},
    {".file", parse_debug_record, false, true},
    {".ln", parse_debug_record, false, true},
    {".def", parse_debug_record, false, true},

    /* For llama's scheduler, and for C. */
    {".optimize", ignore_line, false, true},
    {".nooptimize", ignore_line, false, true},
    {"#line", ignore_line, false, true},
    {"#pragma", ignore_line, false, true},
};

void asm_parse_directive(assembler *as, const asm_token *name)
{
    const directive *found = NULL;
    for (size_t i = 0; i < sizeof DIRECTIVES / sizeof DIRECTIVES[0] && !found; i++)
        if (asm_is_word(name, DIRECTIVES[i].name))
            found = &DIRECTIVES[i];
    if (as->is_in_packet && !(found && found->may_be_in_packet))
        asm_fail(as, "%s cannot be inside the packet opened at line %u", name->text, as->packet_place.line);
    if (found)
        found->parse(as, found);
    else if (!asm_parse_data_directive(as, name))
        asm_fail(as, "there is no directive %s", name->text);
}

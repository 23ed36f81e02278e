/* The directives that lay down numbers, text, files, space and alignment. */
#include "isa/asm/state.h"
#include "isa/base/bytes.h"

#include <string.h>

enum { LARGEST_ALIGNMENT_LOG = 15, OCTAL_DIGITS = 3, SCALAR_BYTES = 4 };

typedef struct data_directive {
    const char *name;
    void (*parse)(assembler *as, const struct data_directive *self);
    uint8_t width;     /* bytes in each number or unit; for text, the zeros after it */
    uint8_t alignment; /* llama's, which is not always its manual's */
    uint8_t needs;     /* the alignment that a load of this kind needs */
} data_directive;

static void add_bytes(assembler *as, const data_directive *self, const uint8_t *bytes, size_t size)
{
    asm_item *item = asm_add_item(as, ITEM_BYTES, self->alignment);
    item->bytes = bytes;
    item->size = (uint32_t)size;
    item->unit = self->needs;
}

static void write_number(assembler *as, void *subject)
{
    const asm_fixup *fixup = subject;
    as->place = fixup->place;
    asm_value value = asm_evaluate(as, &fixup->expression);
    if (value.base && as->has_gaps) /* its line may have been the one that made no item */
        return;
    if (value.base && fixup->width == SCALAR_BYTES && !fixup->is_float) {
        asm_add_relocation(as, fixup->segment, fixup->segment->items[fixup->item].address + fixup->offset,
                           (asm_link){value.base, asm_addend(as, value), OBJECT_IN_WORD});
        return;
    }
    if (value.base)
        asm_fail(as, "only the linker knows this address, and it needs a 32-bit integer to put it in");
    uint32_t number = fixup->is_float ? asm_float_bits(as, value) : asm_integer(as, value);
    int64_t limit = INT64_C(1) << (8 * fixup->width);
    if ((int32_t)number >= limit || (int32_t)number < -limit / 2)
        asm_warn(as, "%d does not fit in %d bits, and only the lowest are kept", (int32_t)number, 8 * fixup->width);
    isa_put_bytes(fixup->bytes, fixup->width, number);
}

void asm_apply_fixups(assembler *as)
{
    for (asm_fixup *fixup = as->fixups; fixup; fixup = fixup->next)
        asm_try(as, write_number, fixup);
}

static void parse_list(assembler *as, const data_directive *self, bool is_float)
{
    size_t most = 1;
    for (const asm_token *token = as->input->token; token->kind != TOKEN_NEWLINE; token++)
        most += asm_is_mark(token, ",");
    uint8_t *bytes = asm_allocate(as, most * self->width);
    asm_place statement = as->place;
    size_t size = 0;
    do {
        asm_fixup fixup = {
            asm_place_of(as, as->input->token), .bytes = bytes + size, self->width, is_float, as->segment,
            (uint32_t)as->segment->item_count,  (uint32_t)size};
        fixup.expression = asm_parse_expression(as);
        size += self->width;
        if (fixup.expression.node) {
            asm_fixup *kept = asm_copy(as, &fixup, sizeof fixup);
            *(as->last_fixup ? &as->last_fixup->next : &as->fixups) = kept;
            as->last_fixup = kept;
        } else {
            write_number(as, &fixup);
        }
    } while (asm_accept(as, ","));
    as->place = statement;
    add_bytes(as, self, bytes, size);
}

static void parse_numbers(assembler *as, const data_directive *self)
{
    parse_list(as, self, false);
}

static void parse_floats(assembler *as, const data_directive *self)
{
    parse_list(as, self, true);
}

static void parse_space(assembler *as, const data_directive *self)
{
    asm_add_space(as, asm_parse_expression(as), self->width, self->alignment);
}

uint32_t asm_parse_alignment(assembler *as)
{
    int32_t wanted = asm_parse_constant(as, "an alignment", 0, 1 << LARGEST_ALIGNMENT_LOG);
    uint32_t alignment = 1;
    while (alignment < (uint32_t)wanted)
        alignment *= 2;
    return alignment;
}

/* ",nop" is ours. llama's gap is always zeros, which run as add r0,r0. */
static void add_alignment(assembler *as, uint32_t alignment, bool has_operand)
{
    bool has_nops = has_operand ? asm_accept(as, ",") : !asm_at_statement_end(as);
    if (has_nops && !asm_is_word(as->input->token, "nop"))
        asm_fail_expecting(as, "nop");
    as->input->token += has_nops;
    asm_add_item(as, has_nops ? ITEM_NOPS : ITEM_ALIGN, alignment);
}

static void parse_align(assembler *as, const data_directive *self)
{
    add_alignment(as, self->alignment ? self->alignment : asm_parse_alignment(as), !self->alignment);
}

static void parse_align_log(assembler *as, const data_directive *self)
{
    (void)self;
    add_alignment(as, 1U << asm_parse_constant(as, "the power of two", 0, LARGEST_ALIGNMENT_LOG), true);
}

/* Reads what follows a backslash. */
static uint8_t unescape(assembler *as, const char **text)
{
    if (**text == '"' || **text == '\\')
        return (uint8_t) * (*text)++;
    int code = 0;
    int count = 0;
    for (; count < OCTAL_DIGITS && **text >= '0' && **text <= '7'; count++)
        code = code * 8 + *(*text)++ - '0';
    if (count == 0)
        asm_warn(as, "this backslash is kept, as in llama: the escapes are \\\", \\\\ and octal, such as \\012");
    return count ? (uint8_t)code : '\\';
}

static void parse_text(assembler *as, const data_directive *self)
{
    const char *text = asm_take_strings(as, "a string");
    uint8_t *bytes = asm_allocate(as, strlen(text) + 1);
    size_t size = 0;
    while (*text) {
        char c = *text++;
        bytes[size++] = c == '\\' ? unescape(as, &text) : (uint8_t)c;
    }
    add_bytes(as, self, bytes, size + self->width);
}

static void parse_binary_file(assembler *as, const data_directive *self)
{
    size_t size = 0;
    const uint8_t *bytes = asm_include_bytes(as, asm_take(as, TOKEN_STRING, "a file's name in quotes")->text, &size);
    add_bytes(as, self, bytes, size);
    /* llama's manual promises this, but llama leaves it out, and C code takes the label that follows for the end. */
    if (!asm_makes_object(as))
        asm_add_item(as, ITEM_ALIGN, SCALAR_BYTES);
}

static const data_directive DIRECTIVES[] = {
    {".dc.s", parse_numbers, 4, 4, 4},   {".dc.b", parse_numbers, 1, 1, 1},   {".dc.w", parse_numbers, 2, 2, 2},
    {".dc.l", parse_numbers, 4, 4, 4},   {".dc.sv", parse_numbers, 2, 4, 8},  {".dc.v", parse_numbers, 4, 8, 16},
    {".duc.w", parse_numbers, 2, 2, 1},  {".duc.s", parse_numbers, 4, 4, 1},  {".byte", parse_numbers, 1, 1, 1},
    {".word", parse_numbers, 2, 2, 2},   {".long", parse_numbers, 4, 4, 4},   {".float", parse_floats, 4, 4, 4},
    {".ds.b", parse_space, 1, 1, 1},     {".ds.w", parse_space, 2, 2, 2},     {".ds.s", parse_space, 4, 4, 4},
    {".ds.l", parse_space, 4, 4, 4},     {".ds.sv", parse_space, 8, 8, 8},    {".ds.v", parse_space, 16, 16, 16},
    {".ascii", parse_text, 0, 1, 1},     {".asciiz", parse_text, 1, 1, 1},    {".binclude", parse_binary_file, 1, 4, 4},
    {".align", parse_align, 0, 0, 0},    {".align.w", parse_align, 0, 2, 0},  {".align.s", parse_align, 0, 4, 0},
    {".align.sv", parse_align, 0, 8, 0}, {".align.v", parse_align, 0, 16, 0}, {".alignlog", parse_align_log, 0, 0, 0},
};

bool asm_parse_data_directive(assembler *as, const asm_token *name)
{
    for (size_t i = 0; i < sizeof DIRECTIVES / sizeof DIRECTIVES[0]; i++) {
        if (asm_is_word(name, DIRECTIVES[i].name)) {
            DIRECTIVES[i].parse(as, &DIRECTIVES[i]);
            return true;
        }
    }
    return false;
}

/* The assembler's errors and memory. */
#include "isa/asm/state.h"

#include <ctype.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 32 << 10, CAUSE_BYTES = 512, FIRST_CAPACITY = 16 };

struct asm_block {
    struct asm_block *next;
    size_t size, used;
    alignas(max_align_t) uint8_t bytes[];
};

static _Noreturn void fail_with(assembler *as, const char *cause)
{
    const asm_place *use = as->place.macro_use;
    while (use && use->macro_use)
        use = use->macro_use;
    if (use)
        isa_fail(as->error, "%s:%d: error: %s (in the macro used at %s:%d)", as->place.file, as->place.line, cause,
                 use->file, use->line);
    else
        isa_fail(as->error, "%s:%d: error: %s", as->place.file, as->place.line, cause);
    longjmp(as->on_error, 1);
}

void asm_fail(assembler *as, const char *format, ...)
{
    char cause[CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail_with(as, cause);
}

bool asm_fail_if_settled(assembler *as, const char *format, ...)
{
    as->has_put_off_error = true;
    if (!as->is_settled)
        return false;
    char cause[CAUSE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail_with(as, cause);
}

void *asm_allocate(assembler *as, size_t size)
{
    if (size > ASM_MAX_MEMORY || as->allocated + size > ASM_MAX_MEMORY)
        asm_fail(as, "the source needs more than %d MB of memory", ASM_MAX_MEMORY >> 20);
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct asm_block *block = as->blocks;
    if (!block || block->size - block->used < size) {
        size_t block_size = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        block = calloc(1, sizeof *block + block_size);
        if (!block)
            asm_fail(as, "out of memory");
        block->next = as->blocks;
        block->size = block_size;
        as->blocks = block;
    }
    as->allocated += size;
    block->used += size;
    return block->bytes + block->used - size;
}

void *asm_grow(assembler *as, const void *array, size_t count, size_t *capacity, size_t item_size)
{
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    void *grown = asm_allocate(as, *capacity * item_size);
    return count ? memcpy(grown, array, count * item_size) : grown;
}

void asm_free_all(assembler *as)
{
    while (as->blocks) {
        struct asm_block *next = as->blocks->next;
        free(as->blocks);
        as->blocks = next;
    }
}

char *asm_copy_text(assembler *as, const char *text, size_t length)
{
    return memcpy(asm_allocate(as, length + 1), text, length);
}

char *asm_lower_case(assembler *as, const char *text)
{
    char *copy = asm_copy_text(as, text, strlen(text));
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

/* The assembler's memory: an arena, and the few arrays that grow. */
#include "isa/asm/state.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 32 << 10, FIRST_CAPACITY = 16, ALIGNMENT = 8 };

struct asm_chunk {
    struct asm_chunk *next;
    size_t size, used;
    alignas(ALIGNMENT) uint8_t bytes[];
};

static void count_memory(assembler *as, size_t size)
{
    if (size > ASM_MAX_MEMORY || as->allocated + size > ASM_MAX_MEMORY)
        asm_stop(as, "the source needs more than %d MB of memory", ASM_MAX_MEMORY >> 20);
    as->allocated += size;
}

/* A large request has a chunk to itself, behind the one that is being filled. */
static struct asm_chunk *add_chunk(assembler *as, size_t size)
{
    bool is_large = size > CHUNK_BYTES / 4;
    struct asm_chunk *chunk = calloc(1, sizeof *chunk + (is_large ? size : CHUNK_BYTES));
    if (!chunk)
        asm_stop(as, "out of memory");
    struct asm_chunk **link = is_large && as->chunks ? &as->chunks->next : &as->chunks;
    chunk->size = is_large ? size : CHUNK_BYTES;
    chunk->next = *link;
    *link = chunk;
    return chunk;
}

void *asm_allocate(assembler *as, size_t size)
{
    count_memory(as, size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    struct asm_chunk *chunk = as->chunks;
    if (!chunk || chunk->size - chunk->used < size)
        chunk = add_chunk(as, size);
    chunk->used += size;
    return chunk->bytes + chunk->used - size;
}

void *asm_grow(assembler *as, void *array, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return array;
    size_t more = count ? count / 2 : FIRST_CAPACITY;
    count_memory(as, more * item_size);
    void *grown = realloc(array, (count + more) * item_size);
    if (!grown)
        asm_stop(as, "out of memory");
    *capacity = count + more;
    return grown;
}

void *asm_grow_in_arena(assembler *as, void *array, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity)
        return array;
    *capacity = count ? 2 * count : FIRST_CAPACITY;
    void *grown = asm_allocate(as, *capacity * item_size);
    return count ? memcpy(grown, array, count * item_size) : grown;
}

void asm_free_all(assembler *as)
{
    for (asm_segment *segment = as->segments; segment; segment = segment->next)
        free(segment->items);
    for (int i = 0; as->inputs && i < ASM_MAX_NESTING && as->inputs[i].tokens; i++)
        free(as->inputs[i].tokens);
    free(as->listed_lines);
    while (as->chunks) {
        struct asm_chunk *next = as->chunks->next;
        free(as->chunks);
        as->chunks = next;
    }
}

void *asm_copy(assembler *as, const void *bytes, size_t size)
{
    void *copy = asm_allocate(as, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *asm_copy_text(assembler *as, const char *text, size_t length)
{
    char *copy = asm_allocate(as, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *asm_format(assembler *as, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = asm_allocate(as, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

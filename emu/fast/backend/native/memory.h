/* Memory for native code, which is never writable and executable at once. */
#ifndef EMU_FAST_BACKEND_NATIVE_MEMORY_H
#define EMU_FAST_BACKEND_NATIVE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum { CODE_MEMORY_BYTES = 24 << 20 };

typedef struct {
    uint8_t *bytes; /* NULL until it is reserved */
    uint32_t page_bytes;
} code_memory;

bool code_memory_reserve(code_memory *memory);
void code_memory_release(code_memory *memory);

/* The bytes from `first` up to `end` may be written between these two. Nothing in their pages can run meanwhile. */
bool code_memory_open(const code_memory *memory, uint32_t first, uint32_t end);
bool code_memory_seal(const code_memory *memory, uint32_t first, uint32_t end);

#endif

#include "emu/fast/backend/native/memory.h"

#include <stddef.h>
#include <sys/mman.h>
#include <unistd.h>

bool code_memory_reserve(code_memory *memory)
{
    long page_bytes = sysconf(_SC_PAGESIZE);
    if (page_bytes <= 0)
        return false;
    void *bytes = mmap(NULL, CODE_MEMORY_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *memory = (code_memory){bytes == MAP_FAILED ? NULL : bytes, (uint32_t)page_bytes};
    return memory->bytes;
}

void code_memory_release(code_memory *memory)
{
    if (memory->bytes)
        munmap(memory->bytes, CODE_MEMORY_BYTES);
    memory->bytes = NULL;
}

static bool protect(const code_memory *memory, uint32_t first, uint32_t end, int protection)
{
    uint32_t page = first - first % memory->page_bytes;
    return mprotect(memory->bytes + page, end - page, protection) == 0;
}

bool code_memory_open(const code_memory *memory, uint32_t first, uint32_t end)
{
    return protect(memory, first, end, PROT_READ | PROT_WRITE);
}

/* Only on x86 does the instruction cache see stores by itself. */
bool code_memory_seal(const code_memory *memory, uint32_t first, uint32_t end)
{
    if (!protect(memory, first, end, PROT_READ | PROT_EXEC))
        return false;
    __builtin___clear_cache((char *)memory->bytes + first, (char *)memory->bytes + end);
    return true;
}

/* Large blocks of zeros. They start on a page, as calloc's do not, and take memory only where they are used. */
#ifndef ISA_BASE_PAGES_H
#define ISA_BASE_PAGES_H

#include <stddef.h>
#include <sys/mman.h>

/* NULL if there is no memory. */
static inline void *pages_allocate(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

static inline void pages_free(void *pages, size_t size)
{
    munmap(pages, size);
}

#endif

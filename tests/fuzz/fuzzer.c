/* libFuzzer's side of the target that ARIES_FUZZ names. With ARIES_FUZZ_SEEDS, it first puts the seeds there. */
#include "tests/fast/random.h"
#include "tests/fuzz/targets.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

enum { RANDOM_SEEDS = 64, PAGE_BYTES = 4096, HUGE_BYTES = 8 << 20 };

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t most);

static const fuzz_target *target;

static void write_seed(void *folder, const char *name, const uint8_t *bytes, size_t size)
{
    (void)name;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%016llx", (char *)folder, (unsigned long long)XXH3_64bits(bytes, size));
    fuzz_write(path, bytes, size);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("ARIES_FUZZ");
    for (target = fuzz_targets; target->name; target++) {
        if (!name)
            printf("%s %zu\n", target->name, target->most_bytes);
        else if (strcmp(target->name, name) == 0)
            break;
    }
    if (!target->name)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    if (getenv("ARIES_FUZZ_SEEDS"))
        fuzz_each_seed(target, RANDOM_SEEDS, write_seed, getenv("ARIES_FUZZ_SEEDS"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fuzz_run(target, bytes, size);
    return 0;
}

/* The targets that run the chip are slow, so half of their inputs get a whole stretch of new choices. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t most, unsigned seed)
{
    random_source random = {seed};
    if (!target->is_choices || size == 0 || random_bits(&random) % 2)
        return LLVMFuzzerMutate(bytes, size, most);
    size_t start = random_between(&random, 0, (uint32_t)size - 1);
    size_t end = random_between(&random, (uint32_t)start + 1, (uint32_t)most);
    for (size_t i = start; i < end; i++)
        bytes[i] = (uint8_t)random_bits(&random);
    return end > size ? end : size;
}

/* These names are ASan's and Check's. NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

/* Under ASan each machine has fresh pages, and faulting them in would take most of the time. */
void __sanitizer_malloc_hook(const volatile void *block, size_t size)
{
    if (size >= HUGE_BYTES)
        madvise((char *)block - (uintptr_t)block % PAGE_BYTES, size, MADV_HUGEPAGE);
}

/* Check's assertions, without its runner. */
void _mark_point(const char *file, int line)
{
    (void)file, (void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...)
{
    va_list arguments;
    va_start(arguments, msg);
    dprintf(STDERR_FILENO, "%s:%d: ", file, line);
    vdprintf(STDERR_FILENO, msg ? msg : expr, arguments);
    dprintf(STDERR_FILENO, "\n");
    va_end(arguments);
    abort();
}

/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

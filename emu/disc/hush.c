#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for fopencookie */

#include "emu/disc/hush.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Only the GNU C library lets a program replace its streams. */
#ifdef __GLIBC__

static _Thread_local bool is_hushed;
static FILE *_Atomic usual;

static ssize_t pass_on(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    return (ssize_t)(is_hushed ? size : fwrite(bytes, 1, size, usual));
}

static void set_hushed(bool hushes)
{
    static FILE *filter; /* never closed, since another thread may have just taken it for stderr */
    if (!filter && (filter = fopencookie(NULL, "w", (cookie_io_functions_t){.write = pass_on})))
        (void)setvbuf(filter, NULL, _IONBF, 0);
    if (!filter)
        return;
    if (hushes)
        usual = stderr;
    stderr = hushes ? filter : usual;
    is_hushed = hushes;
}

#else

static void set_hushed(bool hushes)
{
    (void)hushes;
}

#endif

void hush_begin(void)
{
    pthread_mutex_lock(&lock);
    set_hushed(true);
}

void hush_end(void)
{
    set_hushed(false);
    pthread_mutex_unlock(&lock);
}

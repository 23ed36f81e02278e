#include "emu/disc/hush.h"

#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Only the GNU C library lets a program replace its streams. */
static void swap_streams(void)
{
#ifdef __GLIBC__
    static FILE *other; /* never closed, since another thread may have just taken it for stderr */
    static char unread[1];
    other = other ? other : fmemopen(unread, sizeof unread, "r");
    if (other) {
        FILE *usual = stderr;
        stderr = other;
        other = usual;
    }
#endif
}

void hush_begin(void)
{
    pthread_mutex_lock(&lock);
    swap_streams();
}

void hush_end(void)
{
    swap_streams();
    pthread_mutex_unlock(&lock);
}

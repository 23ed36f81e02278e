/* The host's time, for pacing and for saying how fast a run was. The guest never sees it. */
#ifndef EMU_IO_HOST_CLOCK_H
#define EMU_IO_HOST_CLOCK_H

#include <time.h>

static inline double host_clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#endif

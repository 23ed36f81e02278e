/*
 * A run's sound, for comparing with that of a faster or slower run. When the sound starts does not matter. The log is a
 * temporary file, made at the first sample that is not silent.
 */
#ifndef EMU_TOOLS_COMPARE_SOUND_LOG_H
#define EMU_TOOLS_COMPARE_SOUND_LOG_H

#include "emu/aries.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    uint64_t count;   /* of samples that were not silent */
    uint64_t silence; /* samples since the last of those */
    bool has_failed;
} sound_log;

/* An aries_listener, whose context is the log. */
void sound_log_hear(void *context, const int16_t *samples, size_t frames, uint32_t rate);

void sound_log_close(sound_log *log);

/* Whether it was playing until just now. */
bool sound_log_is_playing(const sound_log *log);

/* Looks for a difference, as far as both logs go. Pauses may be of other lengths only if `may_hurry`. */
bool sound_log_describe_difference(sound_log *before, sound_log *after, bool may_hurry, aries_error *text);

#endif

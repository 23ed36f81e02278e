#include "emu/tools/compare/sound_log.h"

#include "emu/io/number.h"

#include <stdlib.h>

/* A silence of fewer samples is part of the wave. A pause may be longer by a part of a second, for a buffer's sake. */
enum { LEAST_PAUSE = 256, PAUSE_SLACK_PARTS = 30 };

typedef struct {
    uint64_t silence_before;
    uint32_t rate;
    int16_t left, right;
} logged_sample;

void sound_log_hear(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    sound_log *log = context;
    for (const int16_t *pair = samples; pair < samples + 2 * frames && !log->has_failed; pair += 2) {
        if (!pair[0] && !pair[1]) {
            log->silence++;
            continue;
        }
        logged_sample sample = {log->count ? log->silence : 0, rate, pair[0], pair[1]};
        if (!log->file)
            log->file = tmpfile();
        log->has_failed = !log->file || fwrite(&sample, sizeof sample, 1, log->file) != 1;
        log->silence = 0;
        log->count++;
    }
}

void sound_log_close(sound_log *log)
{
    if (log->file)
        fclose(log->file);
}

bool sound_log_is_playing(const sound_log *log)
{
    return log->count && log->silence < LEAST_PAUSE;
}

static bool is_same_silence(const logged_sample *one, const logged_sample *other, bool may_hurry)
{
    if (one->silence_before < LEAST_PAUSE || other->silence_before < LEAST_PAUSE)
        return one->silence_before == other->silence_before;
    return may_hurry ||
           llabs((long long)one->silence_before - (long long)other->silence_before) <= one->rate / PAUSE_SLACK_PARTS;
}

static bool describe_sample(const logged_sample *old, const logged_sample *new, bool may_hurry, double seconds,
                            aries_error *text)
{
    char *message = text->message;
    size_t room = sizeof text->message;
    if (old->rate != new->rate)
        snprintf(message, room, "%.3f s into it, the rate is %u, not %u", seconds, new->rate, old->rate);
    else if (old->left != new->left || old->right != new->right)
        snprintf(message, room, "%.3f s into it, a sample is (%d, %d), not (%d, %d)", seconds, new->left, new->right,
                 old->left, old->right);
    else if (!is_same_silence(old, new, may_hurry))
        snprintf(message, room, "%.3f s into it, a silence is %s samples long, not %s", seconds,
                 number_grouped(new->silence_before).text, number_grouped(old->silence_before).text);
    else
        return false;
    return true;
}

bool sound_log_describe_difference(sound_log *before, sound_log *after, bool may_hurry, aries_error *text)
{
    uint64_t count = before->count < after->count ? before->count : after->count;
    if (!count)
        return false;
    bool is_read = fseek(before->file, 0, SEEK_SET) == 0 && fseek(after->file, 0, SEEK_SET) == 0;
    bool differs = false;
    double seconds = 0;
    for (uint64_t i = 0; i < count && is_read && !differs; i++) {
        logged_sample old;
        logged_sample new;
        is_read = fread(&old, sizeof old, 1, before->file) == 1 && fread(&new, sizeof new, 1, after->file) == 1;
        differs = is_read && describe_sample(&old, &new, may_hurry, seconds, text);
        seconds += is_read ? (double)(old.silence_before + 1) / old.rate : 0;
    }
    before->has_failed |= !is_read || fseek(before->file, 0, SEEK_END) != 0 || fseek(after->file, 0, SEEK_END) != 0;
    return differs;
}

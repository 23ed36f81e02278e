/* A run's sound as a WAV file: 16-bit stereo, at the rate of the first sound that is not silence.
 */
#ifndef EMU_SESSION_WAV_FILE_H
#define EMU_SESSION_WAV_FILE_H

#include "emu/io/output_file.h"
#include "emu/io/resampler.h"

#include <sys/types.h>

typedef struct {
    output_stream stream; /* without a file if there is none */
    sound_resampler resampler;
    off_t start;     /* of the header, or -1 if it cannot be gone back to */
    uint32_t rate;   /* 0 while there has been only silence */
    double seconds;  /* of all the sound so far */
    uint64_t frames; /* written */
} wav_file;

/* `path` may be NULL, for no file. */
bool wav_file_open(wav_file *wav, const char *path, aries_error *error);

void wav_file_add(wav_file *wav, const int16_t *samples, size_t frames, uint32_t rate);

bool wav_file_has_failed(const wav_file *wav);

/* Puts the file in its place. */
bool wav_file_close(wav_file *wav, aries_error *error);

/* Removes the file, unless it was closed. */
void wav_file_free(wav_file *wav);

#endif

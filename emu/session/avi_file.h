/* A video to watch and to share: an AVI file of JPEG pictures, with 48 kHz sound. */
#ifndef EMU_SESSION_AVI_FILE_H
#define EMU_SESSION_AVI_FILE_H

#include "emu/io/output_file.h"
#include "emu/io/resampler.h"

typedef struct {
    output_stream stream; /* without a file unless it is recording */
    path_buffer path;
    sound_resampler resampler;
    int width, height;
    uint32_t frames, samples;
    uint32_t size; /* of the chunks so far */
    FILE *index;   /* in memory */
    char *index_bytes;
    size_t index_size;
} avi_file;

/* The pictures will have the size of this one. `avi` must not move until it is closed. */
bool avi_file_open(avi_file *avi, const char *path, const aries_picture *like, aries_error *error);

void avi_file_add_sound(avi_file *avi, const int16_t *samples, size_t frames, uint32_t rate);

/* False if the file has to be closed: it is full, the picture has another size, or a write has failed. */
bool avi_file_add_picture(avi_file *avi, const aries_picture *picture);

double avi_file_seconds(const avi_file *avi);

bool avi_file_close(avi_file *avi, aries_error *error);

#endif

/* Every frame of a run, as PNG files or as a YUV4MPEG2 stream. */
#ifndef EMU_SESSION_FILM_H
#define EMU_SESSION_FILM_H

#include "emu/aries.h"
#include "emu/io/output_file.h"

typedef struct {
    const char *folder;   /* or NULL */
    output_stream stream; /* without a file if there is none */
    int height;           /* of the stream's frames, once it has one */
    uint64_t first, last; /* of the frames in the folder that are this run's */
    bool has_failed;
    aries_error error; /* why, if it was a frame in the folder */
} run_film;

/* Either path may be NULL. */
bool film_open(run_film *film, const char *folder, const char *stream, aries_error *error);

/* At the end of a frame. */
void film_add_frame(run_film *film, aries_machine *machine);

/* Moves other runs' frames out of the way. `start` is the frame count at which this one began. False on any failure. */
bool film_close(run_film *film, uint64_t start, aries_error *error);

bool film_write_still(aries_machine *machine, const char *path, aries_error *error);

#endif

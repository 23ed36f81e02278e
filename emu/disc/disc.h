/* A program in a folder, an image or an archive, and the files that go with it. They are read in place. */
#ifndef EMU_DISC_DISC_H
#define EMU_DISC_DISC_H

#include "emu/disc/volume.h"

enum { DISC_MOST_NESTING = 4, DISC_MOST_INNER_ZIP_BYTES = 256 << 20 };

/* Where a guest's path starts: at the folder that stands for NUON, or at the disc's root. */
typedef enum { DISC_FILES, DISC_TOP, DISC_AREAS } disc_area;

/* Machines on several threads may share one. */
typedef struct nuon_disc nuon_disc;

/*
 * Finds the program in `volume`, which it takes over, on failure too. The user calls the volume `name`, and `inside` is
 * the rest of the path that they gave, which may be empty. Returns NULL on failure, with an error that names the file.
 */
nuon_disc *disc_open(disc_volume *volume, const char *name, const char *inside, aries_error *error);

/* The files in a NUON.CD, from a copy of its bytes. The error does not name the file. */
nuon_disc *disc_of_rom(const char *name, const uint8_t *bytes, size_t size, aries_error *error);

/* Takes NULL too. */
void disc_free(nuon_disc *disc);

/* The program's file, which the caller frees before the disc. The error does not name it. */
byte_source *disc_open_program(nuon_disc *disc, aries_error *error);

/*
 * Once the program has been read: lets its files lie any distance into a deflated image, and verifies the images and
 * archives that it is in. The error names the file.
 */
bool disc_end_search(nuon_disc *disc, aries_error *error);

/* The containers' remark number `*index`. Past the last, takes their count from that and returns false. Takes NULL too.
 */
bool disc_remark(const nuon_disc *disc, size_t *index, aries_error *remark);

/* Paths that go on through the containers: of the program, and of its NUON folder. */
const char *disc_program_path(const nuon_disc *disc);
const char *disc_files_path(const nuon_disc *disc);

/* The file that a cue sheet in the disc's containers led to, as such a path. NULL if there is none. */
const char *disc_track_path(const nuon_disc *disc);

/* The containers from the outside in. NULL past the last. */
const char *disc_container_name(const nuon_disc *disc, size_t index);

enum { DISC_LEAST_PADDING = 1 << 20 };

/* What decides whether a console starts the disc. In a folder or an archive, the disc may be a folder further in. */
typedef struct {
    bool is_image, is_raw_cd, has_udf;
    char program[VOLUME_PATH_BYTES + sizeof "NUON/"]; /* its path from the top of the disc */
    bool has_start_file;                              /* there is a nuon.run or a NUON.CD where a console looks */
    bool is_padded; /* the files whose paths sort before NUON.CD have DISC_LEAST_PADDING bytes */
} disc_layout;

disc_layout disc_layout_of(nuon_disc *disc);

/* Whether the containers hold a root of the disc that is not the NUON folder itself. */
bool disc_has_top(const nuon_disc *disc);

/* The area's folder, without links, if it is one of the host's; or NULL. If it is, use that and not the calls below. */
const char *disc_host_folder(const nuon_disc *disc, disc_area area);

/* These take a path in the area that has no `.` or `..`. The first returns 0 or an errno value. */
int disc_find(const nuon_disc *disc, disc_area area, const char *path,
              const volume_entry **file); /* NULL for a folder */

/* Name number `index` in a folder, with a slash if it is a folder's. Past the last it is empty. */
void disc_name_in_folder(const nuon_disc *disc, disc_area area, const char *path, uint32_t index,
                         char name[VOLUME_PATH_BYTES]);

/* Each returns a size in bytes, or -1 with the error set. A file is verified before any of it is read. */
int64_t disc_size(nuon_disc *disc, const volume_entry *file, aries_error *error);
int64_t disc_read(nuon_disc *disc, const volume_entry *file, uint64_t offset, void *bytes, size_t size,
                  aries_error *error);

#endif

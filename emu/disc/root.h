/*
 * The host's side of the guest's files. Those of the NUON folder lie under the root if the caller has set one, or else
 * with the program in its container. Functions that return a signed number give the host's errno value, negated, on
 * failure.
 */
#ifndef EMU_DISC_ROOT_H
#define EMU_DISC_ROOT_H

#include "emu/aries.h"
#include "emu/disc/disc.h"
#include "emu/disc/root_path.h"

enum { FILE_SLOTS = 32, FILE_CLOSED = -1 };

/* What a guest may do to a writable root once it is set. A reset or a loaded state does not start these again. */
enum { FILE_MOST_WRITTEN_BYTES = 1 << 30, FILE_MOST_CREATED = 4096 };

/* An open file: one of the host's, or one in a container. */
typedef struct {
    int descriptor;
    nuon_disc *disc;
    const volume_entry *member;
} host_file;

#define FILE_HOST_CLOSED ((host_file){FILE_CLOSED, NULL, NULL})

/* The owner sets `writer` and `context`; without a writer, output is dropped. */
typedef struct {
    aries_writer *writer;
    void *context;
    void (*on_open)(const char *path); /* is told of each of the host's files that the guest opens; may be NULL */
    char *root;                        /* without links; NULL if there is none */
    bool writable;
    nuon_disc *disc, *rom; /* the program's, or NULL */
    uint64_t written_bytes, created;
    host_file open[FILE_SLOTS];
    struct recent_files *recent; /* kept open for file_host_read; may be NULL */
} file_host;

void file_host_init(file_host *host);

/* A NULL folder takes the root away. */
bool file_host_set_root(file_host *host, const char *folder, bool writable, aries_error *error);
void file_host_release(file_host *host);

/* Closes every file, and keeps the root and the writer. */
void file_host_close_all(file_host *host);

/* What the user should know of a program's containers, such as two files of one name. False past the last. */
bool file_host_remark(const nuon_disc *disc, const nuon_disc *rom, size_t index, aries_error *remark);

/* Closes every file, takes the files of a program's containers, and tells the user what is wrong with those. */
void file_host_boot(file_host *host, nuon_disc *disc, nuon_disc *rom);

/* For the other services, by a guest's path. Each returns a size in bytes. */
int64_t file_host_size(const file_host *host, const char *path);
int64_t file_host_read(const file_host *host, const char *path, uint64_t offset, void *bytes, size_t size);

/* Those two keep files open. Call this when a name may have come to mean another file. */
void file_host_forget_names(const file_host *host);

/* By a normalised path. Returns 0 if the file exists, or in the NUON folder if at least its folder does. */
int file_host_find(const file_host *host, const char *normal, file_place *place);

/* `flags` are open()'s, and only read a file in a container. Returns 0. */
int file_host_open(const file_host *host, const file_place *place, int flags, host_file *file);
int file_host_close(host_file *file);

int64_t file_host_size_of(const file_host *host, host_file file);
int64_t file_host_read_at(const file_host *host, host_file file, uint64_t offset, void *bytes, size_t size);

#endif

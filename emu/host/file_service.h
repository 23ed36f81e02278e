/*
 * The BIOS's file calls, on one folder of the host that stands for the disc's NUON folder. Each is the POSIX call of
 * the same name, with a last argument that says where to put errno.
 */
#ifndef EMU_HOST_FILE_SERVICE_H
#define EMU_HOST_FILE_SERVICE_H

#include "emu/host/call.h"

enum {
    FILE_STANDARD_STREAMS = 3, /* descriptors 0 to 2 */
    FILE_SLOTS = 32,           /* the descriptors after those */
    FILE_PATH_BYTES = 256,
};

typedef struct {
    uint32_t mode; /* 0 if the slot is free */
    uint32_t offset;
    char path[FILE_PATH_BYTES]; /* under the root, in the letter case that the guest gave */
} bios_file;

/* What the guest can tell of its files. Plain data without padding. */
typedef struct {
    bios_file slots[FILE_SLOTS];
} bios_files;

/* The host's side. The owner sets `writer` and `context`; without a writer, output is dropped. */
typedef struct {
    aries_writer *writer;
    void *context;
    char *root; /* without links; NULL if there is none */
    bool writable;
    int descriptors[FILE_SLOTS];
} file_host;

void file_host_init(file_host *host);
bool file_host_set_root(file_host *host, const char *folder, bool writable, aries_error *error);
void file_host_release(file_host *host);

/* For the other services, by a guest's path: each returns a size in bytes, or the host's errno value negated. */
int64_t file_host_size(const file_host *host, const char *path);
int64_t file_host_read(const file_host *host, const char *path, uint64_t offset, void *bytes, size_t size);

/* Closes every file, and keeps the root and the writer. */
void file_service_boot(bios_files *files, file_host *host, const aries_program *program);

/* Opens again the files of a saved state. On failure the host's files are as they were. */
bool file_service_resume(const bios_files *files, file_host *host, aries_error *error);

uint32_t file_service_open(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_close(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_read(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_write(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_ioctl(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_fstat(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_stat(bios_call *call, bios_files *files, file_host *host); /* _FileLstat too */
uint32_t file_service_isatty(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_lseek(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_link(bios_call *call, bios_files *files, file_host *host);
uint32_t file_service_unlink(bios_call *call, bios_files *files, file_host *host);

#endif

/*
 * The BIOS's file calls, on the disc and on /rom. Each is the POSIX call of the same name, with a
 * last argument that says where to put errno.
 */
#ifndef EMU_BIOS_FILE_SERVICE_H
#define EMU_BIOS_FILE_SERVICE_H

#include "emu/bios/call.h"
#include "emu/disc/root.h"

enum { FILE_STANDARD_STREAMS = 3 }; /* descriptors 0 to 2; the slots come after those */
enum { FILE_MODE_READ = 1 << 0, FILE_MODE_WRITE = 1 << 1, FILE_MODE_APPEND = 1 << 2 };

typedef struct {
    uint32_t mode; /* 0 if the slot is free */
    uint32_t offset;
    char path[FILE_PATH_BYTES]; /* normalised, in the letter case that the guest gave */
} bios_file;

/* What the guest can tell of its files. Plain data without padding. */
typedef struct {
    bios_file slots[FILE_SLOTS];
} bios_files;

/* Closes every file, and keeps the root and the writer. Without a root, the files are the program's container's. */
void file_service_boot(bios_files *files, file_host *root, const aries_program *program);

/* Opens again the files of a saved state. On failure the host's files are as they were. */
bool file_service_resume(const bios_files *files, file_host *root, aries_error *error);

uint32_t file_service_open(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_close(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_read(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_write(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_ioctl(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_fstat(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_stat(bios_call *call, bios_files *files, file_host *root); /* _FileLstat too */
uint32_t file_service_isatty(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_lseek(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_link(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_unlink(bios_call *call, bios_files *files, file_host *root);
uint32_t file_service_find_name(bios_call *call, bios_files *files, file_host *root);

#endif

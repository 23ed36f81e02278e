/*
 * What the file calls give the guest: errno values and struct stat, as the SDK's C library has them.
 *
 * On the host's side, a result is a value, or the host's errno value negated.
 */
#ifndef EMU_BIOS_FILE_RESULT_H
#define EMU_BIOS_FILE_RESULT_H

#include "emu/bios/file_service.h"

/* Returns the call's r0. An error also goes to the guest's int at `errnum`, unless that is NULL. */
uint32_t file_result_finish(bios_call *call, uint32_t errnum, int64_t result);

/* These store a struct stat at `address`: that of a file or a folder, or that of a standard stream. */
int file_result_stat(bios_call *call, bool is_writable, bool is_folder, int64_t size, uint32_t address);
int file_result_stream_stat(bios_call *call, bool is_input, uint32_t address);

#endif

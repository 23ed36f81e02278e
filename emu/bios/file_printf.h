/* The BIOS's kprintf, which prints to the guest's standard output. */
#ifndef EMU_BIOS_FILE_PRINTF_H
#define EMU_BIOS_FILE_PRINTF_H

#include "emu/bios/file_service.h"

/* A variadic call passes every argument on the C stack; `stack` is the caller's r31. Returns the bytes printed. */
uint32_t file_service_kprintf(bios_call *call, file_host *root, uint32_t stack);

#endif

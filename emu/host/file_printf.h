/* The BIOS's kprintf, which prints to the guest's standard output. */
#ifndef EMU_HOST_FILE_PRINTF_H
#define EMU_HOST_FILE_PRINTF_H

#include "emu/host/file_service.h"

/* `stack` is the caller's r31, where the arguments that are not in registers lie. Returns the bytes printed. */
uint32_t file_service_kprintf(bios_call *call, file_host *host, uint32_t stack);

#endif

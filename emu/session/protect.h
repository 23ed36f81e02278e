/* Keeps outputs from replacing the files that a program comes from or opens. */
#ifndef EMU_SESSION_PROTECT_H
#define EMU_SESSION_PROTECT_H

#include "emu/aries.h"

/* output_file_protect for a program's file, wherever that was found, and for its source with all that it includes. */
bool protect_program(const aries_program *program, aries_error *error);

/* output_file_protect for each of the host's files that the machine's guest opens from now on. */
void protect_guests_files(aries_machine *machine);

#endif

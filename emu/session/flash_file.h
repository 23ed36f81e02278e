/* The file that keeps a machine's flash, with its settings and game saves, from run to run. */
#ifndef EMU_SESSION_FLASH_FILE_H
#define EMU_SESSION_FLASH_FILE_H

#include "emu/aries.h"
#include "emu/io/output_file.h"

typedef struct flash_file flash_file;

/*
 * Gives a machine that has been loaded the file's image, if the file is there. NULL if it cannot be used. The caller
 * frees the result.
 */
flash_file *flash_file_open(const char *path, bool is_read_only, aries_machine *machine, aries_error *error);

/* The same for the user's own. One that cannot be used is left alone. NULL if there is nowhere to keep it. */
flash_file *flash_file_open_players(aries_machine *machine);

/* Writes what the guest has changed in its flash. Here and below, `flash` may be NULL. */
void flash_file_keep(flash_file *flash, aries_machine *machine);

/* Gives the latest saves to a machine that has been reset, loaded or replaced since flash_file_keep. */
void flash_file_carry(flash_file *flash, aries_machine *machine);

/* At the stop. False if a change is not in the file. */
bool flash_file_finish(flash_file *flash, aries_machine *machine, aries_error *error);

/* Writes the machine's flash to a new file, named for `path`. */
bool flash_file_write_beside(const char *path, aries_machine *machine, aries_error *error);

#endif

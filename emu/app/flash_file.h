/* The file that keeps a machine's flash, with its settings and game saves, from run to run. Failures are printed. */
#ifndef EMU_APP_FLASH_FILE_H
#define EMU_APP_FLASH_FILE_H

#include "emu/app/output_file.h"
#include "emu/aries.h"

typedef struct {
    size_t size; /* 0 for none */
    uint8_t bytes[ARIES_FLASH_BYTES];
} flash_image;

typedef struct {
    path_buffer path;
    bool is_players; /* the user's own, whose folder may have to be made */
    bool is_read_only;
    bool is_unsaved;   /* the last write failed */
    flash_image filed; /* what the file had when it was last read or written */
    flash_image seen;  /* what the machine had at the last look */
} flash_file;

/* Gives a machine that has been loaded the file's image, if the file is there. NULL if it cannot be used. */
flash_file *flash_file_open(const char *path, aries_machine *machine);

/* The same for the user's own. One that cannot be used is left alone. NULL if there is nowhere to keep it. */
flash_file *flash_file_open_players(aries_machine *machine);

/* Writes the file if the guest has changed its flash. Here and below, `flash` may be NULL. */
void flash_file_keep(flash_file *flash, aries_machine *machine);

/* Gives the latest image to a machine that has been reset, loaded or replaced since flash_file_keep. */
void flash_file_carry(flash_file *flash, aries_machine *machine);

/* At the stop. False if a change is not in the file. Afterwards, free `flash`. */
bool flash_file_finish(flash_file *flash, aries_machine *machine);

#endif

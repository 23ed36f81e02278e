/* The names in one of the guest's folders, in an order that is the same on every host and in every container. */
#ifndef EMU_DISC_ROOT_LISTING_H
#define EMU_DISC_ROOT_LISTING_H

#include "emu/disc/root.h"

/*
 * Writes name number `index` of the folder with the normalised path `folder`. A folder's name ends in a slash, and past
 * the last it is empty. Returns 0, or the host's errno value negated.
 */
int file_listing_name(const file_host *host, const char *folder, uint32_t index, char name[VOLUME_PATH_BYTES]);

#endif

/* The folder of files that come with Aries: the include files, the sprite library and the templates of `aries new`. */
#ifndef EMU_IO_SHARE_FOLDER_H
#define EMU_IO_SHARE_FOLDER_H

#define SHARE_FOLDER_IS_MISSING \
    "cannot find the files that come with Aries; set ARIES_SHARE to their folder, such as /usr/share/aries"

/* Looks for it. Only the aries program does, since the search starts from that program's file. */
void share_folder_find(void);

/* Its absolute path, or NULL if it has not been found. */
const char *share_folder(void);

#endif

/* The folder of files that come with Aries: the include files, the sprite library and the templates of `aries new`. */
#ifndef EMU_IO_SHARE_FOLDER_H
#define EMU_IO_SHARE_FOLDER_H

#define SHARE_FOLDER_IS_MISSING \
    "cannot find the files that come with Aries; set ARIES_SHARE to their folder, such as /usr/share/aries"

/* Its absolute path, or NULL if it cannot be found. */
const char *share_folder(void);

#endif

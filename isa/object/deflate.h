/* zlib, for raw deflate streams. */
#ifndef ISA_OBJECT_DEFLATE_H
#define ISA_OBJECT_DEFLATE_H

#define ZLIB_CONST
#include <zlib.h>

/* For inflateInit2: no header and no checksum. */
enum { DEFLATE_RAW = -MAX_WBITS };

#endif

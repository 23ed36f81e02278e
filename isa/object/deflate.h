/* zlib, for raw deflate streams. libpng and libarchive load it, so weak references reach it without a -lz. */
#ifndef ISA_OBJECT_DEFLATE_H
#define ISA_OBJECT_DEFLATE_H

#define ZLIB_CONST
#include <zlib.h>

#pragma weak inflateInit2_
#pragma weak inflate
#pragma weak inflateCopy
#pragma weak inflateEnd

/* For inflateInit2: no header and no checksum. */
enum { DEFLATE_RAW = -MAX_WBITS };

#endif

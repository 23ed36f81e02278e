/* A failure, as a message for the user that names the place and the cause. */
#ifndef ISA_BASE_ERROR_H
#define ISA_BASE_ERROR_H

#include <stdbool.h>

/* The public header has to stand alone, so it has this too. */
#ifndef ARIES_ERROR_DEFINED
#define ARIES_ERROR_DEFINED
typedef struct {
    char message[1024];
} aries_error;
#endif

/* Sets the message and returns false. */
__attribute__((format(printf, 2, 3))) bool fail_with(aries_error *error, const char *format, ...);

#endif

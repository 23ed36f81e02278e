/* A failure, as a message for the user that names the place and the cause. */
#ifndef ISA_BASE_ERROR_H
#define ISA_BASE_ERROR_H

#include <stdbool.h>

typedef struct {
    char message[1024];
} isa_error;

/* Sets the message and returns false. */
__attribute__((format(printf, 2, 3))) bool isa_fail(isa_error *error, const char *format, ...);

#endif

/* Where the loader can choose, a function that is marked so is built twice, for the host's wider vectors too. */
#ifndef ISA_BASE_VECTORISED_H
#define ISA_BASE_VECTORISED_H

#include <stdint.h> /* which says whether the C library is GNU's */

#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __SANITIZE_ADDRESS__ && \
    !defined __SANITIZE_THREAD__
#define WIDELY_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define WIDELY_VECTORISED
#endif

#endif

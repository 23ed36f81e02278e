/* Makes containers in a test's folder, with zip and genisoimage, around a program of ours that prints a data file. */
#ifndef TESTS_DISC_CONTAINERS_H
#define TESTS_DISC_CONTAINERS_H

#include "tests/support/cli.h"

#define CONTAINERS_DATA "from the disc\n"

/* Runs a command, which has to succeed. */
#define TOOL(...) containers_tool(CLI_WORDS(__VA_ARGS__))
void containers_tool(const char *const *words);

/*
 * Writes the program as reader.cof, reader.elf, packed.cof, nuon.run and NUON.CD, and a disc folder with
 * disc/NUON/nuon.run, disc/NUON/Data/Level_1.txt and disc/outside.txt. The program reads half of the data file, and
 * the rest two frames later.
 */
void containers_start(void);

/* The SDK's wrappers, with junk for the signature and the loader. */
void containers_sign(const char *from, const char *to);
void containers_make_cd(const char *from, const char *to);

/* Makes a bridge image, and takes ISO 9660's descriptors out of it. */
void containers_make_udf(const char *folder, const char *to);

/* Replaces every `old` in a file with as many bytes of `replacement`. There has to be one. */
void containers_patch(const char *path, const char *old, const char *replacement);

#endif

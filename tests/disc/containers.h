/* Makes containers in a test's folder, with zip, 7zr and genisoimage, around a program of ours that prints a data file.
 */
#ifndef TESTS_DISC_CONTAINERS_H
#define TESTS_DISC_CONTAINERS_H

#include "tests/support/cli.h"

#define CONTAINERS_DATA "from the disc\n"

#define CONTAINERS_ROM_DATA "in the ROM"

#define RUN(...) ARIES("run", "--headless", "--frames", "10", __VA_ARGS__)
#define IMAGE(...) TOOL("genisoimage", "-quiet", "-input-charset", "utf-8", "-no-pad", __VA_ARGS__)

/* Runs a command, which has to succeed. */
#define TOOL(...) containers_tool(CLI_WORDS(__VA_ARGS__))
void containers_tool(const char *const *words);

/*
 * Writes the program as reader.cof, reader.elf, packed.cof, nuon.run and NUON.CD, and a disc folder with
 * disc/NUON/nuon.run, disc/NUON/Data/Level_1.txt and disc/outside.txt. The program reads half of the data file, and
 * the rest two frames later.
 */
void containers_start(void);

/* The SDK's wrappers, with junk for the signature and the loader. NUON.CD has a third file, sixteen-long.dat. */
void containers_sign(const char *from, const char *to);
void containers_make_cd(const char *from, const char *to);

/* Makes a bridge image, and takes ISO 9660's descriptors out of it. */
void containers_make_udf(const char *folder, const char *to);

/* Packs files with 7zr. Its switches may come among them. */
#define SEVEN_ZIP(archive, ...) TOOL("7zr", "a", "-bso0", "-bsp0", archive, __VA_ARGS__)

/* The sectors of a raw CD image. `first` is the first one's number on the disc. */
typedef struct {
    uint32_t bytes, mode, first;
    bool lacks_checksums;
} containers_sectors;

/* Adds an image of 2,048-byte sectors to the end of a raw one. The error correction is left zero. */
void containers_add_raw(const char *from, const char *to, containers_sectors form);

void containers_assert_reads_its_data(cli_result result);

/* Running `path` has to give status 2, and a message with the path and the cause. */
void containers_assert_refused(const char *path, const char *cause);

/* Replaces every `old` in a file with as many bytes of `replacement`. There has to be one. */
void containers_patch(const char *path, const char *old, const char *replacement);

#endif

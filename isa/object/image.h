/* A program as loaders and the assembler give it: sections, symbols and an entry point. */
#ifndef ISA_OBJECT_IMAGE_H
#define ISA_OBJECT_IMAGE_H

#include "isa/base/error.h"
#include "isa/object/c_info.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { IMAGE_COFF, IMAGE_ELF, IMAGE_SOURCE, IMAGE_PACKED_COFF, IMAGE_COMPRESSED_COFF } image_format;

/* What the file has around its program. */
typedef enum { IMAGE_UNWRAPPED, IMAGE_NUON_RUN, IMAGE_NUON_CD } image_wrapper;

/* Limits on a file that is read. The last is on unpacked contents, and on all the symbols' names together. */
enum { IMAGE_MOST_SECTIONS = 2048, IMAGE_MOST_SYMBOLS = 500000, IMAGE_MOST_BYTES = 64 << 20 };

enum { IMAGE_MOST_LINES = 2000000 };

enum { IMAGE_NO_TARGET = -1 };

/* Longer names are cut, since many symbols can share one string of the file. */
enum { IMAGE_LONGEST_NAME = 1023 };

typedef struct {
    char *name;
    uint32_t load_address;
    uint32_t run_address; /* differs for an overlay */
    uint32_t size;
    bool is_code;
    uint8_t *bytes; /* NULL for a section without contents */
} image_section;

typedef struct {
    char *name;
    uint32_t value;
    bool is_label;    /* a place in a section, not an equate */
    uint16_t section; /* that a label is in, counted from 1; 0 if the file does not say */
} image_symbol;

/* Where the code from this address on came from. A line of 0 starts a gap, which came from no known line. */
typedef struct {
    uint32_t address, line;
    uint32_t file;    /* an index of `files` */
    uint16_t section; /* counted from 1 */
} image_line;

/* Owns all that it points to. Only sections that are loaded into the guest are listed. */
typedef struct {
    image_format format;
    image_wrapper wrapper;
    size_t rom_offset,
        rom_size; /* of the NUON.CD that the program was in, which may be signed; the size is 0 if none */
    uint32_t entry;
    int target_mpe; /* or IMAGE_NO_TARGET */
    size_t section_count, symbol_count;
    image_section *sections;
    image_symbol *symbols;

    /* The assembler lists every file that it read. Lines are in order of section, then of address. */
    size_t file_count, line_count;
    char **files;
    image_line *lines;
    char **paths; /* for each file, where it was found on this host, or NULL; NULL as a whole if nobody has looked */
    c_info c;
    char *debug_flaw; /* why the file's debug information could not be used, or NULL */
} program_image;

/* Reads an executable COFF or ELF file, bare or wrapped, by its contents. The error does not name the file. */
bool image_parse(const uint8_t *bytes, size_t size, program_image *image, aries_error *error);

/* Whether the bytes start as a COFF or ELF file or a wrapper does, so that image_parse is the one to judge them. */
bool image_has_magic(const uint8_t *bytes, size_t size);

/* Whether they start with the header of a signature. */
bool image_is_signed(const uint8_t *bytes, size_t size);

/* A stricter test, for picking the programs out of other files. It looks at IMAGE_HEAD_BYTES at most. */
enum { IMAGE_HEAD_BYTES = 20 };
bool image_is_program(const uint8_t *bytes, size_t size);

enum {
    IMAGE_ROM_NAME_BYTES = 16,
    IMAGE_ROM_MOST_FILES = 64,
    IMAGE_ROM_DIRECTORY_BYTES = 32 * (IMAGE_ROM_MOST_FILES + 1)
};

/* A file in a NUON.CD. Its place has not been checked. */
typedef struct {
    char name[IMAGE_ROM_NAME_BYTES + 1];
    uint32_t offset, size;
} image_rom_file;

/* Lists a NUON.CD from its first bytes, and returns the count. */
size_t image_list_rom(const uint8_t *bytes, size_t size, image_rom_file files[IMAGE_ROM_MOST_FILES]);

/* Each makes an executable file, with symbols; ELF has the lines too. The caller frees `*bytes`. */
bool image_write_elf(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error);
bool image_write_coff(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error);

/* The sections' bytes as they lie in memory, which fails if they are far apart. */
bool image_write_raw(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error);

/* Lines of .dc.l: for each section its address, its size plus 8, and its contents. */
bool image_write_dump(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error);

/* Each copies the name and the bytes, and fails only for want of memory. */
bool image_add_section(program_image *image, const char *name, image_section section, const uint8_t *bytes);
bool image_add_symbol(program_image *image, const char *name, image_symbol symbol);
bool image_add_file(program_image *image, const char *name);
bool image_add_line(program_image *image, image_line line);

void image_free(program_image *image);

/* The line that the code at an address came from, or NULL. Sections count from 1. */
const image_line *image_line_at(const program_image *image, uint16_t section, uint32_t address);

/* Returns NULL if there is none. */
const image_symbol *image_symbol_named(const program_image *image, const char *name);

/* The labels by address, then by name, in an array that the caller frees. They borrow their names. NULL if no memory.
 */
image_symbol *image_sorted_labels(const program_image *image, size_t *count);

/* The first section that runs at `address`, or NULL. */
const image_section *image_section_at(const program_image *image, uint32_t address);

/* The nearest label at or below `address` in the section that runs there, or NULL. */
const image_symbol *image_symbol_at(const program_image *image, uint32_t address);

/* The same where overlays may share the address. The one that counts is the one that most agrees with these bytes. */
const image_symbol *image_symbol_of_code(const program_image *image, uint32_t address, const uint8_t *bytes,
                                         size_t size);

#endif

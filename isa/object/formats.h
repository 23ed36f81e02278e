/* What the readers and writers of the file formats share. */
#ifndef ISA_OBJECT_FORMATS_H
#define ISA_OBJECT_FORMATS_H

#include "isa/object/image.h"

enum { COFF_EXECUTABLE = 0x0120, COFF_OBJECT = 0x0121 };

/* No ELF machine number is assigned to NUON, so ours is "NU". e_flags holds the target MPE plus one. */
enum { ELF_MACHINE_NUON = 0x4e55 };

enum { IMAGE_MPE_COUNT = 4 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    uint64_t content_size; /* of the sections read so far */
    uint64_t unpacked_size, names_size, lines_size, debug_size;
    uint16_t *section_numbers; /* for each of the file's, its number in the image or 0 */
    program_image *image;
    aries_error *error;
} image_reader;

/* Fails unless the file has `size` bytes at `offset`. */
bool image_require(const image_reader *reader, const char *what, uint64_t offset, uint64_t size);

/* Fails if the file has more sections than the limit. */
bool image_allow_sections(const image_reader *reader, size_t count);

typedef enum { CONTENTS_NONE, CONTENTS_PLAIN, CONTENTS_DEFLATED } image_contents;

/* Checks a section and adds it. Its contents are the `section.size` bytes at `offset`. */
bool image_read_section(image_reader *reader, const char *name, image_section section, image_contents contents,
                        uint32_t offset);

/* Notes that the file's section `number` is the image's last, if the image has more than the `known` that it had. */
void image_number_section(image_reader *reader, size_t number, size_t known);

bool image_read_symbol(image_reader *reader, const char *name, image_symbol symbol);

/* Damage to debug information costs only that, so these report it as a flaw and not as the reader's error. */
bool image_read_line(image_reader *reader, image_line line, aries_error *flaw);
bool image_sort_lines(program_image *image, aries_error *flaw);
void image_lose_debug_information(program_image *image, const aries_error *flaw);
void image_free_debug_information(program_image *image);

/* The section that holds a label, counted from 1 as both formats do. 0 for an equate. */
size_t image_section_number_of(const program_image *image, const image_symbol *symbol);

image_wrapper image_wrapper_of(const uint8_t *bytes, size_t size);

/* Narrows the reader to the COFF or ELF file inside any wrappers. */
bool image_unwrap(image_reader *reader);

bool coff_read(image_reader *reader);
bool elf_read(image_reader *reader);

struct Elf;
void dwarf_read_lines(image_reader *reader, struct Elf *elf);

#endif

/* An image's source lines as DWARF 3, which addr2line, readelf and debuggers read. */
#ifndef ISA_OBJECT_DWARF_H
#define ISA_OBJECT_DWARF_H

#include "isa/object/image.h"

enum { DWARF_ABBREVIATIONS, DWARF_INFO, DWARF_RANGES, DWARF_LINES, DWARF_SECTION_COUNT };

extern const char *const DWARF_SECTION_NAMES[DWARF_SECTION_COUNT];

typedef struct {
    char *bytes;
    size_t size;
} dwarf_section;

/* Fails only for want of memory. The caller frees the bytes, on failure too. */
bool dwarf_describe_lines(const program_image *image, dwarf_section sections[DWARF_SECTION_COUNT]);

#endif

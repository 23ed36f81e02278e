/* Reads an ELF file's DWARF lines through libdw. */
#include "isa/object/formats.h"

#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TABLE_BYTES = 4 << 20, MOST_FILES = 1 << 14 };

static bool fail_in_libdw(aries_error *flaw)
{
    return fail_with(flaw, "libdw says: %s", dwarf_errmsg(-1));
}

static bool runs_at(const image_section *section, uint32_t address)
{
    return section->is_code && address - section->run_address < section->size;
}

/* Overlays share addresses, so `aries as` puts a line's section in its `isa` register. 0 if it cannot be told. */
static uint16_t section_of(const program_image *image, uint32_t address, unsigned given)
{
    if (given)
        return given <= image->section_count && runs_at(&image->sections[given - 1], address) ? (uint16_t)given : 0;
    uint16_t found = 0;
    for (size_t i = 0; i < image->section_count; i++) {
        if (runs_at(&image->sections[i], address) && found)
            return 0;
        found = runs_at(&image->sections[i], address) ? (uint16_t)(i + 1) : found;
    }
    return found;
}

static bool read_row(image_reader *reader, Dwarf_Line *row, size_t first_file, aries_error *flaw)
{
    Dwarf_Addr address = 0;
    Dwarf_Files *files = NULL;
    size_t file = 0;
    int line = 0;
    unsigned isa = 0;
    bool is_end = false;
    if (dwarf_lineaddr(row, &address) || dwarf_lineno(row, &line) || dwarf_lineisa(row, &isa) ||
        dwarf_lineendsequence(row, &is_end) || dwarf_line_file(row, &files, &file))
        return fail_in_libdw(flaw);
    if (line < 0 || line > IMAGE_MOST_LINES || first_file + file >= reader->image->file_count)
        return fail_with(flaw, "line %d at 0x%08x is out of range", line, (uint32_t)address);
    uint16_t section = section_of(reader->image, (uint32_t)address, isa);
    image_line found = {(uint32_t)address, is_end ? 0 : (uint32_t)line, (uint32_t)(first_file + file), section};
    return !section || image_read_line(reader, found, flaw);
}

/* Before DWARF 5, files count from 1, and libdw makes up a file 0. */
static bool read_unit(image_reader *reader, Dwarf_Files *files, size_t file_count, Dwarf_Lines *rows, size_t row_count,
                      aries_error *flaw)
{
    const char *first = dwarf_filesrc(files, 0, NULL, NULL);
    size_t skipped = first && strcmp(first, "???") == 0;
    size_t first_file = reader->image->file_count - skipped;
    if (reader->image->file_count + file_count > MOST_FILES)
        return fail_with(flaw, "it names over %d files", MOST_FILES);
    for (size_t i = skipped; i < file_count; i++) {
        char name[IMAGE_LONGEST_NAME + 1] = "";
        const char *given = dwarf_filesrc(files, i, NULL, NULL);
        strncat(name, given && *given ? given : "?", IMAGE_LONGEST_NAME);
        if (!image_add_file(reader->image, name))
            return fail_with(flaw, "out of memory");
    }
    for (size_t i = 0; i < row_count; i++)
        if (!read_row(reader, dwarf_onesrcline(rows, i), first_file, flaw))
            return false;
    return true;
}

static bool read_units(image_reader *reader, Dwarf *dwarf, aries_error *flaw)
{
    Dwarf_CU *unit = NULL;
    for (Dwarf_Off offset = 0;;) {
        Dwarf_Files *files = NULL;
        Dwarf_Lines *rows = NULL;
        size_t file_count = 0;
        size_t row_count = 0;
        int result = dwarf_next_lines(dwarf, offset, &offset, &unit, &files, &file_count, &rows, &row_count);
        if (result != 0)
            return result > 0 ? image_sort_lines(reader->image, flaw) : fail_in_libdw(flaw);
        if (!read_unit(reader, files, file_count, rows, row_count, flaw))
            return false;
    }
}

/* libdw would unpack a compressed section, however large that made it. */
static bool has_lines(Elf *elf, aries_error *flaw)
{
    size_t names = 0;
    bool found = false;
    for (Elf_Scn *section = NULL; elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            continue;
        if (header.sh_flags & SHF_COMPRESSED || strstr(name, ".zdebug"))
            return fail_with(flaw, "it is compressed");
        if (strstr(name, ".debug_line") && header.sh_size > MOST_TABLE_BYTES)
            return fail_with(flaw, "its table of lines is over %d MB", MOST_TABLE_BYTES >> 20);
        found |= strcmp(name, ".debug_line") == 0;
    }
    return found;
}

void dwarf_read_lines(image_reader *reader, struct Elf *elf)
{
    aries_error flaw = {""};
    if (has_lines(elf, &flaw)) {
        Dwarf *dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
        (void)(dwarf ? read_units(reader, dwarf, &flaw) : fail_in_libdw(&flaw));
        dwarf_end(dwarf);
    }
    if (*flaw.message)
        image_lose_debug_information(reader->image, &flaw);
}

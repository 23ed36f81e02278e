/* Writes ELF executables through libelf: a program header for each section, a symbol table, and DWARF for the lines. */
#include "isa/object/dwarf.h"
#include "isa/object/formats.h"

#include <errno.h>
#include <libelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char SYMBOLS_NAME[] = ".symtab";
static const char STRINGS_NAME[] = ".strtab";

/* One string table serves both sections and symbols. */
typedef struct {
    const program_image *image;
    Elf *elf;
    char *strings;
    size_t strings_size;
    Elf32_Sym *symbols;
    dwarf_section debugging[DWARF_SECTION_COUNT];
} elf_writer;

static size_t size_of_all_strings(const program_image *image)
{
    size_t size = 1 + sizeof SYMBOLS_NAME + sizeof STRINGS_NAME;
    for (int i = 0; i < DWARF_SECTION_COUNT; i++)
        size += strlen(DWARF_SECTION_NAMES[i]) + 1;
    for (size_t i = 0; i < image->section_count; i++)
        size += strlen(image->sections[i].name) + 1;
    for (size_t i = 0; i < image->symbol_count; i++)
        size += strlen(image->symbols[i].name) + 1;
    return size;
}

static Elf32_Word add_string(elf_writer *writer, const char *text)
{
    size_t at = writer->strings_size;
    size_t size = strlen(text) + 1;
    memcpy(writer->strings + at, text, size);
    writer->strings_size += size;
    return (Elf32_Word)at;
}

static bool add_section(elf_writer *writer, Elf32_Shdr fields, void *contents, size_t size)
{
    Elf_Scn *section = elf_newscn(writer->elf);
    Elf32_Shdr *header = elf32_getshdr(section);
    Elf_Data *data = elf_newdata(section);
    if (!header || !data)
        return false;
    *header = fields;
    data->d_buf = contents;
    data->d_size = size;
    data->d_type = fields.sh_type == SHT_SYMTAB ? ELF_T_SYM : ELF_T_BYTE;
    data->d_align = fields.sh_type == SHT_SYMTAB ? sizeof(Elf32_Word) : 1;
    return true;
}

static Elf32_Section section_index_of(const program_image *image, const image_symbol *symbol)
{
    size_t number = image_section_number_of(image, symbol);
    return number ? (Elf32_Section)number : SHN_ABS;
}

static bool add_sections(elf_writer *writer)
{
    const program_image *image = writer->image;
    for (size_t i = 0; i < image->section_count; i++) {
        const image_section *section = &image->sections[i];
        Elf32_Shdr header = {
            .sh_name = add_string(writer, section->name),
            .sh_type = section->bytes ? SHT_PROGBITS : SHT_NOBITS,
            .sh_flags = SHF_ALLOC | (section->is_code ? SHF_EXECINSTR : SHF_WRITE),
            .sh_addr = section->run_address,
        };
        if (!add_section(writer, header, section->bytes, section->size))
            return false;
    }
    for (size_t i = 0; i < image->symbol_count; i++) {
        writer->symbols[i + 1] = (Elf32_Sym){
            .st_name = add_string(writer, image->symbols[i].name),
            .st_value = image->symbols[i].value,
            .st_info = ELF32_ST_INFO(STB_GLOBAL, STT_NOTYPE),
            .st_shndx = section_index_of(image, &image->symbols[i]),
        };
    }
    Elf32_Shdr symbols = {
        .sh_name = add_string(writer, SYMBOLS_NAME),
        .sh_type = SHT_SYMTAB,
        .sh_link = (Elf32_Word)image->section_count + 2,
        .sh_info = 1, /* the first global symbol */
    };
    Elf32_Shdr strings = {.sh_name = add_string(writer, STRINGS_NAME), .sh_type = SHT_STRTAB};
    Elf32_Word debugging_names[DWARF_SECTION_COUNT];
    for (int i = 0; i < DWARF_SECTION_COUNT; i++)
        debugging_names[i] = add_string(writer, DWARF_SECTION_NAMES[i]);
    bool ok = add_section(writer, symbols, writer->symbols, (image->symbol_count + 1) * sizeof(Elf32_Sym)) &&
              add_section(writer, strings, writer->strings, writer->strings_size);
    for (int i = 0; ok && image->line_count > 0 && i < DWARF_SECTION_COUNT; i++)
        ok = add_section(writer, (Elf32_Shdr){.sh_name = debugging_names[i], .sh_type = SHT_PROGBITS},
                         writer->debugging[i].bytes, writer->debugging[i].size);
    return ok;
}

/* Returns the file's size, or a negative number. */
static int64_t write_file(elf_writer *writer)
{
    const program_image *image = writer->image;
    Elf32_Ehdr *file = elf32_newehdr(writer->elf);
    Elf32_Phdr *segments = elf32_newphdr(writer->elf, image->section_count);
    if (!file || !segments || !add_sections(writer))
        return -1;
    file->e_ident[EI_DATA] = ELFDATA2MSB;
    file->e_type = ET_EXEC;
    file->e_machine = ELF_MACHINE_NUON;
    file->e_version = EV_CURRENT;
    file->e_entry = image->entry;
    file->e_flags = (Elf32_Word)(image->target_mpe + 1);
    file->e_shstrndx = (Elf32_Half)(image->section_count + 2);

    /* A dry run gives the sections their offsets. */
    if (elf_update(writer->elf, ELF_C_NULL) < 0)
        return -1;
    for (size_t i = 0; i < image->section_count; i++) {
        const image_section *section = &image->sections[i];
        segments[i] = (Elf32_Phdr){
            .p_type = PT_LOAD,
            .p_offset = elf32_getshdr(elf_getscn(writer->elf, i + 1))->sh_offset,
            .p_vaddr = section->run_address,
            .p_paddr = section->load_address,
            .p_filesz = section->bytes ? section->size : 0,
            .p_memsz = section->size,
            .p_flags = PF_R | (section->is_code ? PF_X : PF_W),
            .p_align = 1,
        };
    }
    return elf_update(writer->elf, ELF_C_WRITE);
}

static bool write_through(FILE *scratch, elf_writer *writer, uint8_t **bytes, size_t *size, aries_error *error)
{
    elf_version(EV_CURRENT);
    writer->elf = elf_begin(fileno(scratch), ELF_C_WRITE, NULL);
    int64_t written = write_file(writer);
    elf_end(writer->elf);
    if (written <= 0)
        return fail_with(error, "cannot make an ELF file: %s", elf_errmsg(-1));
    *size = (size_t)written;
    *bytes = malloc(*size);
    if (*bytes && fseek(scratch, 0, SEEK_SET) == 0 && fread(*bytes, 1, *size, scratch) == *size)
        return true;
    free(*bytes);
    *bytes = NULL;
    return fail_with(error, "cannot read back the ELF file: %s", strerror(errno));
}

bool image_write_elf(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error)
{
    if (image->section_count == 0)
        return fail_with(error, "there is no code or data to write");
    FILE *scratch = tmpfile(); /* libelf writes only to a descriptor */
    if (!scratch)
        return fail_with(error, "cannot make a temporary file: %s", strerror(errno));
    elf_writer writer = {
        .image = image,
        .strings = calloc(size_of_all_strings(image), 1),
        .strings_size = 1,
        .symbols = calloc(image->symbol_count + 1, sizeof(Elf32_Sym)),
    };
    bool ok = writer.strings && writer.symbols && dwarf_describe_lines(image, writer.debugging)
                  ? write_through(scratch, &writer, bytes, size, error)
                  : fail_with(error, "out of memory");
    for (int i = 0; i < DWARF_SECTION_COUNT; i++)
        free(writer.debugging[i].bytes);
    free(writer.strings);
    free(writer.symbols);
    (void)fclose(scratch);
    return ok;
}

/* Reads ELF executables through libelf. */
#include "isa/base/bytes.h"
#include "isa/object/formats.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

static bool fail_in_libelf(const image_reader *reader, const char *what, uint64_t offset)
{
    return fail_with(reader->error, "corrupt: cannot read %s at offset %u: %s", what, (uint32_t)offset, elf_errmsg(-1));
}

static bool check_identity(const image_reader *reader)
{
    const uint8_t *file = reader->bytes;
    if (!image_require(reader, "the ELF header", 0, sizeof(Elf32_Ehdr)))
        return false;
    if (file[EI_CLASS] != ELFCLASS32 || file[EI_DATA] != ELFDATA2MSB)
        return fail_with(reader->error, "an ELF file for another machine: offset %d does not say 32-bit big-endian",
                         EI_CLASS);
    uint16_t machine = isa_get16(file + offsetof(Elf32_Ehdr, e_machine));
    if (machine != ELF_MACHINE_NUON)
        return fail_with(reader->error, "an ELF file for another machine (number %u at offset %zu), not for NUON",
                         machine, offsetof(Elf32_Ehdr, e_machine));
    uint16_t type = isa_get16(file + offsetof(Elf32_Ehdr, e_type));
    if (type != ET_EXEC)
        return fail_with(reader->error, "%s (ELF type %u at offset %zu), not a program",
                         type == ET_REL ? "an object file" : "another kind of file", type,
                         offsetof(Elf32_Ehdr, e_type));
    return true;
}

/* Before libelf, which makes room for every section. A count of 0 with a table stands for one of over 65,279. */
static bool check_counts(const image_reader *reader)
{
    size_t sections = isa_get16(reader->bytes + offsetof(Elf32_Ehdr, e_shnum));
    if (sections == 0 && isa_get32(reader->bytes + offsetof(Elf32_Ehdr, e_shoff)) != 0)
        sections = SHN_LORESERVE;
    return image_allow_sections(reader, sections) &&
           image_allow_sections(reader, isa_get16(reader->bytes + offsetof(Elf32_Ehdr, e_phnum)));
}

/* A section header has only the run address. The load address is in the program header that holds the section. */
static uint32_t load_address_of(Elf *elf, const GElf_Ehdr *file, const GElf_Shdr *section)
{
    for (int i = 0; i < file->e_phnum; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, i, &segment) || segment.p_type != PT_LOAD)
            continue;
        uint64_t distance = section->sh_addr - segment.p_vaddr;
        if (distance < segment.p_memsz && section->sh_offset - segment.p_offset == distance)
            return (uint32_t)(segment.p_paddr + distance);
    }
    return (uint32_t)section->sh_addr;
}

static bool read_section(image_reader *reader, Elf *elf, const GElf_Ehdr *file, const GElf_Shdr *header)
{
    const char *name = elf_strptr(elf, file->e_shstrndx, header->sh_name);
    if (!name)
        return fail_in_libelf(reader, "the name of the section", header->sh_offset);
    image_section section = {
        .load_address = load_address_of(elf, file, header),
        .run_address = (uint32_t)header->sh_addr,
        .size = (uint32_t)header->sh_size,
        .is_code = header->sh_flags & SHF_EXECINSTR,
    };
    image_contents contents = header->sh_type == SHT_NOBITS ? CONTENTS_NONE : CONTENTS_PLAIN;
    return image_read_section(reader, name, section, contents, (uint32_t)header->sh_offset);
}

static bool read_symbols(image_reader *reader, Elf *elf, Elf_Scn *table, const GElf_Shdr *header)
{
    if (!image_require(reader, "the symbol table", header->sh_offset, header->sh_size))
        return false;
    Elf_Data *data = elf_getdata(table, NULL);
    if (!data)
        return fail_in_libelf(reader, "the symbol table", header->sh_offset);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if (symbol.st_shndx == SHN_UNDEF || type == STT_SECTION || type == STT_FILE)
            continue;
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (!name)
            return fail_in_libelf(reader, "the name of the symbol", header->sh_offset + (size_t)i * sizeof(Elf32_Sym));
        bool is_label = symbol.st_shndx != SHN_ABS;
        uint16_t section = is_label ? reader->section_numbers[symbol.st_shndx] : 0;
        if (!image_read_symbol(reader, name, (image_symbol){NULL, (uint32_t)symbol.st_value, is_label, section}))
            return false;
    }
    return true;
}

static bool read_file(image_reader *reader, Elf *elf)
{
    GElf_Ehdr file;
    if (!elf || !gelf_getehdr(elf, &file))
        return fail_in_libelf(reader, "the ELF header", 0);
    /* libelf takes a table that is cut short for an empty one. */
    if (!image_require(reader, "the program header table", file.e_phoff, file.e_phnum * sizeof(Elf32_Phdr)) ||
        !image_require(reader, "the section table", file.e_shoff, file.e_shnum * sizeof(Elf32_Shdr)))
        return false;
    reader->image->entry = (uint32_t)file.e_entry;
    if (file.e_flags >= 1 && file.e_flags <= IMAGE_MPE_COUNT)
        reader->image->target_mpe = (int)file.e_flags - 1;

    Elf_Scn *symbols = NULL;
    GElf_Shdr symbols_header = {0};
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        size_t known = reader->image->section_count;
        if (!gelf_getshdr(section, &header))
            return fail_in_libelf(reader, "the section table", file.e_shoff);
        if (header.sh_flags & SHF_COMPRESSED)
            continue;
        if (header.sh_type == SHT_SYMTAB && !symbols) {
            symbols = section;
            symbols_header = header;
        } else if ((header.sh_flags & SHF_ALLOC) && !read_section(reader, elf, &file, &header)) {
            return false;
        }
        image_number_section(reader, elf_ndxscn(section), known);
    }
    if (symbols && !read_symbols(reader, elf, symbols, &symbols_header))
        return false;
    dwarf_read_lines(reader, elf);
    return true;
}

bool elf_read(image_reader *reader)
{
    reader->image->format = IMAGE_ELF;
    if (!check_identity(reader) || !check_counts(reader))
        return false;
    char *writable = malloc(reader->size); /* libelf may change the memory that it is given */
    if (!writable)
        return fail_with(reader->error, "out of memory");
    memcpy(writable, reader->bytes, reader->size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(writable, reader->size);
    bool ok = read_file(reader, elf);
    elf_end(elf);
    free(writable);
    return ok;
}

/* aries info: what a program file holds. The labels come last, since there can be thousands. */
#include "emu/app/cli/source_words.h"
#include "emu/io/number.h"
#include "emu/machine/inspect.h"
#include "emu/tools/common/bios_usage.h"
#include "emu/tools/common/console_start.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_name_line(const char *name)
{
    message_put_escaped(name, stdout);
    putchar('\n');
}

static void print_containers(const nuon_disc *disc)
{
    const char *name;
    for (size_t index = 0; (name = disc_container_name(disc, index)); index++)
        printf("%s%s", index ? " > " : "Inside  ", name);
    fputs("\nFiles   ", stdout);
    print_name_line(disc_files_path(disc));
}

static void print_rom(const nuon_disc *rom)
{
    char name[VOLUME_PATH_BYTES];
    fputs("/rom   ", stdout);
    for (uint32_t index = 0; disc_name_in_folder(rom, DISC_FILES, "", index, name), *name; index++) {
        putchar(' ');
        message_put_escaped(name, stdout);
    }
    putchar('\n');
}

static void print_header(const aries_program *program)
{
    static const char *const formats[] = {
        [IMAGE_COFF] = "COFF",
        [IMAGE_ELF] = "ELF",
        [IMAGE_SOURCE] = "assembly source",
        [IMAGE_PACKED_COFF] = "packed COFF",
        [IMAGE_COMPRESSED_COFF] = "compressed COFF",
    };
    static const char *const wrappers[] = {
        [IMAGE_UNWRAPPED] = "", [IMAGE_NUON_RUN] = "nuon.run, holding ", [IMAGE_NUON_CD] = "NUON.CD, holding "};
    const program_image *image = &program->image;
    fputs("File    ", stdout);
    print_name_line(program->name);
    if (program->disc)
        print_containers(program->disc);
    printf("Format  %s%s\n", wrappers[image->wrapper], formats[image->format]);
    if (program->rom)
        print_rom(program->rom);
    printf("Entry   %08" PRIx32, image->entry);
    const image_symbol *label = image_symbol_at(image, image->entry);
    if (label && label->value == image->entry) {
        fputs("  ", stdout);
        message_put_escaped(label->name, stdout);
    }
    putchar('\n');
    if (image->target_mpe != IMAGE_NO_TARGET)
        printf("Target  MPE %d\n", image->target_mpe);
}

static void print_console_verdict(const aries_program *program)
{
    console_verdict verdict = console_start_judge(program);
    if (!verdict.applies)
        return;
    printf("\nA console would %sstart this", verdict.reason_count ? "not " : "");
    if (verdict.medium)
        printf(" from a %s", verdict.medium);
    puts(verdict.reason_count ? ":" : ", if the signature is valid. Aries does not verify that.");
    for (size_t i = 0; i < verdict.reason_count; i++)
        printf("  %s\n", verdict.reasons[i]);
    if (verdict.left_to_do && !verdict.reason_count)
        printf("  %s\n", verdict.left_to_do);
}

static void print_sections(const program_image *image)
{
    printf("\nSections: %zu\n  %-8s  %-8s  %10s  %-5s  %s\n", image->section_count, "loads at", "runs at", "bytes",
           "holds", "name");
    for (size_t i = 0; i < image->section_count; i++) {
        const image_section *section = &image->sections[i];
        const char *contents = section->is_code ? "code" : "data";
        printf("  %08" PRIx32 "  %08" PRIx32 "  %10s  %-5s  ", section->load_address, section->run_address,
               number_grouped(section->size).text, section->bytes ? contents : "space");
        print_name_line(section->name);
    }
}

static void print_bios_calls(const program_image *image)
{
    bios_usage usage = bios_usage_of(image);
    int count = 0;
    for (unsigned entry = 0; entry < BIOS_ENTRIES; entry++)
        count += usage.is_used[entry];
    printf("\nBIOS calls: %d\n", count);
    for (unsigned entry = 0; entry < BIOS_ENTRIES; entry++)
        if (usage.is_used[entry])
            printf("  %08x  %s\n", BIOS_TABLE + entry * BIOS_ENTRY_BYTES, bios_entry_name(entry));
}

/* The SDK labels every BIOS entry in every program. Listing those would make them all look used. */
static bool is_listed(const image_symbol *symbol)
{
    return symbol->value - BIOS_TABLE >= BIOS_ENTRIES * BIOS_ENTRY_BYTES;
}

static bool print_symbols(const program_image *image)
{
    size_t all = 0;
    image_symbol *labels = image_sorted_labels(image, &all);
    if (!labels)
        return message_fail("out of memory");
    size_t count = 0;
    for (size_t i = 0; i < all; i++)
        if (is_listed(&labels[i]))
            labels[count++] = labels[i];

    printf("\nSymbols: %s", number_grouped(image->symbol_count).text);
    if (count < image->symbol_count)
        printf(", of which the program's own labels: %s", number_grouped(count).text);
    putchar('\n');
    for (size_t i = 0; i < count; i++) {
        printf("  %08" PRIx32 "  ", labels[i].value);
        print_name_line(labels[i].name);
    }
    free(labels);
    return true;
}

static int info(const command_line *line)
{
    aries_error error;
    source_options source;
    if (!source_words_read(line, &source))
        return STATUS_BAD_INPUT;
    aries_program *program = source_options_open(&source, line->operands[0], &error);
    if (!program) {
        message_note("%s", error.message);
        return STATUS_BAD_INPUT;
    }
    const program_image *image = &program->image;
    aries_error remark;
    for (size_t index = 0; file_host_remark(program->disc, program->rom, index, &remark); index++)
        message_note("%s", remark.message);
    print_header(program);
    print_console_verdict(program);
    print_sections(image);
    print_bios_calls(image);
    bool printed = print_symbols(image);
    aries_program_free(program);
    return printed ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {INCLUDE_DIR_OPTION},
    {DEFINE_OPTION},
    {0},
};

const command info_command = {
    .name = "info",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Show a program's container, format, entry, sections and symbols, and if a console would start it.",
    .options = options,
    .run = info,
};

/* A program from the bytes of its file. emu/program/open.c finds those. */
#include "emu/program/program.h"

#include "emu/disc/disc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char builtin_prefix[] = "builtin:";

extern const uint8_t firmware_orbit[], firmware_smileys[], firmware_calibrate[];
extern const size_t firmware_orbit_size, firmware_smileys_size, firmware_calibrate_size;

static const struct {
    const char *name;
    const uint8_t *bytes;
    const size_t *size;
} builtins[] = {
    {"orbit", firmware_orbit, &firmware_orbit_size},
    {"smileys", firmware_smileys, &firmware_smileys_size},
    {"calibrate", firmware_calibrate, &firmware_calibrate_size},
};

/* Source is text that does not begin as a binary program does. */
static bool is_source(const uint8_t *bytes, size_t size)
{
    return size && bytes[0] != 0x01 && bytes[0] != 0x7f && !image_has_magic(bytes, size) && asm_is_text(bytes, size);
}

/* From the first error on, as many whole lines of the messages as there is room for. */
static bool refuse_source(const char *messages, const aries_error *first, aries_error *error)
{
    const char *start = messages ? strstr(messages, first->message) : NULL;
    size_t length = start ? strnlen(start, sizeof error->message - 1) : 0;
    while (length > 0 && start[length - 1] != '\n')
        length--;
    return length ? fail_with(error, "%.*s", (int)length - 1, start) : fail_with(error, "%s", first->message);
}

static bool assemble(aries_program *program, const uint8_t *bytes, size_t size, const asm_options *assembly,
                     aries_error *error)
{
    size_t length = 0;
    FILE *messages = open_memstream(&program->warnings, &length);
    if (!messages)
        return fail_with(error, "%s: out of memory", program->name);
    asm_source source = {.name = program->name, .text = (const char *)bytes, .size = size, .options = *assembly};
    source.options.messages = messages;
    aries_error cause;
    bool ok = asm_assemble(&source, &program->image, &cause);
    (void)fclose(messages);
    return ok || refuse_source(program->warnings, &cause, error);
}

bool program_parse_binary(const uint8_t *bytes, size_t size, program_image *image, aries_error *error)
{
    return image_parse(bytes, size, image, error);
}

static bool keep_rom(aries_program *program, const uint8_t *bytes, aries_error *error)
{
    const program_image *image = &program->image;
    if (image->rom_size > 0)
        program->rom = disc_of_rom(program->name, bytes + image->rom_offset, image->rom_size, error);
    return program->rom || image->rom_size == 0;
}

static bool note_flaw(aries_program *program, aries_error *error)
{
    aries_error notice;
    if (!program->image.debug_flaw)
        return true;
    fail_with(&notice, "%.400s: warning: its debug information is damaged, and is ignored: %.400s\n", program->name,
              program->image.debug_flaw);
    program->warnings = strdup(notice.message);
    return program->warnings || fail_with(error, "out of memory");
}

static bool parse(aries_program *program, const uint8_t *bytes, size_t size, const asm_options *assembly,
                  aries_error *error)
{
    aries_error cause;
    if (is_source(bytes, size))
        return assembly
                   ? assemble(program, bytes, size, assembly, error)
                   : fail_with(error,
                               "%s: not a NUON program, but text; source is assembled only when it is a loose file",
                               program->name);
    return (program_parse_binary(bytes, size, &program->image, &cause) && keep_rom(program, bytes, &cause) &&
            note_flaw(program, &cause)) ||
           fail_with(error, "%s: %s", program->name, cause.message);
}

bool program_is_builtin(const char *name)
{
    return strncmp(name, builtin_prefix, strlen(builtin_prefix)) == 0;
}

/* SplitMix64's last step. */
static uint64_t mixed(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/*
 * The entry point, and each byte that is loaded with its address. Zeros and the division into sections do not count,
 * so stripping and packing change nothing. A built-in program goes by its name, since releases change it.
 */
static uint64_t identity_of(const aries_program *program)
{
    const program_image *image = &program->image;
    if (program_is_builtin(program->name))
        return XXH3_64bits(program->name, strlen(program->name));
    uint64_t identity = image->entry;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        for (uint32_t offset = 0; section->bytes && offset < section->size; offset++)
            if (section->bytes[offset])
                identity += mixed((uint64_t)(section->load_address + offset) << 8 | section->bytes[offset]);
    return identity;
}

aries_program *program_of_bytes(const char *name, const uint8_t *bytes, size_t size, const asm_options *assembly,
                                aries_error *error)
{
    aries_program *program = calloc(1, sizeof *program);
    if (program)
        program->name = strdup(name);
    if (!program || !program->name) {
        fail_with(error, "%s: out of memory", name);
    } else if (parse(program, bytes, size, assembly, error)) {
        program->identity = identity_of(program);
        return program;
    }
    aries_program_free(program);
    return NULL;
}

aries_program *program_of_builtin(const char *name, aries_error *error)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (strcmp(name + strlen(builtin_prefix), builtins[i].name) == 0)
            return program_of_bytes(name, builtins[i].bytes, *builtins[i].size, NULL, error);
    char names[128] = "";
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), " %s%s", builtin_prefix, builtins[i].name);
    fail_with(error, "%s: no such built-in program; there are:%s", name, names);
    return NULL;
}

void aries_program_free(aries_program *program)
{
    if (!program)
        return;
    image_free(&program->image);
    disc_free(program->disc);
    disc_free(program->rom);
    free(program->track_file);
    free(program->warnings);
    free(program->folder);
    free(program->name);
    free(program);
}

const char *aries_program_warnings(const aries_program *program)
{
    return program->warnings ? program->warnings : "";
}

const char *aries_program_folder(const aries_program *program)
{
    return program->folder;
}

bool aries_program_symbol(const aries_program *program, const char *name, uint32_t *value)
{
    const image_symbol *symbol = image_symbol_named(&program->image, name);
    if (symbol)
        *value = symbol->value;
    return symbol;
}

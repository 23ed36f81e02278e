/* Opening programs, which are recognised by their contents. */
#include "emu/machine.h"
#include "emu/observe.h"
#include "isa/asm/assembler.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum { MOST_PROGRAM_BYTES = 256 << 20, FIRST_READ_BYTES = 1 << 16 };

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

/* Source is text that does not begin as COFF (01 20) or ELF (7f) does. */
static bool is_source(const uint8_t *bytes, size_t size)
{
    return size && bytes[0] != 0x01 && bytes[0] != 0x7f && asm_is_text(bytes, size);
}

/* From the first error on, as many whole lines of the messages as there is room for. */
static bool refuse_source(const char *messages, const isa_error *first, aries_error *error)
{
    const char *start = messages ? strstr(messages, first->message) : NULL;
    size_t length = start ? strnlen(start, sizeof error->message - 1) : 0;
    while (length > 0 && start[length - 1] != '\n')
        length--;
    return length ? machine_fail(error, "%.*s", (int)length - 1, start) : machine_fail(error, "%s", first->message);
}

static bool assemble(aries_program *program, const uint8_t *bytes, size_t size, aries_error *error)
{
    size_t length = 0;
    FILE *messages = open_memstream(&program->warnings, &length);
    if (!messages)
        return machine_fail(error, "%s: out of memory", program->name);
    asm_source source = {
        .name = program->name, .text = (const char *)bytes, .size = size, .options.messages = messages};
    isa_error cause;
    bool ok = asm_assemble(&source, &program->image, &cause);
    (void)fclose(messages);
    return ok || refuse_source(program->warnings, &cause, error);
}

bool program_parse_binary(const uint8_t *bytes, size_t size, program_image *image, isa_error *error)
{
    return image_parse(bytes, size, image, error);
}

static bool parse(aries_program *program, const uint8_t *bytes, size_t size, aries_error *error)
{
    isa_error cause;
    if (is_source(bytes, size))
        return assemble(program, bytes, size, error);
    return program_parse_binary(bytes, size, &program->image, &cause) ||
           machine_fail(error, "%s: %s", program->name, cause.message);
}

/* What is loaded, and where: symbols may be stripped. A built-in program goes by its name, since releases change it. */
static uint64_t identity_of(const aries_program *program)
{
    const program_image *image = &program->image;
    if (strncmp(program->name, builtin_prefix, strlen(builtin_prefix)) == 0)
        return XXH3_64bits(program->name, strlen(program->name));
    uint64_t identity = image->entry;
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->bytes && section->size)
            identity += XXH3_64bits_withSeed(section->bytes, section->size, section->load_address);
    return identity;
}

aries_program *aries_program_parse(const char *name, const uint8_t *bytes, size_t size, aries_error *error)
{
    aries_program *program = calloc(1, sizeof *program);
    if (program)
        program->name = strdup(name);
    if (!program || !program->name) {
        machine_fail(error, "%s: out of memory", name);
    } else if (parse(program, bytes, size, error)) {
        program->identity = identity_of(program);
        return program;
    }
    aries_program_free(program);
    return NULL;
}

static aries_program *open_builtin(const char *path, aries_error *error)
{
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        if (strcmp(path + strlen(builtin_prefix), builtins[i].name) == 0)
            return aries_program_parse(path, builtins[i].bytes, *builtins[i].size, error);
    char names[128] = "";
    for (size_t i = 0; i < sizeof builtins / sizeof *builtins; i++)
        (void)snprintf(names + strlen(names), sizeof names - strlen(names), " %s%s", builtin_prefix, builtins[i].name);
    machine_fail(error, "%s: no such built-in program; there are:%s", path, names);
    return NULL;
}

/* A pipe has no size to ask for, so the buffer grows. The caller frees it, on failure too. */
static bool read_all(FILE *file, const char *name, uint8_t **bytes, size_t *size, aries_error *error)
{
    for (size_t room = FIRST_READ_BYTES; room <= MOST_PROGRAM_BYTES; room *= 2) {
        uint8_t *larger = realloc(*bytes, room);
        if (!larger)
            return machine_fail(error, "%s: out of memory", name);
        *bytes = larger;
        *size += fread(larger + *size, 1, room - *size, file);
        if (ferror(file))
            return machine_fail(error, "%s: %s", name, strerror(errno));
        if (*size < room)
            return true;
    }
    return machine_fail(error, "%s: too large: a program has to be under %d MB", name, MOST_PROGRAM_BYTES >> 20);
}

aries_program *aries_program_open(const char *path, aries_error *error)
{
    if (strncmp(path, builtin_prefix, strlen(builtin_prefix)) == 0)
        return open_builtin(path, error);
    bool is_input = strcmp(path, "-") == 0;
    const char *name = is_input ? "standard input" : path;
    FILE *file = is_input ? stdin : fopen(path, "rb");
    if (!file) {
        machine_fail(error, "%s: %s", name, strerror(errno));
        return NULL;
    }
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_program *program =
        read_all(file, name, &bytes, &size, error) ? aries_program_parse(name, bytes, size, error) : NULL;
    free(bytes);
    if (!is_input)
        (void)fclose(file);
    char *copy = program && !is_input ? strdup(path) : NULL;
    if (copy)
        program->folder = strdup(dirname(copy));
    free(copy);
    return program;
}

void aries_program_free(aries_program *program)
{
    if (!program)
        return;
    image_free(&program->image);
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

const program_image *observe_image(const aries_program *program)
{
    return &program->image;
}

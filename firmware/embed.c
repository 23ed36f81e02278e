/* A build tool. `embed SYMBOL source.s out.c` assembles firmware, and writes its ELF file as a C array. */
#include "isa/asm/assembler.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BYTES_PER_LINE = 16 };

/* Firmware may have no warnings. The run that explains a failure shows them all. */
static bool assemble(asm_source *source, program_image *image, aries_error *error)
{
    if (asm_assemble(source, image, error))
        return true;
    source->options.messages = stderr;
    asm_assemble(source, image, error);
    return fail_with(error, "%s: firmware must assemble without errors or warnings", source->name);
}

static bool assemble_file(const char *path, program_image *image, aries_error *error)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "rb") : NULL;
    if (!file)
        return fail_with(error, "%s: %s", path, strerror(errno));
    size_t size = (size_t)status.st_size;
    char *text = malloc(size + 1);
    bool ok = text && fread(text, 1, size, file) == size;
    (void)fclose(file);
    ok = ok ? assemble(&(asm_source){.name = path, .text = text, .size = size}, image, error)
            : fail_with(error, "%s: cannot read it", path);
    free(text);
    return ok;
}

static bool write_array(const char *path, const char *symbol, const uint8_t *bytes, size_t size, aries_error *error)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return fail_with(error, "%s: %s", path, strerror(errno));
    (void)fprintf(file, "/* Made by embed. */\n#include <stddef.h>\n#include <stdint.h>\n\nconst uint8_t %s[] = {",
                  symbol);
    for (size_t i = 0; i < size; i++)
        (void)fprintf(file, "%s0x%02x,", i % BYTES_PER_LINE ? " " : "\n    ", bytes[i]);
    (void)fprintf(file, "\n};\nconst size_t %s_size = sizeof %s;\n", symbol, symbol);
    bool failed = ferror(file);
    if (fclose(file) == 0 && !failed)
        return true;
    (void)remove(path);
    return fail_with(error, "%s: cannot write it", path);
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        (void)fputs("usage: embed SYMBOL source.s out.c\n", stderr);
        return EXIT_FAILURE;
    }
    program_image image = {0};
    aries_error error;
    uint8_t *elf = NULL;
    size_t size = 0;
    bool ok = assemble_file(argv[2], &image, &error) && image_write_elf(&image, &elf, &size, &error) &&
              write_array(argv[3], argv[1], elf, size, &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.message);
    free(elf);
    image_free(&image);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

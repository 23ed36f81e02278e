/* aries as: assembles source files into one program or object file, and perhaps a listing. */
#include "emu/app/cli/command.h"
#include "emu/io/input_file.h"
#include "emu/io/output_file.h"
#include "emu/io/share_folder.h"
#include "isa/asm/assembler.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { OLDEST_REVISION = 19 };

typedef struct {
    const char *name;
    const char *extensions[2];
    bool (*write)(const program_image *image, uint8_t **bytes, size_t *size, aries_error *error); /* or NULL */
    content_kind kind;
} output_format;

static const output_format FORMATS[] = {
    {"elf", {".elf", ".elf"}, image_write_elf, CONTENT_PROGRAM},
    {"coff", {".cof", ".coff"}, image_write_coff, CONTENT_PROGRAM},
    {"bin", {".bin", ".bin"}, image_write_raw, CONTENT_FREE_FORM},
    {"m68k", {".hex", ".hex"}, image_write_dump, CONTENT_PROGRAM},
    {"object", {".o", ".obj"}, NULL, CONTENT_PROGRAM},
    {"library", {".a", ".a"}, NULL, CONTENT_PROGRAM},
};

static const output_format *const FORMATS_END = FORMATS + sizeof FORMATS / sizeof FORMATS[0];

/* What a run reads and makes. */
typedef struct {
    const char *output, *listing_path;
    const output_format *format;
    asm_source source;
    asm_text *texts;
    const char **folders, **definitions;
    char *listing, *object;
    size_t listing_size, object_size;
    program_image image;
} assembly;

static bool is_for_linker(const output_format *format)
{
    return !format->write;
}

static const output_format *format_named(const char *name)
{
    for (const output_format *each = FORMATS; each < FORMATS_END; each++)
        if (strcmp(name, each->name) == 0)
            return each;
    return NULL;
}

static const output_format *format_of_file(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (const output_format *each = FORMATS; extension && each < FORMATS_END; each++)
        if (strcasecmp(extension, each->extensions[0]) == 0 || strcasecmp(extension, each->extensions[1]) == 0)
            return each;
    return FORMATS;
}

/* The SDK's linker never finishes if it is given a program in the place of an object file. */
static bool choose_format(const command_line *line, assembly *job)
{
    const char *name = command_value(line, "format");
    const output_format *usual = format_of_file(job->output);
    bool wants_object = command_has(line, "object") || is_for_linker(usual);
    job->format = name ? format_named(name) : usual;
    if (!job->format)
        return message_fail("as: unknown format '%s'; use elf, coff, bin, m68k, object or library", name);
    if (wants_object && !is_for_linker(job->format) && name && strcmp(name, "coff") != 0)
        return message_fail("as: %s is to be an object file, which --format %s does not make", job->output, name);
    if (wants_object && !is_for_linker(job->format))
        job->format = is_for_linker(usual) ? usual : format_named("object");
    if (is_for_linker(job->format) && command_has(line, "origin"))
        return message_fail("as: --origin does not apply to an object file, which the linker places");
    return true;
}

static bool spares(const assembly *job, const char *source)
{
    if (output_file_replaces(job->output, source))
        return message_fail("%s: the output would replace the source", job->output);
    if (job->listing_path && output_file_replaces(job->listing_path, source))
        return message_fail("%s: the listing would replace the source", job->listing_path);
    return true;
}

static bool check_outputs(const command_line *line, assembly *job)
{
    aries_error error;
    job->output = command_value(line, "output");
    job->listing_path = command_value(line, "listing");
    if (!job->output) {
        message_note("as: name the output with -o FILE, or -o - for standard output");
        return false;
    }
    if (!choose_format(line, job))
        return false;
    for (int i = 0; i < line->operand_count; i++)
        if (!spares(job, line->operands[i]))
            return false;
    if (!output_file_check_as(job->output, job->format->kind, &error))
        return message_error(&error);
    if (job->format->write != image_write_dump && output_file_is_standard_output(job->output) && isatty(STDOUT_FILENO))
        return message_fail("as: a binary program will not be written to a terminal; name a file");
    if (!job->listing_path)
        return true;
    bool share_a_stream =
        output_file_is_standard_output(job->output) && output_file_is_standard_output(job->listing_path);
    if (share_a_stream || output_file_replaces(job->listing_path, job->output))
        return message_fail("%s: the listing and the output need a file each", job->listing_path);
    return output_file_check_as(job->listing_path, CONTENT_LISTING, &error) || message_error(&error);
}

static size_t collect(const command_line *line, const char *option, const char **values)
{
    size_t count = 0;
    for (int i = 0; i < line->setting_count; i++)
        if (strcmp(line->settings[i].option->name, option) == 0)
            values[count++] = line->settings[i].value;
    return count;
}

static bool read_options(const command_line *line, assembly *job)
{
    uint64_t origin = 0;
    uint64_t link_base = 0;
    uint64_t revision = ASM_LATEST_REVISION;
    if (!command_number(line, "origin", UINT32_MAX, &origin) ||
        !command_number(line, "link-base", UINT32_MAX, &link_base) ||
        !command_number(line, "revision", UINT32_MAX, &revision))
        return false;
    if (revision < OLDEST_REVISION || revision > ASM_LATEST_REVISION)
        return message_fail("--revision: the revisions are %d to %d", OLDEST_REVISION, ASM_LATEST_REVISION);
    job->source.origin = (uint32_t)origin;
    job->source.has_origin = command_has(line, "origin");
    job->source.options = (asm_options){
        .later_sources = job->texts + 1,
        .later_source_count = (size_t)line->operand_count - 1,
        .include_folders = job->folders,
        .include_folder_count = collect(line, "include-dir", job->folders),
        .share_folder = share_folder(),
        .definitions = job->definitions,
        .definition_count = collect(line, "define", job->definitions),
        .revision = (int)revision,
        .links_as_llama = !job->source.has_origin,
        .is_cached = command_has(line, "cache"),
        .link_base = (uint32_t)link_base,
        .is_library = job->format == format_named("library"),
        .has_far_jumps = command_has(line, "far-jumps"),
    };
    return true;
}

static bool read_sources(const command_line *line, assembly *job)
{
    aries_error error;
    for (int i = 0; i < line->operand_count; i++) {
        uint8_t *bytes = NULL;
        asm_text *text = &job->texts[i];
        if (!input_file_read_up_to(line->operands[i], ASM_MAX_FILE_BYTES, &bytes, &text->size, &error))
            return message_error(&error);
        text->name = input_file_name(line->operands[i]);
        text->text = (const char *)bytes;
        if (text->size > 0 && !asm_is_text(bytes, text->size))
            return message_fail("%s: not assembly source: it has a NUL byte at offset %zu", text->name,
                                strlen(text->text));
    }
    job->source.name = job->texts->name;
    job->source.text = job->texts->text;
    job->source.size = job->texts->size;
    return true;
}

static bool close_stream(FILE *stream)
{
    return !stream || !(ferror(stream) | fclose(stream));
}

static bool assemble(assembly *job)
{
    asm_options *options = &job->source.options;
    char *messages = NULL;
    size_t size = 0;
    aries_error error;
    options->messages = open_memstream(&messages, &size);
    options->listing = job->listing_path ? open_memstream(&job->listing, &job->listing_size) : NULL;
    options->object = is_for_linker(job->format) ? open_memstream(&job->object, &job->object_size) : NULL;
    bool has_streams = options->messages && (options->listing || !job->listing_path) &&
                       (options->object || !is_for_linker(job->format));
    bool ok = has_streams ? asm_assemble(&job->source, &job->image, &error) : message_fail("out of memory");
    bool has_listing = close_stream(options->listing);
    if (!close_stream(options->object) || !has_listing)
        ok = message_fail("out of memory");
    if (options->messages && fclose(options->messages) == 0)
        message_put_lines(messages);
    free(messages);
    return ok;
}

static bool write_outputs(const assembly *job)
{
    aries_error error;
    for (size_t i = 0; i < job->image.file_count; i++)
        if (!spares(job, job->image.files[i]))
            return false;
    uint8_t *bytes = NULL;
    size_t size = job->object_size;
    bool ok = is_for_linker(job->format) || job->format->write(&job->image, &bytes, &size, &error) ||
              message_fail("%s: %s", job->source.name, error.message);
    ok = ok &&
         (!job->listing_path ||
          (output_file_write_as(job->listing_path, CONTENT_LISTING, job->listing, job->listing_size, &error) ||
           message_error(&error))) &&
         (output_file_write_as(job->output, job->format->kind, bytes ? (void *)bytes : job->object, size, &error) ||
          message_error(&error));
    free(bytes);
    return ok;
}

static void print_for_make(const char *path)
{
    for (; *path; path++)
        printf("%s%c", *path == '$' ? "$" : *path == ' ' || *path == '#' ? "\\" : "", *path);
}

static bool print_dependencies(const assembly *job)
{
    print_for_make(job->output);
    putchar(':');
    for (size_t i = 0; i < job->image.file_count; i++) {
        putchar(' ');
        print_for_make(job->image.files[i]);
    }
    putchar('\n');
    return true;
}

static int run_assembler(const command_line *line)
{
    assembly job = {
        .texts = calloc((size_t)line->operand_count, sizeof *job.texts),
        .folders = calloc((size_t)line->setting_count + 1, sizeof *job.folders),
        .definitions = calloc((size_t)line->setting_count + 1, sizeof *job.definitions),
    };
    bool ok = job.texts && job.folders && job.definitions
                  ? check_outputs(line, &job) && read_options(line, &job) && read_sources(line, &job) &&
                        assemble(&job) &&
                        (command_has(line, "dependencies") ? print_dependencies(&job) : write_outputs(&job))
                  : message_fail("out of memory");
    for (int i = 0; job.texts && i < line->operand_count; i++)
        free((void *)job.texts[i].text);
    free(job.texts);
    free(job.folders);
    free(job.definitions);
    free(job.listing);
    free(job.object);
    image_free(&job.image);
    return ok ? STATUS_OK : STATUS_BAD_INPUT;
}

static const command_option options[] = {
    {"output", 'o', "FILE", "Write the result here."},
    {"format", 0, "FORMAT", "elf, coff, bin, m68k, object or library. The default goes by FILE's extension."},
    {"object", 0, NULL, "Write relocatable COFF for the SDK's linker, as for a FILE that ends in .o."},
    {"cache", 0, NULL, "Start as under .cache, for code that runs from system RAM or SDRAM."},
    {"far-jumps", 0, NULL, "In an object file, let every jump reach any address, as under .cache."},
    {"link-base", 0, "ADDR", "Start as under .linkbase ADDR."},
    {"dependencies", 'M', NULL, "Write nothing, and print a rule for make with the files that FILE needs."},
    {"origin", 0, "ADDR", "Where the code goes, unless the source says. Data follows it."},
    {"include-dir", 'I', "DIR", "Look for included files here too."},
    {"define", 'D', "NAME=VALUE", "Define an equate."},
    {"revision", 'r', "N", "Start as under .revision N. The SDK's tutorials want 19."},
    {"listing", 0, "FILE", "Write each line's address, bytes and units here, and how the segments fit."},
    {0},
};

const command as_command = {
    .name = "as",
    .operands = "SOURCE... -o FILE",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .summary = "Assemble source in the vendor's syntax.",
    .options = options,
    .run = run_assembler,
};

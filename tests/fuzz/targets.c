#include "tests/fuzz/targets.h"

#include "tests/fast/random.h"
#include "tests/fuzz/fence.h"

#include <getopt.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const fuzz_target fuzz_targets[] = {
    {"program", fuzz_program, 16 << 10, .seeds = "tests/data/cases/loops/*-100.cof"},
    {"container", fuzz_container, 32 << 10, .seeds = ""},
    {"source", fuzz_source, 4 << 10, .names_files = true,
     .seeds = "tests/data/cases/*/*.s tests/bench/workloads/*.i firmware/bios/*.s tests/timing/rig.i"},
    {"state", fuzz_state, 256, .seeds = "", .is_choices = true},
    {"guest", fuzz_guest, 2 << 10, .seeds = "", .is_choices = true},
    {"bios", fuzz_bios, 1 << 10, .seeds = "", .is_choices = true},
    {"typed", fuzz_typed, 2 << 10, .seeds = "tests/golden/programs/*.input"},
    {"suite", fuzz_suite, 4 << 10, .seeds = "tests/golden/suite.ini tests/golden/golden/pal-*.png",
     .names_files = true},
    {"debugger", fuzz_debugger, 512, .seeds = "", .names_files = true},
    {0},
};

typedef struct {
    FILE *usual;
    char *text;
    size_t size;
} kept_stream;

/* The C library lets its streams be replaced. libFuzzer and the sanitizers go on writing to the real ones. */
static void keep(FILE **stream, kept_stream *kept)
{
    kept->usual = *stream;
    *stream = open_memstream(&kept->text, &kept->size);
    ck_assert_ptr_nonnull(*stream);
}

static void restore(FILE **stream, kept_stream *kept)
{
    fclose(*stream);
    *stream = kept->usual;
}

static void check_printable(kept_stream *kept)
{
    const unsigned char *text = (const unsigned char *)kept->text;
    for (size_t i = 0; i < kept->size; i++) {
        bool is_control = text[i] < ' ' || text[i] == 0x7f || (text[i] == 0xc2 && text[i + 1] < 0xa0);
        if (is_control && text[i] != '\n' && text[i] != '\t')
            ck_abort_msg("it printed the byte 0x%02x, after: %.*s", text[i], i < 200 ? (int)i : 200,
                         kept->text + (i < 200 ? 0 : i - 200));
    }
    free(kept->text);
}

bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size)
{
    kept_stream output;
    kept_stream errors;
    ck_assert(freopen("/dev/null", "r", stdin));
    fence_enter();
    keep(&stdout, &output);
    keep(&stderr, &errors);
    bool is_sound = target->run(bytes, size);
    restore(&stdout, &output);
    restore(&stderr, &errors);
    fence_leave();
    if (getenv("ARIES_FUZZ_SHOW"))
        fprintf(stderr, "%s%s", output.text, errors.text);
    check_printable(&output);
    check_printable(&errors);
    ck_assert_msg(target->names_files || !*fence_refused(), "it reached for %s", fence_refused());
    return is_sound;
}

/* Each gets a block of its own size, so that ASan sees a read past its end. */
static void take_file(const char *path, fuzz_seed_taker *take, void *context)
{
    FILE *file = fopen(path, "rb");
    ck_assert(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    uint8_t *bytes = malloc(size + !size);
    rewind(file);
    ck_assert(bytes && fread(bytes, 1, size, file) == size && fclose(file) == 0);
    take(context, path, bytes, size);
    free(bytes);
}

void fuzz_each_seed(const fuzz_target *target, int random_seeds, fuzz_seed_taker *take, void *context)
{
    char patterns[PATH_MAX];
    snprintf(patterns, sizeof patterns, "tests/fuzz/inputs/%s/* %s", target->name, target->seeds);
    for (char *rest = patterns, *pattern; (pattern = strtok_r(rest, " ", &rest));) {
        glob_t found = {0};
        ck_assert_msg(glob(pattern, 0, NULL, &found) == 0 || target->is_choices, "no file is %s", pattern);
        for (size_t i = 0; i < found.gl_pathc; i++)
            take_file(found.gl_pathv[i], take, context);
        globfree(&found);
    }
    for (int seed = 1; target->is_choices && seed <= random_seeds; seed++) {
        random_source random = {(uint64_t)seed};
        size_t size = random_between(&random, 1, (uint32_t)target->most_bytes);
        uint8_t *bytes = malloc(size);
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)random_bits(&random);
        snprintf(patterns, sizeof patterns, "random seed %d", seed);
        take(context, patterns, bytes, size);
        free(bytes);
    }
}

void fuzz_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0, "cannot write %s", path);
}

void fuzz_write_text(const char *path, const char *text)
{
    fuzz_write(path, text, strlen(text));
}

int fuzz_command(const command *chosen, const char **words)
{
    int count = 0;
    while (words[count])
        count++;
    optind = 0;
    int status = command_main(chosen, count, (char **)words);
    ck_assert(status >= STATUS_OK && status <= STATUS_FAULT);
    return status;
}

/* COFF pads a section. */
static bool has_contents_of(const program_image *image, const image_section *wanted)
{
    for (const image_section *section = image->sections; section < image->sections + image->section_count; section++)
        if (section->load_address == wanted->load_address && section->size >= wanted->size && section->bytes &&
            memcmp(section->bytes, wanted->bytes, wanted->size) == 0)
            return true;
    return false;
}

void fuzz_check_round_trip(const program_image *image)
{
    for (int is_elf = 0; is_elf <= 1; is_elf++) {
        uint8_t *bytes = NULL;
        size_t size = 0;
        aries_error error = {""};
        program_image again;
        if (!(is_elf ? image_write_elf : image_write_coff)(image, &bytes, &size, &error))
            continue;
        bool is_read = image_parse(bytes, size, &again, &error);
        ck_assert_msg(!is_read || again.entry == image->entry, "the entry has changed");
        for (size_t i = 0; i < image->section_count; i++)
            if (image->sections[i].bytes && image->sections[i].size)
                ck_assert_msg(has_contents_of(&again, &image->sections[i]), "%s has lost section %zu: %s",
                              is_elf ? "ELF" : "COFF", i, error.message);
        image_free(&again);
        free(bytes);
    }
}

uint32_t fuzz_take(fuzz_choices *input, int bytes)
{
    uint32_t value = 0;
    for (; bytes > 0 && input->left > 0; bytes--, input->left--)
        value = value << 8 | *input->bytes++;
    return value;
}

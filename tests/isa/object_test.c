/* Reading COFF and ELF, whole and damaged, and writing both. */
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "tests/isa/helpers.h"

typedef struct {
    uint8_t bytes[4096];
    size_t size;
} program_file;

typedef enum { ASSEMBLED_COFF, LINKED_COFF, OUR_ELF, OUR_COFF, SAMPLE_COUNT } sample;

static const char OUR_SOURCE[] =
    "answer = 42\nfirst: nop\nsecond_with_a_long_name: halt\n.start second_with_a_long_name\n"
    ".data\nvalue: .dc.s 7\n.bss\n.ds.s 100\n.overlay extra\n.origin $20300000\nnop\nnop";

static program_file sample_file(sample which)
{
    program_file file = {0};
    if (which >= OUR_ELF) {
        program_image image = assemble_or_fail(OUR_SOURCE, 0x80010000);
        image.target_mpe = 2;
        uint8_t *bytes = NULL;
        aries_error error;
        bool is_written = (which == OUR_ELF ? image_write_elf : image_write_coff)(&image, &bytes, &file.size, &error);
        REQUIRE(is_written && file.size <= sizeof file.bytes, "no file");
        memcpy(file.bytes, bytes, file.size);
        free(bytes);
        image_free(&image);
        return file;
    }
    FILE *stream = fopen(which == LINKED_COFF ? "tests/data/isa/linked.cof" : "tests/data/isa/assembled.cof", "rb");
    ck_assert_ptr_nonnull(stream);
    file.size = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    return file;
}

/* From a block of the exact size, so that the sanitizers see a read past the end. */
static bool parse(const program_file *file, program_image *image, aries_error *error)
{
    uint8_t *exact = malloc(file->size ? file->size : 1);
    REQUIRE(exact, "out of memory");
    memcpy(exact, file->bytes, file->size);
    bool ok = image_parse(exact, file->size, image, error);
    free(exact);
    return ok;
}

static program_image parse_or_fail(const program_file *file)
{
    program_image image;
    aries_error error;
    REQUIRE(parse(file, &image, &error), "%s", error.message);
    return image;
}

static void require_refusal(const program_file *file, const char *cause)
{
    program_image image;
    aries_error error;
    REQUIRE(!parse(file, &image, &error), "accepted at %zu bytes", file->size);
    REQUIRE(strstr(error.message, cause), "at %zu bytes: %s", file->size, error.message);
}

START_TEST(linked_coff_has_its_target_sections_and_symbols)
{
    program_file file = sample_file(LINKED_COFF);
    program_image image = parse_or_fail(&file);
    ck_assert_int_eq(image.format, IMAGE_COFF);
    ck_assert_uint_eq(image.entry, 0x80010000);
    ck_assert_int_eq(image.target_mpe, 3);
    ck_assert_uint_eq(image.section_count, 2);
    ck_assert_str_eq(image.sections[1].name, "rodata");
    ck_assert_uint_eq(image.sections[1].load_address, 0x80010144);
    ck_assert(image.sections[0].is_code && !image.sections[1].is_code);
    ck_assert_uint_eq(isa_get32(image.sections[0].bytes), 0x8c038000);
    ck_assert_uint_eq(symbol_value(&image, "_rodata_size"), 0x1c);
    ck_assert(!image_symbol_named(&image, "_rodata_size")->is_label);
    ck_assert_str_eq(image_symbol_at(&image, 0x80010030)->name, "_say");
    ck_assert_ptr_null(image_symbol_at(&image, 0x80010150));
    ck_assert_ptr_null(image_symbol_at(&image, 0x90000000));
    image_free(&image);
}
END_TEST

START_TEST(assembled_coff_has_labels_and_no_target)
{
    program_file file = sample_file(ASSEMBLED_COFF);
    program_image image = parse_or_fail(&file);
    ck_assert_int_eq(image.target_mpe, IMAGE_NO_TARGET);
    ck_assert_str_eq(image_symbol_at(&image, IRAM + 13)->name, "start");
    ck_assert_str_eq(image_symbol_at(&image, IRAM + 14)->name, "stay");
    image_free(&image);
}
END_TEST

/* Places in the linked sample. */
enum { RODATA_HEADER = 72, COMM_HEADER = 116, RUN_ADDRESS = 12, SIZE = 16, SYMBOL_COUNT = 12 };

START_TEST(coff_section_can_be_an_overlay_or_have_no_contents)
{
    program_file file = sample_file(LINKED_COFF);
    isa_put_bytes(file.bytes + RODATA_HEADER + RUN_ADDRESS, 4, 0x20100000);
    isa_put_bytes(file.bytes + COMM_HEADER + SIZE, 4, 0x10000000);
    program_image image = parse_or_fail(&file);
    ck_assert_uint_eq(image.sections[1].load_address, 0x80010144);
    ck_assert_uint_eq(image.sections[1].run_address, 0x20100000);
    ck_assert_str_eq(image.sections[2].name, "comm");
    ck_assert_uint_eq(image.sections[2].size, 0x10000000);
    ck_assert_ptr_null(image.sections[2].bytes);
    image_free(&image);
}
END_TEST

START_TEST(written_file_keeps_all_of_an_image)
{
    program_file file = sample_file((sample)_i);
    program_image read = parse_or_fail(&file);
    program_image made = assemble_or_fail(OUR_SOURCE, 0x80010000);
    ck_assert_int_eq(read.format, _i == OUR_ELF ? IMAGE_ELF : IMAGE_COFF);
    ck_assert_uint_eq(read.entry, 0x80010002);
    ck_assert_int_eq(read.target_mpe, 2);
    ck_assert_uint_eq(read.section_count, 4);
    for (size_t i = 0; i < read.section_count; i++) {
        const image_section *a = &read.sections[i];
        const image_section *b = &made.sections[i];
        ck_assert_str_eq(a->name, b->name);
        ck_assert(a->load_address == b->load_address && a->run_address == b->run_address && a->size == b->size);
        ck_assert(a->is_code == b->is_code && !a->bytes == !b->bytes);
        if (a->bytes && b->bytes)
            ck_assert_mem_eq(a->bytes, b->bytes, a->size);
    }
    ck_assert_uint_eq(read.symbol_count, made.symbol_count);
    for (size_t i = 0; i < read.symbol_count; i++) {
        ck_assert_str_eq(read.symbols[i].name, made.symbols[i].name);
        ck_assert(read.symbols[i].value == made.symbols[i].value &&
                  read.symbols[i].is_label == made.symbols[i].is_label);
    }
    image_free(&read);
    image_free(&made);
}
END_TEST

START_TEST(file_cut_at_any_length_is_truncated)
{
    program_file file = sample_file((sample)_i);
    while (--file.size > 0)
        require_refusal(&file, "truncated");
    require_refusal(&file, "empty");
}
END_TEST

static const struct {
    sample original;
    uint32_t offset, size, value;
    const char *cause;
} DAMAGE[] = {
    {LINKED_COFF, 0, 2, 0x0121, "object file"},
    {LINKED_COFF, 0, 2, 0x4d5a, "not a NUON program"},
    {LINKED_COFF, 2, 2, 0xffff, "the section table needs"},
    {LINKED_COFF, 2, 2, 0, "no section"},
    {LINKED_COFF, 16, 2, 0, "no entry point"},
    {LINKED_COFF, SYMBOL_COUNT, 4, 0xffffffff, "the symbol table needs"},
    {LINKED_COFF, RODATA_HEADER + SIZE, 4, 0x70000000, "needs 1879048192 bytes at offset 484"},
    {LINKED_COFF, COMM_HEADER + SIZE, 4, 0xf0000000, "end of the address space"},
    {OUR_ELF, 48, 2, IMAGE_MOST_SECTIONS + 1, "too many sections"},
    {OUR_ELF, 48, 2, 0, "too many sections"}, /* the count is elsewhere, being too large for the header */
    {OUR_ELF, 16, 2, 1, "object file"},
    {OUR_ELF, 4, 2, 0x0201, "another machine"}, /* 64-bit, little-endian */
    {OUR_ELF, 18, 2, 20, "another machine"},    /* PowerPC */
    {OUR_ELF, 50, 2, 99, "corrupt"},            /* the section of names */
};

START_TEST(refusal_gives_the_cause)
{
    program_file file = sample_file(DAMAGE[_i].original);
    isa_put_bytes(file.bytes + DAMAGE[_i].offset, DAMAGE[_i].size, DAMAGE[_i].value);
    require_refusal(&file, DAMAGE[_i].cause);
}
END_TEST

START_TEST(corrupt_file_never_yields_more_bytes_than_it_has)
{
    const program_file original = sample_file((sample)_i);
    uint32_t seed = 7;
    int refused = 0;
    for (int turn = 0; turn < 5000; turn++) {
        program_file file = original;
        for (int i = 0; i < 4; i++)
            file.bytes[next_random(&seed) % file.size] = (uint8_t)(i == 0 ? 0xff : next_random(&seed));
        program_image image;
        aries_error error = {""};
        if (!parse(&file, &image, &error)) {
            REQUIRE(error.message[0] && image.section_count == 0, "turn %d", turn);
            refused++;
        }
        size_t total = 0;
        for (size_t i = 0; i < image.section_count; i++)
            total += image.sections[i].bytes ? image.sections[i].size : 0;
        REQUIRE(total <= file.size, "turn %d", turn);
        image_free(&image);
    }
    ck_assert_int_gt(refused, 0);
}
END_TEST

/* A COFF file of one section, whose alignment marks it as compressed. Its `contents` are raw deflate. */
static program_file compressed_file(const uint8_t *contents, uint32_t size)
{
    enum { HEADER = FILE_BYTES + OPTIONAL_BYTES, CONTENTS = HEADER + SECTION_BYTES };
    program_file file = {{0x01, 0x20, 0, 1, [FILE_OPTIONAL_SIZE + 1] = OPTIONAL_BYTES}, CONTENTS + size};
    isa_put_bytes(file.bytes + HEADER + SECTION_SIZE, 4, size);
    isa_put_bytes(file.bytes + HEADER + SECTION_DATA, 4, CONTENTS);
    isa_put_bytes(file.bytes + HEADER + SECTION_ALIGNMENT, 2, 32 | ALIGNMENT_DEFLATED);
    memcpy(file.bytes + CONTENTS, contents, size);
    return file;
}

START_TEST(compressed_section_is_unpacked)
{
    static const uint8_t deflated[] = {0x4b, 0x4c, 0x4a, 0x4e, 0x84, 0x21, 0x00, 0x00}; /* padded, as zcoff does */
    program_file file = compressed_file(deflated, sizeof deflated);
    program_image image = parse_or_fail(&file);
    ck_assert_int_eq(image.format, IMAGE_COMPRESSED_COFF);
    ck_assert_uint_eq(image.sections[0].size, 12);
    ck_assert_mem_eq(image.sections[0].bytes, "abcabcabcabc", 12);
    image_free(&image);
    file = compressed_file(deflated, 4);
    require_refusal(&file, "cannot be unpacked");
}
END_TEST

START_TEST(counts_of_sections_and_symbols_have_limits)
{
    enum { SYMBOLS_AT = FILE_BYTES + OPTIONAL_BYTES, BYTES = SYMBOLS_AT + (IMAGE_MOST_SYMBOLS + 2) * SYMBOL_BYTES };
    static uint8_t bytes[BYTES] = {0x01, 0x20, [FILE_OPTIONAL_SIZE + 1] = OPTIONAL_BYTES};
    program_image image;
    aries_error error;
    isa_put_bytes(bytes + FILE_SECTION_COUNT, 2, IMAGE_MOST_SECTIONS + 1);
    ck_assert(!image_parse(bytes, BYTES, &image, &error));
    ck_assert_str_eq(error.message, "too many sections: the limit is 2048");

    isa_put_bytes(bytes + FILE_SECTION_COUNT, 2, 0);
    isa_put_bytes(bytes + FILE_SYMBOLS, 4, SYMBOLS_AT);
    isa_put_bytes(bytes + FILE_SYMBOL_COUNT, 4, IMAGE_MOST_SYMBOLS + 1);
    static const uint8_t symbol[SYMBOL_BYTES] = {'s', [SYMBOL_SECTION + 1] = 1, [SYMBOL_CLASS] = CLASS_EXTERNAL};
    for (size_t i = 0; i <= IMAGE_MOST_SYMBOLS; i++)
        memcpy(bytes + SYMBOLS_AT + i * SYMBOL_BYTES, symbol, SYMBOL_BYTES);
    ck_assert(!image_parse(bytes, BYTES, &image, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "too many symbols: the limit is 500000"));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("object");
    TCase *tests = suite_case(suite, "object");
    tcase_add_test(tests, linked_coff_has_its_target_sections_and_symbols);
    tcase_add_test(tests, assembled_coff_has_labels_and_no_target);
    tcase_add_test(tests, coff_section_can_be_an_overlay_or_have_no_contents);
    tcase_add_loop_test(tests, written_file_keeps_all_of_an_image, OUR_ELF, SAMPLE_COUNT);
    tcase_add_loop_test(tests, file_cut_at_any_length_is_truncated, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tests, refusal_gives_the_cause, 0, COUNT(DAMAGE));
    tcase_add_loop_test(tests, corrupt_file_never_yields_more_bytes_than_it_has, 0, SAMPLE_COUNT);
    tcase_add_test(tests, compressed_section_is_unpacked);
    tcase_add_test(tests, counts_of_sections_and_symbols_have_limits);
    return suite;
}

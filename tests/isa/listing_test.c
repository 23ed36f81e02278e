/* What the assembler shows of a source's own text. */
#include "tests/isa/helpers.h"
#include "tests/support/cli.h"

#include <pty.h>
#include <unistd.h>

static char *shown(const char *name, const char *text, size_t size)
{
    char *all = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&all, &length);
    asm_source source = {
        .name = name, .text = text, .size = size, .options.messages = stream, .options.listing = stream};
    program_image image;
    aries_error error;
    ck_assert_msg(asm_assemble(&source, &image, &error), "%s", error.message);
    ck_assert_int_eq(fclose(stream), 0);
    ck_assert_uint_eq(strlen(all), length);
    image_free(&image);
    return all;
}

static const struct {
    const char *source, *listed;
} LINES[] = {
    {"nop ; \033]0;title\a\b\x7f\n", "nop ; \\x1b]0;title\\x07\\x08\\x7f\n"},
    {"nop // \xc2\x9b and \x9b\n", "nop // \\xc2\\x9b and \\x9b\n"},
    {"/* \033[2J */ nop\n", "/* \\x1b[2J */ nop\n"},
    {".ascii \"\033[2J\"\n", ".ascii \"\\x1b[2J\"\n"},
    {".macro m\nnop ; \033c\n.mend\nm\n", "+ nop ; \\x1bc\n"},
    {"\tnop\t; f\xc3\xbcr\n", "\tnop\t; f\xc3\xbcr\n"},
    {"nop ; cut \xe2\x82", "nop ; cut \\xe2\\x82\n"},
};

START_TEST(listing_escapes_control_characters_and_keeps_other_text)
{
    char *listing = shown("a\033[2J.s", LINES[_i].source, strlen(LINES[_i].source));
    ck_assert_msg(strstr(listing, LINES[_i].listed) && strstr(listing, "\n; a\\x1b[2J.s\n"), "%s", listing);
    ck_assert_ptr_null(strchr(listing, '\033'));
    free(listing);
}
END_TEST

START_TEST(listing_escapes_a_zero_byte_in_a_comment)
{
    static const char text[] = "nop ; a\0b\n";
    char *listing = shown("a.s", text, sizeof text - 1);
    ck_assert_ptr_nonnull(strstr(listing, "nop ; a\\x00b\n"));
    free(listing);
}
END_TEST

START_TEST(binary_program_does_not_go_to_a_terminal)
{
    static const char *const formats[] = {"elf", "coff", "bin", "m68k"};
    int ours = 0, theirs = 0;
    ck_assert_int_eq(openpty(&ours, &theirs, NULL, NULL, NULL), 0);
    cli_write_text("a.s", ".ascii \"\\033c\"\n");
    for (int i = 0; i < COUNT(formats); i++) {
        cli_result result = cli_finish(cli_start((cli_streams){.output_descriptor = theirs},
                                                 CLI_WORDS("as", "a.s", "-o", "-", "--format", formats[i])));
        ck_assert_int_eq(result.status, i < 3 ? 2 : 0);
    }
    ck_assert(close(ours) == 0 && close(theirs) == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("listing");
    TCase *tests = suite_case(suite, "listing");
    tcase_add_loop_test(tests, listing_escapes_control_characters_and_keeps_other_text, 0, COUNT(LINES));
    tcase_add_test(tests, listing_escapes_a_zero_byte_in_a_comment);
    if (access("/dev/ptmx", R_OK | W_OK) == 0) /* a bare chroot has no terminals */
        tcase_add_test(cli_case(suite, "terminal"), binary_program_does_not_go_to_a_terminal);
    return suite;
}

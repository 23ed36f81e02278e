/* The plumbing that every reader of a user's files shares. */
#include "isa/base/any_case.h"
#include "isa/base/encoding.h"
#include "tests/support/cli.h"

#include <stdlib.h>
#include <sys/stat.h>

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    size_t size;
    unmarked_text unmarked;
    const char *text;
    bool is_damaged;
} texts[] = {
    {BYTES("this is the name of one caf\xc3\xa9 in the town"), UNMARKED_IS_RECOGNISED,
     "this is the name of one caf\xc3\xa9 in the town", false},
    {BYTES("caf\xe9"), UNMARKED_IS_RECOGNISED, "caf\xc3\xa9", false},
    {BYTES("caf\xe9"), UNMARKED_IS_KEPT, "caf\xe9", true},
    {BYTES("\x80 5"), UNMARKED_IS_RECOGNISED, "\xe2\x82\xac 5", false},
    {BYTES("\0a\0\xe9\0\n"), UNMARKED_IS_RECOGNISED, "a\xc3\xa9\n", false},
    {BYTES("\xff\xfe\0\0a\0\0\0"), UNMARKED_IS_KEPT, "a", false},
    {BYTES("\xfe\xff\0ab"), UNMARKED_IS_KEPT, "ab", true},
    {BYTES(""), UNMARKED_IS_RECOGNISED, "", false},
};

START_TEST(bytes_become_utf_8_and_none_is_lost)
{
    decoded_text decoded = encoding_decode(texts[_i].bytes, texts[_i].size, texts[_i].unmarked);
    ck_assert_str_eq(decoded.text, texts[_i].text);
    ck_assert(decoded.is_damaged == texts[_i].is_damaged);
    free(decoded.text);
}
END_TEST

START_TEST(file_is_found_under_each_spelling_of_its_folder_unless_two_fit)
{
    ck_assert(mkdir("art", 0700) == 0 && mkdir("Art", 0700) == 0);
    cli_write("Art/\xc3\x89t\xc3\xa9", "", 0);
    char path[PATH_MAX] = "art/e\xcc\x81T\xc3\xa9";
    ck_assert_int_eq(any_case_find(path, sizeof "art/" - 1), 0);
    ck_assert_int_eq(any_case_find(path, 0), 1);
    ck_assert_str_eq(path, "Art/\xc3\x89t\xc3\xa9");

    cli_write("art/one", "", 0);
    cli_write("Art/ONE", "", 0);
    char unclear[PATH_MAX] = "ART/One";
    ck_assert_int_eq(any_case_find(unclear, 0), 2);
    ck_assert_str_eq(unclear, "ART/One");
    ck_assert_int_eq(any_case_find((char[PATH_MAX]){"art/One"}, 0), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base");
    TCase *tests = cli_case(suite, "base");
    tcase_add_loop_test(tests, bytes_become_utf_8_and_none_is_lost, 0, sizeof texts / sizeof *texts);
    tcase_add_test(tests, file_is_found_under_each_spelling_of_its_folder_unless_two_fit);
    return suite;
}

/* The BIOS's file calls, made by a guest on a temporary folder. */
#include "emu/machine/machine.h"
#include "tests/support/bios_script.h"
#include "tests/support/cli.h"
#include "tests/support/guest.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN = 51, CLOSE, READ, WRITE, IOCTL, FSTAT, STAT, ISATTY, LSEEK, LINK, LSTAT, UNLINK, FIND_NAME = 121 };

/* As the SDK's C library has them. */
enum { RDONLY = 0, WRONLY = 1, RDWR = 2, APPEND = 8, CREAT = 0x200, TRUNC = 0x400, EXCL = 0x800 };
enum { FROM_START, FROM_HERE, FROM_END };
enum { ST_MODE = 8, ST_SIZE = 20, STAT_BYTES = 64 };
enum {
    NO_ENTRY = 2,
    BAD_FILE = 9,
    DENIED = 13,
    EXISTS = 17,
    NOT_A_FOLDER = 20,
    IS_A_FOLDER = 21,
    INVALID = 22,
    TOO_MANY = 24,
    NOT_A_TERMINAL = 25,
    TOO_BIG = 27,
    NO_SPACE = 28,
    NO_SEEKING = 29,
    READ_ONLY = 30,
    NAME_TOO_LONG = 91,
};

enum { FIRST = 3 /* descriptor */ };

#define EXPECT(result, entry, ...) SCRIPT_EXPECT(result, entry, __VA_ARGS__, errnum)
#define EXPECT_ERROR(error, entry, ...) (EXPECT(UINT32_MAX, entry, __VA_ARGS__), SCRIPT_EXPECT_WORD(errnum, error))

static uint32_t errnum, buffer;

static void set_root(bool writable)
{
    aries_error error;
    ck_assert(aries_set_root(script_machine(), "root", writable, &error));
}

static void setup(void)
{
    script_setup();
    errnum = script_space(4);
    buffer = script_space(STAT_BYTES);
    ck_assert(mkdir("root", 0700) == 0 && mkdir("root/Data", 0700) == 0);
    ck_assert(mkdir("root2", 0700) == 0);
    cli_write_text("root/Data/Level.txt", "0123456789");
    cli_write_text("outside.txt", "outside");
    cli_write_text("root2/outside.txt", "outside");
}

static uint32_t level(void)
{
    return script_string("Data/Level.txt");
}

START_TEST(every_spelling_of_a_path_leads_to_the_file)
{
    static const char *const paths[] = {
        "Data/Level.txt",    "DATA/LEVEL.TXT",  "/udf/NUON/data/level.txt", "/ISO9660/nuon/Data/Level.txt",
        "./data//level.txt", "data\\level.txt", "data/../data/./level.txt", "alias/level.txt",
    };
    ck_assert(symlink("Data", "root/alias") == 0);
    set_root(false);
    for (int i = 0; i < COUNT(paths); i++) {
        EXPECT(FIRST, OPEN, script_string(paths[i]), RDONLY, 0);
        EXPECT(10, READ, FIRST, buffer, 20);
        EXPECT(0, CLOSE, FIRST);
    }
    script_run();
    ck_assert_str_eq(script_peek_string(buffer), "0123456789");
}

START_TEST(names_are_found_in_order_without_those_that_lead_outside)
{
    static const char *const names[] = {"alias/", "b.txt", "C.txt", "Data/", ""};
    cli_write_text("root/C.txt", "");
    cli_write_text("root/b.txt", "");
    ck_assert(symlink("Data", "root/alias") == 0 && symlink("../outside.txt", "root/away") == 0);
    set_root(false);
    uint32_t found[COUNT(names)];
    for (uint32_t i = 0; i < COUNT(names); i++) {
        found[i] = script_string("unwritten");
        EXPECT(0, FIND_NAME, script_string("/udf/NUON"), i, found[i], 8);
    }
    EXPECT(sizeof "Level.txt", FIND_NAME, script_string("DATA/"), 0, buffer, sizeof "Level.txt" - 1);
    SCRIPT_EXPECT_WORD(buffer, 0);
    EXPECT_ERROR(NOT_A_FOLDER, FIND_NAME, level(), 0, buffer, STAT_BYTES);
    EXPECT_ERROR(NO_ENTRY, FIND_NAME, script_string("../.."), 0, buffer, STAT_BYTES);
    EXPECT_ERROR(INVALID, FIND_NAME, script_string("."), UINT32_MAX, buffer, STAT_BYTES);
    script_run();
    for (int i = 0; i < COUNT(names); i++)
        ck_assert_str_eq(script_peek_string(found[i]), names[i]);
}

START_TEST(exact_letter_case_wins_and_then_ascii_order)
{
    cli_write_text("root/ab", "1");
    cli_write_text("root/Ab", "22");
    cli_write_text("root/aB", "333");
    set_root(false);
    EXPECT(0, STAT, script_string("aB"), buffer);
    SCRIPT_EXPECT_WORD(buffer + ST_SIZE, 3);
    EXPECT(0, STAT, script_string("AB"), buffer);
    SCRIPT_EXPECT_WORD(buffer + ST_SIZE, 2);
    script_run();
}

START_TEST(nothing_outside_the_root_is_reached)
{
    static const struct {
        const char *path;
        uint32_t error;
    } cases[] = {
        {"../outside.txt", NO_ENTRY},
        {"Data/../../outside.txt", NO_ENTRY},
        {"..\\outside.txt", NO_ENTRY},
        {"/udf/NUON/../outside.txt", NO_ENTRY},
        {"/iso9660/../../outside.txt", NO_ENTRY},
        {"/Data/Level.txt", NO_ENTRY},
        {"file-link", DENIED},
        {"folder-link/outside.txt", DENIED},
        {"folder-link/root/Data/Level.txt", DENIED},
        {"sibling-link", DENIED},
        {"dangling-link", DENIED},
    };
    ck_assert(symlink("../outside.txt", "root/file-link") == 0);
    ck_assert(symlink("..", "root/folder-link") == 0);
    ck_assert(symlink("../root2/outside.txt", "root/sibling-link") == 0);
    ck_assert(symlink("../new.txt", "root/dangling-link") == 0);
    set_root(true);
    for (int i = 0; i < COUNT(cases); i++) {
        uint32_t path = script_string(cases[i].path);
        EXPECT_ERROR(cases[i].error, OPEN, path, RDONLY, 0);
        EXPECT_ERROR(cases[i].error, OPEN, path, WRONLY | CREAT | TRUNC, 0);
        EXPECT_ERROR(cases[i].error, STAT, path, buffer);
        EXPECT_ERROR(cases[i].error, LINK, path, script_string("copy"));
        EXPECT_ERROR(cases[i].error, LINK, level(), path);
        EXPECT_ERROR(cases[i].error, UNLINK, path);
    }
    char absolute[PATH_MAX];
    ck_assert_ptr_nonnull(realpath("outside.txt", absolute));
    EXPECT_ERROR(NO_ENTRY, OPEN, script_string(absolute), RDONLY, 0);
    script_run();
    ck_assert_str_eq(cli_read("outside.txt").text, "outside");
    ck_assert_int_ne(access("new.txt", F_OK), 0);
}

START_TEST(without_a_root_there_are_no_files)
{
    EXPECT_ERROR(NO_ENTRY, OPEN, script_string("outside.txt"), RDONLY, 0);
    script_run();
}

START_TEST(root_has_to_be_a_folder)
{
    aries_error error;
    ck_assert(!aries_set_root(script_machine(), _i ? "outside.txt" : "missing", false, &error));
    ck_assert_ptr_nonnull(strstr(error.message, _i ? "outside.txt" : "missing"));
}

START_TEST(open_says_why_it_fails)
{
    char long_name[400] = "";
    memset(long_name, 'a', sizeof long_name - 1);
    ck_assert(mkfifo("root/pipe", 0600) == 0);
    set_root(true);
    EXPECT_ERROR(NO_ENTRY, OPEN, script_string(""), RDONLY, 0);
    EXPECT_ERROR(NO_ENTRY, OPEN, script_string("missing"), RDWR, 0);
    EXPECT_ERROR(IS_A_FOLDER, OPEN, script_string("data"), RDONLY, 0);
    EXPECT_ERROR(NO_ENTRY, OPEN, script_string("missing/new"), WRONLY | CREAT, 0);
    EXPECT_ERROR(NOT_A_FOLDER, OPEN, script_string("data/level.txt/x"), RDONLY, 0);
    EXPECT_ERROR(NAME_TOO_LONG, OPEN, script_string(long_name), RDONLY, 0);
    EXPECT_ERROR(DENIED, OPEN, script_string("pipe"), RDONLY, 0);
    EXPECT_ERROR(EXISTS, OPEN, script_string("DATA/LEVEL.TXT"), WRONLY | CREAT | EXCL, 0);
    EXPECT_ERROR(INVALID, OPEN, level(), 3, 0);
    SCRIPT_EXPECT(UINT32_MAX, OPEN, script_string("missing"), RDONLY, 0, 0);
    script_run();
}

START_TEST(root_is_read_only_by_default)
{
    set_root(false);
    EXPECT_ERROR(READ_ONLY, OPEN, level(), WRONLY | TRUNC, 0);
    EXPECT_ERROR(READ_ONLY, OPEN, level(), RDWR, 0);
    EXPECT_ERROR(READ_ONLY, OPEN, script_string("new"), RDONLY | CREAT, 0);
    EXPECT_ERROR(READ_ONLY, LINK, level(), script_string("new"));
    EXPECT_ERROR(READ_ONLY, UNLINK, level());
    EXPECT(FIRST, OPEN, level(), RDONLY | TRUNC, 0);
    EXPECT_ERROR(BAD_FILE, WRITE, FIRST, buffer, 1);
    script_run();
    ck_assert_str_eq(cli_read("root/Data/Level.txt").text, "0123456789");
    ck_assert_int_ne(access("root/new", F_OK), 0);
}

START_TEST(writable_root_takes_new_changed_and_longer_files)
{
    cli_write_text("root/old", "a long text");
    set_root(true);
    EXPECT(FIRST, OPEN, script_string("data/Save"), WRONLY | CREAT, 0666);
    EXPECT(5, WRITE, FIRST, script_string("saved"), 5);
    EXPECT_ERROR(BAD_FILE, READ, FIRST, buffer, 1);
    EXPECT(INT32_MAX, LSEEK, FIRST, INT32_MAX, FROM_START);
    EXPECT_ERROR(TOO_BIG, WRITE, FIRST, buffer, 1);
    EXPECT(FIRST + 1, OPEN, script_string("OLD"), WRONLY | CREAT | TRUNC, 0666);
    EXPECT(3, WRITE, FIRST + 1, script_string("new"), 3);
    EXPECT(FIRST + 2, OPEN, level(), RDWR | APPEND, 0);
    EXPECT(2, WRITE, FIRST + 2, script_string("ab"), 2);
    EXPECT(12, LSEEK, FIRST + 2, 0, FROM_HERE);
    script_run();
    ck_assert_str_eq(cli_read("root/Data/Save").text, "saved");
    ck_assert_str_eq(cli_read("root/old").text, "new");
    ck_assert_str_eq(cli_read("root/Data/Level.txt").text, "0123456789ab");
}

START_TEST(link_and_unlink_rename_a_file)
{
    set_root(true);
    EXPECT(0, LINK, level(), script_string("moved"));
    EXPECT_ERROR(EXISTS, LINK, level(), script_string("MOVED"));
    EXPECT(0, UNLINK, level());
    EXPECT_ERROR(NO_ENTRY, UNLINK, level());
    EXPECT_ERROR(IS_A_FOLDER, UNLINK, script_string("."));
    script_run();
    ck_assert_str_eq(cli_read("root/moved").text, "0123456789");
}

START_TEST(reads_follow_the_offset_of_their_own_descriptor)
{
    set_root(false);
    EXPECT(FIRST, OPEN, level(), RDONLY, 0);
    EXPECT(FIRST + 1, OPEN, level(), RDONLY, 0);
    EXPECT(2, READ, FIRST, buffer, 2);
    EXPECT(5, LSEEK, FIRST, 3, FROM_HERE);
    EXPECT(1, READ, FIRST, buffer + 2, 1);
    EXPECT(1, READ, FIRST + 1, buffer + 3, 1);
    EXPECT(8, LSEEK, FIRST, (uint32_t)-2, FROM_END);
    EXPECT(2, READ, FIRST, buffer + 4, 9);
    EXPECT(0, READ, FIRST, buffer, 9);
    EXPECT_ERROR(INVALID, LSEEK, FIRST, (uint32_t)-11, FROM_END);
    EXPECT_ERROR(INVALID, LSEEK, FIRST, 0, 3);
    EXPECT_ERROR(INVALID, READ, FIRST, buffer, UINT32_MAX);
    script_run();
    ck_assert_str_eq(script_peek_string(buffer), "015089");
}

START_TEST(large_file_is_copied_whole)
{
    enum { SIZE = 40000, SPARE_RAM = 0x80400000 };
    static char text[SIZE + 1];
    for (int i = 0; i < SIZE; i++)
        text[i] = (char)('a' + i % 23);
    cli_write_text("root/large", text);
    set_root(false);
    EXPECT(FIRST, OPEN, script_string("large"), RDONLY, 0);
    EXPECT(SIZE, READ, FIRST, SPARE_RAM + 1, 2 * SIZE);
    EXPECT(SIZE, WRITE, 1, SPARE_RAM + 1, SIZE);
    script_run();
    ck_assert(strcmp(script_output(ARIES_GUEST_OUTPUT), text) == 0);
}

START_TEST(status_has_kind_and_size_and_nothing_of_the_host)
{
    static const uint32_t expected[STAT_BYTES / 4] = {0, 0100444, 0100444, 1 << 16, 10, 10, [11] = 2048, 2048, 1};
    set_root(false);
    EXPECT(FIRST, OPEN, level(), RDONLY, 0);
    EXPECT(0, FSTAT, FIRST, buffer);
    for (uint32_t i = 0; i < STAT_BYTES / 4; i++)
        SCRIPT_EXPECT_WORD(buffer + 4 * i, expected[i]);
    EXPECT(0, STAT, script_string("/udf/NUON"), buffer);
    SCRIPT_EXPECT_WORD(buffer + ST_MODE, 0040555);
    EXPECT(0, LSTAT, level(), buffer);
    SCRIPT_EXPECT_WORD(buffer + ST_SIZE, 10);
    script_run();
}

START_TEST(status_suits_the_c_librarys_shorter_structure)
{
    enum { LIBRARY_ST_MODE = 4, LIBRARY_STAT_BYTES = 60 };
    uint32_t status = script_space(LIBRARY_STAT_BYTES);
    uint32_t saved_register = SCRIPT_WORDS(0x12345678);
    EXPECT(0, FSTAT, 1, status);
    SCRIPT_EXPECT_WORD(status + LIBRARY_ST_MODE, 0020222);
    SCRIPT_EXPECT_WORD(saved_register, 0x12345678);
    script_run();
}

START_TEST(standard_streams_are_terminals_with_no_input)
{
    EXPECT(3, WRITE, 1, script_string("output"), 3);
    EXPECT(5, WRITE, 2, script_string("error"), 5);
    EXPECT(0, READ, 0, buffer, 1);
    EXPECT_ERROR(BAD_FILE, WRITE, 0, buffer, 1);
    EXPECT_ERROR(NO_SEEKING, LSEEK, 1, 0, FROM_START);
    EXPECT(1, ISATTY, 1);
    EXPECT(0, FSTAT, 1, buffer);
    SCRIPT_EXPECT_WORD(buffer + ST_MODE, 0020222);
    script_run();
    ck_assert_str_eq(script_output(ARIES_GUEST_OUTPUT), "out");
    ck_assert_str_eq(script_output(ARIES_GUEST_ERROR), "error");
}

START_TEST(file_is_no_terminal)
{
    set_root(false);
    EXPECT(FIRST, OPEN, level(), RDONLY, 0);
    EXPECT(0, ISATTY, FIRST);
    EXPECT_ERROR(NOT_A_TERMINAL, IOCTL, FIRST, 0x1234, 0);
    script_run();
    ck_assert_ptr_nonnull(strstr(script_output(ARIES_NOTICE), "0x1234"));
}

START_TEST(descriptor_that_is_not_open_is_refused)
{
    static const uint32_t descriptors[] = {FIRST, 35, UINT32_MAX};
    for (int i = 0; i < COUNT(descriptors); i++) {
        EXPECT_ERROR(BAD_FILE, READ, descriptors[i], buffer, 1);
        EXPECT_ERROR(BAD_FILE, WRITE, descriptors[i], buffer, 1);
        EXPECT_ERROR(BAD_FILE, LSEEK, descriptors[i], 0, FROM_START);
        EXPECT_ERROR(BAD_FILE, FSTAT, descriptors[i], buffer);
        EXPECT_ERROR(BAD_FILE, IOCTL, descriptors[i], 0, 0);
        EXPECT_ERROR(BAD_FILE, CLOSE, descriptors[i]);
    }
    script_run();
}

START_TEST(descriptors_run_out_and_are_reused)
{
    uint32_t path = level();
    set_root(false);
    for (uint32_t i = 0; i < 32; i++)
        EXPECT(FIRST + i, OPEN, path, RDONLY, 0);
    EXPECT_ERROR(TOO_MANY, OPEN, path, RDONLY, 0);
    EXPECT(0, CLOSE, 10);
    EXPECT(10, OPEN, path, RDONLY, 0);
    script_run();
}

START_TEST(read_into_unmapped_memory_faults_the_guest)
{
    set_root(false);
    EXPECT(FIRST, OPEN, level(), RDONLY, 0);
    SCRIPT_CALL(READ, FIRST, 0x10000000, 4, errnum);
    ck_assert_int_eq(script_try(), ARIES_STOP_FAULT);
}

START_TEST(writing_past_the_limit_is_refused_and_named)
{
    set_root(true);
    EXPECT(FIRST, OPEN, script_string("big"), WRONLY | CREAT, 0666);
    EXPECT(FILE_MOST_WRITTEN_BYTES - 2, LSEEK, FIRST, FILE_MOST_WRITTEN_BYTES - 2, FROM_START);
    EXPECT(2, WRITE, FIRST, buffer, 2);
    EXPECT(0, LSEEK, FIRST, 0, FROM_START);
    EXPECT_ERROR(NO_SPACE, WRITE, FIRST, buffer, 1);
    script_run();
    ck_assert_ptr_nonnull(strstr(script_output(ARIES_NOTICE), "write to files is 1 GB"));
}

START_TEST(limit_on_writing_outlasts_a_reset_and_a_loaded_state)
{
    set_root(true);
    EXPECT(FIRST, OPEN, script_string("new"), WRONLY | CREAT, 0666);
    EXPECT(2, WRITE, FIRST, buffer, 2);
    script_run();
    aries_machine *machine = script_machine();
    aries_error error;
    uint8_t *state = NULL;
    size_t size = 0;
    ck_assert(aries_save_state(machine, &state, &size, &error) && aries_load_state(machine, state, size, &error));
    ck_assert(aries_load(machine, machine->host.program, &error));
    ck_assert(machine->host.files.written_bytes == 2 && machine->host.files.created == 1);
    free(state);
}

START_TEST(creating_files_past_the_limit_is_refused_and_named)
{
    guest *maker = guest_on(
        aries_create(),
        guest_text(
            ".include \"%s\"\n.origin $80010000\n.cache\n mv_s #0,r12\n"
            "more: mv_s #name,r0\n mv_s #%d,r1\n mv_s #0,r3\n jsr _FileOpen,nop\n cmp #0,r0\n bra lt,_BiosExit,nop\n"
            " mv_s #0,r1\n jsr _FileClose,nop\n mv_s #name,r0\n mv_s #0,r1\n jsr _FileUnlink,nop\n add #1,r12\n bra "
            "more,nop\n"
            "name: .dc.b 110,0\n",
            cli_in_project("firmware/bios.i"), WRONLY | CREAT));
    aries_error error;
    ck_assert(aries_set_root(maker->machine, "root", true, &error));
    maker->machine->host.files.created = FILE_MOST_CREATED - 3;
    ck_assert_int_eq(guest_run(maker, 5), ARIES_STOP_EXIT);
    ck_assert_uint_eq(guest_core(maker, 3)->r[12], 3);
    ck_assert_ptr_nonnull(strstr(maker->notices, "may create is 4096"));
    guest_free(maker);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("file service");
    TCase *tests = cli_case(suite, "calls");
    tcase_add_checked_fixture(tests, setup, script_teardown);
    tcase_add_test(tests, every_spelling_of_a_path_leads_to_the_file);
    tcase_add_test(tests, names_are_found_in_order_without_those_that_lead_outside);
    tcase_add_test(tests, exact_letter_case_wins_and_then_ascii_order);
    tcase_add_test(tests, nothing_outside_the_root_is_reached);
    tcase_add_test(tests, without_a_root_there_are_no_files);
    tcase_add_loop_test(tests, root_has_to_be_a_folder, 0, 2);
    tcase_add_test(tests, open_says_why_it_fails);
    tcase_add_test(tests, root_is_read_only_by_default);
    tcase_add_test(tests, writable_root_takes_new_changed_and_longer_files);
    tcase_add_test(tests, link_and_unlink_rename_a_file);
    tcase_add_test(tests, reads_follow_the_offset_of_their_own_descriptor);
    tcase_add_test(tests, large_file_is_copied_whole);
    tcase_add_test(tests, status_has_kind_and_size_and_nothing_of_the_host);
    tcase_add_test(tests, status_suits_the_c_librarys_shorter_structure);
    tcase_add_test(tests, standard_streams_are_terminals_with_no_input);
    tcase_add_test(tests, file_is_no_terminal);
    tcase_add_test(tests, descriptor_that_is_not_open_is_refused);
    tcase_add_test(tests, descriptors_run_out_and_are_reused);
    tcase_add_test(tests, read_into_unmapped_memory_faults_the_guest);
    tcase_add_test(tests, writing_past_the_limit_is_refused_and_named);
    tcase_add_test(tests, limit_on_writing_outlasts_a_reset_and_a_loaded_state);
    tcase_add_test(tests, creating_files_past_the_limit_is_refused_and_named);
    return suite;
}

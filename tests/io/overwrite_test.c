/* No output of any command takes the place of a file of another kind, or of one that the guest uses. */
#include "tests/support/playing.h"

#include <string.h>
#include <sys/stat.h>

enum { BAD_INPUT = 2, FAULT = 3, WORDS = 8 };

#define OUT "\1"
#define SHORT_RUN "tiny.s", "--bare", "--cycles=9"

/* Those of one kind may replace each other. */
static const struct {
    const char *kind, *words[WORDS];
} writers[] = {
    {"json", {"run", SHORT_RUN, "--report", OUT}},
    {"json", {"profile", SHORT_RUN, "--json", OUT}},
    {"json", {"profile", SHORT_RUN, "--trace", OUT}},
    {"json", {"compare", "tiny.s", "tiny.s", "--bare", "--json", OUT}},
    {"png", {"check", SHORT_RUN, "--screenshot", OUT}},
    {"png", {"debug", SHORT_RUN, "--script", "dump.script"}},
    {"state", {"run", SHORT_RUN, "--save-state", OUT}},
    {"state", {"debug", SHORT_RUN, "--script", "save.script"}},
    {"wav", {"run", SHORT_RUN, "--wav", OUT}},
    {"y4m", {"run", "--frames=1", "--y4m", OUT}},
    {"input", {"run", SHORT_RUN, "--record", OUT}},
    {"html", {"profile", SHORT_RUN, "--html", OUT}},
    {"callgrind", {"profile", SHORT_RUN, "--callgrind", OUT}},
    {"junit", {"test", "suite.ini", "--junit", OUT}},
    {"program", {"as", "tiny.s", "--origin=0x20300000", "-o", OUT}},
    {"program", {"as", "tiny.s", "--origin=0x20300000", "--format=coff", "-o", OUT}},
    {"program", {"as", "tiny.s", "--origin=0x20300000", "--format=m68k", "-o", OUT}},
    {"listing", {"as", "tiny.s", "--origin=0x20300000", "-o", "/dev/null", "--listing", OUT}},
};

static void prepare(void)
{
    cli_write_text("tiny.s", "start: mv_s #1,r0\n halt\n nop\n nop\n");
    cli_write_text("suite.ini", "[tiny]\nprogram = tiny.s\nbare = yes\nframes = 1\n");
}

static cli_result write_with(int writer, const char *path)
{
    cli_write_text("dump.script", guest_text("dump %s\n", path));
    cli_write_text("save.script", guest_text("save-state %s\n", path));
    const char *words[WORDS + 1] = {0};
    for (int i = 0; i < WORDS && writers[writer].words[i]; i++)
        words[i] = strcmp(writers[writer].words[i], OUT) == 0 ? path : writers[writer].words[i];
    return cli_finish(cli_start((cli_streams){0}, words));
}

static void assert_unchanged(const char *path, cli_file before)
{
    cli_file after = cli_read(path);
    ck_assert_msg(after.size == before.size && memcmp(after.text, before.text, before.size) == 0, "%s changed", path);
}

static void assert_spares(int writer, const char *path)
{
    cli_file before = cli_read(path);
    cli_result result = write_with(writer, path);
    assert_unchanged(path, before);
    ASSERT_MENTIONS(result.err, "would overwrite");
    ck_assert_int_ne(result.status, 0);
}

static void assert_writes(int writer, const char *path)
{
    cli_result result = write_with(writer, path);
    ck_assert_msg(!cli_mentions(result.err, "would overwrite"), "%s", result.err.text);
    ck_assert_uint_gt(cli_read(path).size, 8);
}

START_TEST(a_users_source_and_notes_are_spared)
{
    static const char *const files[][2] = {
        {"loop.s", "{ add r0,r1\n dec rc0 }\n"}, {"notes", "Buy milk.\n"}, {"photo.JPG", "\xff\xd8\xff"}};
    for (int i = 0; i < COUNT(files); i++) {
        cli_write_text(files[i][0], files[i][1]);
        assert_spares(_i, files[i][0]);
    }
    ck_assert_int_eq(symlink("loop.s", "link.json"), 0);
    assert_spares(_i, "link.json");
}
END_TEST

START_TEST(an_output_replaces_an_empty_file_and_its_own_kind_whatever_the_name)
{
    int next = (_i + 1) % COUNT(writers);
    cli_write_text("out", "");
    assert_writes(_i, "out");
    assert_writes(_i, "out");
    if (strcmp(writers[_i].kind, writers[next].kind) == 0)
        assert_writes(next, "out");
    else
        assert_spares(next, "out");
}
END_TEST

START_TEST(an_option_that_takes_the_program_for_its_file_is_refused_before_the_run)
{
    cli_copy("cases/bios/hello.cof", "game");
    cli_result result = ARIES("profile", "--html", "game");
    ck_assert_str_eq(
        result.err.text,
        "aries: game: a web page would overwrite a program; name another file, or delete that one first\n");
    ck_assert(result.status == BAD_INPUT && result.out.size == 0);
}
END_TEST

START_TEST(raw_code_replaces_raw_code_but_not_source_or_a_disc)
{
    cli_write_text("text.s", ".data\n.ascii \"{\\\"a\"\n");
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(ARIES("as", i & 1 ? "tiny.s" : "text.s", "--origin=0", "--format=bin", "-o", "raw").status, 0);
    cli_file before = cli_read("text.s");
    ck_assert_int_eq(ARIES("as", "tiny.s", "--origin=0", "--format=bin", "-o", "text.s").status, BAD_INPUT);
    assert_unchanged("text.s", before);
    cli_write("track.bin", "\0\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0\0\2\0\1", 16);
    ASSERT_MENTIONS(ARIES("as", "tiny.s", "--origin=0", "-o", "track.bin").err, "would overwrite a disc");
}
END_TEST

static const struct {
    const char *option, *path, *opening;
} opened[] = {
    {"--report", "level.json", "mv_s #0,r1\n mv_s #0,r3\n call _FileOpen,path"},
    {"--wav", "music.wav", "mv_s #path,r1\n mv_s #0,r2\n mv_s #0,r3\n call _MediaOpen,1"},
};

START_TEST(a_file_that_the_guest_opens_is_spared)
{
    FILE *source = playing_begin("reader.s", opened[_i].opening);
    fprintf(source, "path: .asciiz \"%s\"\n", opened[_i].path);
    ck_assert_int_eq(fclose(source), 0);
    ARIES("run", SHORT_RUN, opened[_i].option, opened[_i].path);
    cli_file before = cli_read(opened[_i].path);
    int files = cli_count_files(".");

    cli_result result = ARIES("run", "reader.s", opened[_i].option, opened[_i].path);
    ASSERT_MENTIONS(result.err, "would overwrite the file that the program opened");
    ck_assert(result.status == BAD_INPUT && cli_count_files(".") == files);
    assert_unchanged(opened[_i].path, before);
}
END_TEST

START_TEST(frames_of_a_longer_run_are_moved_aside)
{
    ARIES("run", "--frames=3", "--dump-frames=film");
    cli_write_text("film/cover.png", "mine");
    cli_file third = cli_read("film/000003.png");
    cli_result result = ARIES("run", "--frames=1", "--dump-frames=film", "--save-state=one");
    ASSERT_MENTIONS(result.err, "moved 2 frames of an earlier run to film/earlier-1\n");
    ck_assert(result.status == 0 && cli_count_files("film") == 3 && cli_count_files("film/earlier-1") == 2);
    assert_unchanged("film/earlier-1/000003.png", third);

    result = ARIES("run", "--frames=1", "--dump-frames=film", "--load-state=one");
    ASSERT_MENTIONS(result.err, "film: the frames up to 1 are an earlier run's");
    ck_assert_int_eq(cli_count_files("film"), 4);
    ck_assert(!cli_mentions(ARIES("run", "--frames=2", "--dump-frames=film").err, "earlier"));
}
END_TEST

/* Each is found in another way: by the core, by a service of the BIOS, and as the program ends. */
static const char *const faults[] = {
    "mv_s #$70000000,r0\n st_s r1,(r0)\n nop",
    "mv_s #$70000000,r1\n mv_s #4,r2\n mv_s #0,r3\n call _FileWrite,1",
    ("mv_s #$20300000,r1\n mv_s #bad,r2\n mv_s #16,r3\n call _MPELoad,1\n mv_s #$20300000,r1\n call _MPERun,1\n"
     "call _TimeToSleep,1\n jsr _BiosExit,nop\n.align.v\nbad: mv_s #$70000000,r0\n st_s r1,(r0)\n nop\n nop\n nop"),
};

static void write_faulting_program(int fault)
{
    ck_assert_int_eq(fclose(playing_begin("fault.s", guest_text("call _VidSync,2\n%s", faults[fault]))), 0);
}

START_TEST(a_faulted_run_leaves_the_state_that_it_started_from)
{
    write_faulting_program(_i);
    ARIES("run", "fault.s", "--frames=1", "--save-state=good");
    cli_file good = cli_read("good");
    cli_result result = ARIES("run", "fault.s", "--load-state=good", "--save-state=./good");
    ASSERT_MENTIONS(result.err, "./good is left as it was");
    ck_assert_int_eq(result.status, FAULT);
    cli_write_text("script", "continue\nsave-state good\n");
    ARIES("debug", "fault.s", "--load-state=good", "--script=script");
    assert_unchanged("good", good);
}
END_TEST

START_TEST(so_does_one_whose_limit_comes_just_after_a_fault_on_another_core)
{
    write_faulting_program(COUNT(faults) - 1);
    json_int_t end = cli_integer(ARIES_REPORT(NULL, "fault.s"), "cycles");
    ARIES("run", "fault.s", "--cycles=1", "--save-state=good");
    cli_file good = cli_read("good");
    cli_result result;
    const json_t *report = ARIES_REPORT(&result, "fault.s", "--load-state=good", "--save-state=good",
                                        guest_text("--cycles=%d", (int)end - 5000));
    ck_assert_str_eq(cli_string(report, "stop"), "cycles");
    ck_assert_int_eq(result.status, FAULT);
    assert_unchanged("good", good);
}
END_TEST

START_TEST(a_state_saved_at_a_fault_resumes_as_that_fault)
{
    write_faulting_program(_i);
    cli_result first;
    const json_t *report = ARIES_REPORT(&first, "fault.s", "--save-state=dead");
    const char *message = strstr(first.err.text, "aries: fault.s: MPE");
    ck_assert_ptr_nonnull(message);
    for (int frames = 0; frames < 2; frames++) {
        cli_result again;
        const json_t *resumed = ARIES_REPORT(&again, "fault.s", "--load-state=dead", "--frames", frames ? "9" : "0");
        ck_assert_int_eq(again.status, FAULT);
        ASSERT_MENTIONS(again.err, message);
        ck_assert_str_eq(cli_string(resumed, "state_hash"), cli_string(report, "state_hash"));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("overwriting");
    TCase *tests = cli_case(suite, "overwriting");
    tcase_add_checked_fixture(tests, prepare, NULL);
    tcase_add_loop_test(tests, a_users_source_and_notes_are_spared, 0, COUNT(writers));
    tcase_add_loop_test(tests, an_output_replaces_an_empty_file_and_its_own_kind_whatever_the_name, 0, COUNT(writers));
    tcase_add_test(tests, an_option_that_takes_the_program_for_its_file_is_refused_before_the_run);
    tcase_add_test(tests, raw_code_replaces_raw_code_but_not_source_or_a_disc);
    tcase_add_loop_test(tests, a_file_that_the_guest_opens_is_spared, 0, COUNT(opened));
    tcase_add_test(tests, frames_of_a_longer_run_are_moved_aside);
    tcase_add_loop_test(tests, a_faulted_run_leaves_the_state_that_it_started_from, 0, COUNT(faults));
    tcase_add_test(tests, so_does_one_whose_limit_comes_just_after_a_fault_on_another_core);
    tcase_add_loop_test(tests, a_state_saved_at_a_fault_resumes_as_that_fault, 0, COUNT(faults));
    return suite;
}

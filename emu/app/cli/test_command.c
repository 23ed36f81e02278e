/* aries test: chooses among a suite's cases, runs them, and writes the results. */
#include "emu/app/cli/run_words.h"
#include "emu/app/cli/source_words.h"
#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/session/protect.h"
#include "emu/tools/golden/pool.h"
#include "emu/tools/golden/results.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const command_option options[] = {
    {"update", 0, NULL, "write the goldens that are missing or differ, and list them"},
    {"jobs", 'j', "N", "run that many cases at once (default: one for each core)"},
    {"list", 0, NULL, "print the names of the chosen cases, and run none"},
    {"only", 0, "NAME", "choose that case; it may be repeated, and may have * and ?"},
    {"shard", 0, "I/N", "choose every Nth case, starting with number I, from 1"},
    {"junit", 0, "FILE", "write the results for a CI server"},
    {"html", 0, "DIR", "write index.html there, with the pictures of failures"},
    {"failures", 0, "DIR", "where those pictures go (default: --html's, or 'failures' beside SUITE)"},
    {"engine", 0, "NAME", "for every case: fast, interpret or step"},
    {"timing", 0, "FILE", "for every case: the assumed timing"},
    {"chip", 0, "NAME", "for every case: aries2 or aries3"},
    {"mhz", 0, "N", "for every case: 54 or 108"},
    {"headless", 0, NULL, "no window, which is always so"},
    {INCLUDE_DIR_OPTION},
    {DEFINE_OPTION},
    {0},
};

static void print_notes(void)
{
    puts("SUITE is an INI file, with a section for each case. Paths count from it, and goldens are in golden/ beside "
         "it.\n\n"
         "  [title]\n  program = game.cof\n  input = play.input\n  frames = 30, 120\n  max_cycles.mpe1 = 40000000");
}

static bool read_shard(const char *text, uint64_t *index, uint64_t *count)
{
    char first[32];
    size_t length = strcspn(text, "/");
    snprintf(first, sizeof first, "%.*s", (int)length, text);
    return (text[length] && length < sizeof first && number_parse(text + length + 1, UINT32_MAX, count) &&
            number_parse(first, *count, index) && *index > 0) ||
           message_fail("--shard: '%s' is not I/N, with I from 1 to N", text);
}

/* A name that is some case's very own is not taken as a pattern. */
static bool mark_named(test_suite_file *suite, const char *name)
{
    nearest_name nearest = {.word = name};
    bool found = false;
    for (int as_pattern = 0; as_pattern <= 1 && !found; as_pattern++) {
        for (size_t i = 0; i < suite->count; i++) {
            const char *own = suite->cases[i].name;
            nearest_name_offer(&nearest, own);
            if ((as_pattern ? fnmatch(name, own, 0) : strcasecmp(name, own)) == 0)
                found = suite->cases[i].is_named = true;
        }
    }
    return found || message_fail("--only: no case is named '%s'; did you mean '%s'?", name, nearest.name);
}

static bool choose(const command_line *line, test_suite_file *suite, uint64_t shard, uint64_t shards)
{
    if (!suite->count)
        return message_fail("%s: it has no cases", line->operands[0]);
    for (const command_setting *setting = line->settings; setting < line->settings + line->setting_count; setting++)
        if (setting->value && strcmp(setting->option->name, "only") == 0 && !mark_named(suite, setting->value))
            return false;
    size_t chosen = 0;
    for (size_t i = 0, named = 0; i < suite->count; i++) {
        if ((!command_has(line, "only") || suite->cases[i].is_named) && named++ % shards == shard - 1)
            suite->cases[chosen++] = suite->cases[i];
        else
            json_decref(suite->cases[i].budgets);
    }
    suite->count = chosen;
    return suite->count || command_has(line, "list") ||
           message_fail("--shard: there are more shards than cases, so this one checks nothing");
}

static void print_to_output(golden_case *test_case)
{
    results_print_case(test_case, stdout);
    fflush(stdout);
}

static void print_to_errors(golden_case *test_case)
{
    results_print_case(test_case, stderr);
}

static bool write_results(const char *path, void (*print)(const char *, const test_suite_file *, FILE *),
                          const char *name, const test_suite_file *suite)
{
    aries_error error;
    output_stream output;
    if (!output_stream_open(&output, path, &error))
        return message_error(&error);
    print(name, suite, output.file);
    return output_stream_close(&output, &error) || message_error(&error);
}

/* Only opening a folder tells which of its files is the program. */
static bool protect_program_in(const char *path)
{
    aries_error error;
    struct stat status;
    bool is_folder = path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    aries_program *program = is_folder ? aries_program_open(path, &error) : NULL;
    bool is_protected = !program || (protect_program(program, &error) || message_error(&error));
    aries_program_free(program);
    return is_protected;
}

static bool protect_inputs(const char *path, const test_suite_file *suite, bool within_folders)
{
    aries_error error;
    for (const golden_case *each = suite->cases; each < suite->cases + suite->count; each++) {
        const run_input inputs[] = {{each->run.program, "program of a case"},
                                    {each->run.input, "input script of a case"},
                                    {each->run.load_state, "saved state of a case"},
                                    {each->run.machine.timing, "timing file of a case"},
                                    {each->mask, "mask of a case"}};
        for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
            if (inputs[i].path && !output_file_protect(inputs[i].path, inputs[i].noun, &error))
                return message_error(&error);
        if (within_folders && !protect_program_in(each->run.program))
            return false;
    }
    return output_file_protect(path, "suite", &error) || message_error(&error);
}

static path_buffer page_path(const char *folder)
{
    path_buffer page;
    snprintf(page.text, sizeof page.text, "%s/index.html", folder ? folder : "");
    return page;
}

static bool check_results(const command_line *line)
{
    aries_error error;
    const char *junit = command_value(line, "junit");
    const char *html = command_value(line, "html");
    if (html && junit && output_file_replaces(junit, page_path(html).text))
        return message_fail("%s: --junit and --html need a file each", junit);
    return ((!html ||
             (output_folder_make(html, &error) && output_file_check_as(page_path(html).text, CONTENT_PAGE, &error))) &&
            (!junit || output_file_check_as(junit, CONTENT_JUNIT, &error))) ||
           message_error(&error);
}

/* The results of an earlier run would be taken for this one's, so they are replaced by the reason that it has none. */
static void replace_old_results(const command_line *line)
{
    const char *junit = command_value(line, "junit");
    path_buffer page = page_path(command_value(line, "html"));
    golden_case whole = {.name = "the suite"};
    const test_suite_file *suite = &(test_suite_file){.cases = &whole, .count = 1};
    results_give_untried(&whole, message_latest());
    struct stat status;
    if (junit && stat(junit, &status) == 0 && S_ISREG(status.st_mode) && content_kind_of(junit) == CONTENT_JUNIT)
        write_results(junit, results_print_junit, line->operands[0], suite);
    if (command_has(line, "html") && stat(page.text, &status) == 0 && S_ISREG(status.st_mode))
        write_results(page.text, results_print_html, line->operands[0], suite);
    json_decref(whole.result);
}

static void print_summary(const test_suite_file *suite, FILE *text)
{
    size_t as_expected = results_count(suite, OUTCOME_FAILED_AS_EXPECTED);
    size_t old = 0;
    for (size_t i = 0; i < suite->count; i++)
        old += json_is_true(json_object_get(suite->cases[i].result, "has_old_golden"));
    if (old)
        message_note("the goldens of %zu %s do not record palette and placement; --update adds those", old,
                     old == 1 ? "case" : "cases");
    fprintf(text, "%zu passed, %zu failed", results_count(suite, OUTCOME_PASSED), results_count(suite, OUTCOME_FAILED));
    if (as_expected)
        fprintf(text, ", %zu failed as expected", as_expected);
    fputc('\n', text);
}

static int run_cases(const command_line *line, const machine_options *machine, test_suite_file *suite, size_t jobs)
{
    const char *junit = command_value(line, "junit");
    const char *html = command_value(line, "html");
    if (!check_results(line))
        return STATUS_BAD_INPUT;
    suite_folders folders;
    folders_open(&folders, line->operands[0], suite,
                 command_has(line, "failures") ? command_value(line, "failures") : html);
    folders_clear_failures(&folders, suite);
    FILE *text = junit && output_file_is_standard_output(junit) ? stderr : stdout;
    pool_run(&(trial_setting){*machine, &folders, command_has(line, "update")}, suite, jobs,
             text == stdout ? print_to_output : print_to_errors);
    if (!command_has(line, "only") && !command_has(line, "shard"))
        folders_note_strays(&folders, suite);
    folders_close(&folders);
    print_summary(suite, text);

    bool written = !junit || write_results(junit, results_print_junit, line->operands[0], suite);
    written &= !html || write_results(page_path(html).text, results_print_html, line->operands[0], suite);
    bool has_bad_file = !written;
    for (size_t i = 0; i < suite->count; i++)
        has_bad_file |= results_has_mark(&suite->cases[i], MARK_BAD_FILE);
    if (has_bad_file)
        return STATUS_BAD_INPUT;
    return results_count(suite, OUTCOME_FAILED) || runner_was_signalled() ? STATUS_FAILED : STATUS_OK;
}

static int test(const command_line *line)
{
    aries_error error;
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t jobs = cores < 1 ? 1 : cores > POOL_MOST_JOBS ? POOL_MOST_JOBS : (uint64_t)cores;
    uint64_t shard = 1;
    uint64_t shards = 1;
    run_options asked = {0};
    machine_setup checked;
    if (!run_words_read(line, &asked) || !command_number(line, "jobs", POOL_MOST_JOBS, &jobs) ||
        !(jobs || message_fail("--jobs has to be at least 1")) ||
        (command_has(line, "shard") && !read_shard(command_value(line, "shard"), &shard, &shards)) ||
        !(machine_setup_make(&asked.machine, &checked, &error) || message_error(&error)))
        return STATUS_BAD_INPUT;
    test_suite_file suite;
    int status = STATUS_OK;
    if (!(suite_read(line->operands[0], &suite, &error) || message_error(&error)) ||
        !protect_inputs(line->operands[0], &suite, command_has(line, "junit")))
        status = STATUS_BAD_INPUT;
    else if (!choose(line, &suite, shard, shards))
        status = STATUS_FAILED;
    if (status != STATUS_OK) {
        if (!command_has(line, "list"))
            replace_old_results(line);
    } else if (!command_has(line, "list")) {
        for (size_t i = 0; i < suite.count; i++)
            suite.cases[i].run.source = asked.source;
        status = run_cases(line, &asked.machine, &suite, jobs);
    } else {
        for (size_t i = 0; i < suite.count; i++) {
            message_put_escaped(suite.cases[i].name, stdout);
            putchar('\n');
        }
    }
    suite_free(&suite);
    return status;
}

const command test_command = {
    .name = "test",
    .operands = "SUITE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Check programs against golden frames and cycle budgets.",
    .options = options,
    .print_notes = print_notes,
    .run = test,
};

#include "tests/tools/optimised.h"

#include "emu/tools/check/checker.h"

#include <check.h>

/* Sources that include the harness find it beside this name. */
static const char NAME[] = "tests/data/cases/naive/test.s";

char *optimised_or_refused(const char *source, optimised_options options, aries_error *error)
{
    static const char *const definitions[] = {"COUNT=64"};
    static const char *const folders[] = {"tests/data/optimise", "firmware/sprite/untuned"};
    asm_source input = {
        NAME, source, strlen(source),
        .options = {
            .definitions = definitions, .definition_count = 1, .include_folders = folders, .include_folder_count = 2}};
    outlined_source outlined;
    source_routine routine;
    optimiser_job job = {&input, &routine, {0, options.is_disjoint, options.is_local}, options.most_bytes};
    ck_assert(!options.scratch || optimiser_read_registers(options.scratch, &job.promises.scratch));
    ck_assert_msg(outlined_source_assemble(&outlined, &input, error), "%s", error->message);
    GString *result = g_string_new("");
    g_autoptr(GString) summary = g_string_new("");
    bool ok = routine_find(&routine, &outlined, options.label ? options.label : "routine", error) &&
              optimiser_run(&job, result, summary, error);
    routine_free(&routine);
    outlined_source_free(&outlined);
    return g_string_free(result, !ok);
}

char *optimised(const char *source, optimised_options options)
{
    aries_error error;
    char *result = optimised_or_refused(source, options, &error);
    ck_assert_msg(result, "%s", error.message);
    return result;
}

harness_run optimised_run(const char *source, int count, bool checks)
{
    aries_error error;
    g_autofree char *text = g_strdup_printf("COUNT = %d\n%s", count, source);
    const char *name = strstr(source, "../cases") ? "tests/data/optimise/test.s" : NAME;
    aries_program *program = aries_program_parse(name, (const uint8_t *)text, strlen(text), &error);
    ck_assert_msg(program, "%s", error.message);
    ck_assert_msg(!*aries_program_warnings(program), "%.1000s", aries_program_warnings(program));
    aries_machine *machine = aries_create();
    ck_assert(machine && aries_set_bare(machine, 0, &error) && aries_load(machine, program, &error));
    aries_set_engine(machine, ARIES_ENGINE_STEP);
    run_checker *checker = checks ? checker_start(machine) : NULL;
    ck_assert_msg(aries_run_frame(machine, ARIES_NO_LIMIT) == ARIES_STOP_HALT, "%s", aries_fault_message(machine));
    const aries_core_report *core = &aries_get_report(machine)->cores[0];
    harness_run run = {core->r[0], core->cycles, checker ? checker->findings.all.count : 0};
    checker_free(checker);
    aries_destroy(machine);
    aries_program_free(program);
    return run;
}

void optimised_assert_same(const char *old, const char *new, int count, bool checks)
{
    harness_run before = optimised_run(old, count, checks);
    harness_run after = optimised_run(new, count, checks);
    ck_assert_msg(after.checksum == before.checksum, "the checksum differs for a count of %d", count);
    ck_assert_msg(after.findings <= before.findings, "aries check finds more for a count of %d", count);
}

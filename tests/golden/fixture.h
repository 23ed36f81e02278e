/* What the tests of `aries test` share. Their suite is suite.ini, and their programs are variants of programs/ramp.s.
 */
#ifndef TESTS_GOLDEN_FIXTURE_H
#define TESTS_GOLDEN_FIXTURE_H

#include "emu/io/message.h"
#include "tests/support/cli.h"

#include <limits.h>
#include <unistd.h>

#define RAMP_CASE "[ramp]\nprogram = ramp.s\n"

#define ASSERT_STATUS(result, wanted)                                                                           \
    ck_assert_msg((result).status == (wanted), "status %d: %.1500s%.1500s", (result).status, (result).out.text, \
                  (result).err.text)

/* `equates` are lines such as "LAG = 2", and `source` is one of the project's files. */
static inline void write_variant(const char *path, const char *source, const char *equates)
{
    char text[3 * PATH_MAX];
    snprintf(text, sizeof text, "%s\n .include \"%s\"\n", equates, cli_in_project(source));
    cli_write_text(path, text);
}

static inline void write_ramp(const char *path, const char *equates)
{
    write_variant(path, "tests/golden/programs/ramp.s", equates);
}

static inline void write_scene(const char *path, const char *equates)
{
    write_variant(path, "tests/tools/scene.s", equates);
}

/* Writes the suite and ramp.s, and makes the goldens. */
static inline void make_goldens(const char *suite, const char *equates)
{
    cli_write_text("suite.ini", suite);
    write_ramp("ramp.s", equates);
    cli_result result = ARIES("test", "suite.ini", "--update");
    ASSERT_STATUS(result, STATUS_OK);
}

/* Runs the suite, which has to end with `status`, and returns what it printed. */
static inline cli_file run_suite_for(int status)
{
    cli_result result = ARIES("test", "suite.ini");
    ASSERT_STATUS(result, status);
    return result.out;
}

static inline bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

#endif

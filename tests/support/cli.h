/*
 * Runs the built program as a user would. Each test starts in an empty folder of its own, in which `cases` leads to
 * tests/data/cases. The program sees no display, and what is returned here lasts until the test ends.
 */
#ifndef TESTS_SUPPORT_CLI_H
#define TESTS_SUPPORT_CLI_H

#include "tests/support/suite.h"

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    size_t size;
    char *text; /* a zero follows */
} cli_file;

typedef struct {
    int status;
    cli_file out, err;
} cli_result;

/* Files for standard input and output. NULL means an empty input, and an output that is kept in the result. */
typedef struct {
    const char *input, *output;
    size_t most_file_bytes; /* stands in for a full disk; 0 means no limit */
    int output_descriptor;  /* in place of `output`, unless it is 0 */
} cli_streams;

#define CLI_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ARIES(...) cli_finish(cli_start((cli_streams){0}, CLI_WORDS(__VA_ARGS__)))
#define ARIES_REPORT(result, ...) cli_report(result, CLI_WORDS(__VA_ARGS__))

#define ASSERT_MENTIONS(file, words) \
    ck_assert_msg(cli_mentions(file, words), "'%s' is not in: %.2000s", words, (file).text)

/* The path of one of the project's files, from a test's folder. It lasts until the next call. */
const char *cli_in_project(const char *path);

/* Adds a case whose tests each get their folder. */
TCase *cli_case(Suite *suite, const char *name);

pid_t cli_start(cli_streams streams, const char *const *words);
cli_result cli_finish(pid_t child);

/* Waits until the running program has printed something on standard error. */
void cli_await_message(void);

/* The same for those words, among the first few thousand bytes. */
void cli_await_words(const char *words);

/* Does `aries run --headless --report ... WORDS`, and returns the report. `result` may be NULL. */
json_t *cli_report(cli_result *result, const char *const *words);

json_t *cli_parse_json(cli_file file);

/* Members that have to be there. */
json_int_t cli_integer(const json_t *object, const char *key);
const char *cli_string(const json_t *object, const char *key);
json_t *cli_core(const json_t *report, int mpe);

cli_file cli_read(const char *path);
void cli_write(const char *path, const void *bytes, size_t size);
void cli_write_text(const char *path, const char *text);
void cli_copy(const char *from, const char *to);
bool cli_mentions(cli_file file, const char *words);

/* How many entries the folder has, hidden ones included. */
int cli_count_files(const char *folder);

enum { CLI_PICTURE_WIDTH = 720, CLI_PICTURE_HEIGHT = 480 };

/* Reads a screenshot, which has to be 8-bit RGB of that size. */
const uint8_t *cli_read_picture(const char *path);

#endif

/* The fuzz targets, and what they share. A broken rule is a failed ck_assert, under libFuzzer too. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "emu/app/cli/command.h"
#include "emu/aries.h"
#include "isa/object/image.h"
#include "tests/support/suite.h"

/* Returns whether the product took the input as sound. */
typedef bool fuzz_function(const uint8_t *bytes, size_t size);

typedef struct {
    const char *name;
    fuzz_function *run;
    size_t most_bytes;
    const char *seeds; /* patterns of the project's files, besides tests/fuzz/inputs/NAME */
    bool is_choices;   /* any bytes will do, so random ones are seeds too */
    bool names_files;  /* so that a path which the fence refuses is no finding */
} fuzz_target;

/* Ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

/* Runs one input behind the fence, and checks that no control character was printed. */
bool fuzz_run(const fuzz_target *target, const uint8_t *bytes, size_t size);

/* Hands over the seeds, and the findings that have been kept. */
typedef void fuzz_seed_taker(void *context, const char *name, const uint8_t *bytes, size_t size);
void fuzz_each_seed(const fuzz_target *target, int random_seeds, fuzz_seed_taker *take, void *context);

/* For the targets. Each is in NAME_target.c. */

fuzz_function fuzz_program, fuzz_container, fuzz_source, fuzz_state, fuzz_guest, fuzz_bios;
fuzz_function fuzz_typed, fuzz_suite, fuzz_debugger;

void fuzz_write(const char *path, const void *bytes, size_t size);
void fuzz_write_text(const char *path, const char *text);

/* Runs a command of the program in this process, and returns its status. */
#define FUZZ_COMMAND(command, ...) fuzz_command(&(command), (const char *[]){"aries", __VA_ARGS__, NULL})
int fuzz_command(const command *chosen, const char **words);

/* Checks that ELF and COFF keep the image's entry and contents, where they can hold it at all. */
void fuzz_check_round_trip(const program_image *image);

/* An input read as a row of choices. Past its end, each is 0. */
typedef struct {
    const uint8_t *bytes;
    size_t left;
} fuzz_choices;

uint32_t fuzz_take(fuzz_choices *input, int bytes);
#define FUZZ_PICK(input, array) ((array)[fuzz_take(input, 1) % COUNT(array)])

#endif

/*
 * The folders of a suite's goldens and of its failures' pictures. Suites that lie side by side share them. So where two
 * have a case of one name, each writes that case's files in a subfolder that is named for the suite.
 */
#ifndef EMU_TOOLS_GOLDEN_FOLDERS_H
#define EMU_TOOLS_GOLDEN_FOLDERS_H

#include "emu/io/output_file.h"
#include "emu/tools/golden/suite.h"

typedef struct {
    path_buffer shared, own;
} suite_folder;

typedef struct {
    suite_folder goldens, failures;
    json_t *neighbours; /* has a member for the stem, in lower case, of each case of the other suites; or NULL */
} suite_folders;

/* `failures` may be NULL, for the usual place. */
void folders_open(suite_folders *folders, const char *suite_path, const test_suite_file *suite, const char *failures);
void folders_close(suite_folders *folders);

/* The one in which this case's files are written. */
const char *folders_for_writing(const suite_folders *folders, const suite_folder *folder, const golden_case *test_case);

/* Removes the pictures that earlier runs of these cases left. */
void folders_clear_failures(const suite_folders *folders, const test_suite_file *suite);

/* Says which goldens and pictures belong to none of the suite's `cases`, nor to another suite. */
void folders_note_strays(const suite_folders *folders, const test_suite_file *suite);

/* What follows a failure's moment in the names of its pictures. */
enum { FAILURE_PICTURES = 3 };
extern const char *const folders_failure_endings[FAILURE_PICTURES];

#endif

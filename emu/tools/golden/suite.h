/* A suite: an INI file with a section for each case. docs/testing.md has its keys. */
#ifndef EMU_TOOLS_GOLDEN_SUITE_H
#define EMU_TOOLS_GOLDEN_SUITE_H

#include "emu/tools/common/snapshot.h"

#include <jansson.h>

/*
 * A case is a JSON object with "name", "stem" (the name as it goes into file names) and its keys, in lower case and
 * checked. Paths count from the current folder. "max_cycles" is an object of budgets. "has_own_limit" says that a limit
 * stands in its own section, and "output_has_uncut" is that key's value with what was taken for a comment.
 */
typedef struct {
    char *folder; /* with its slash; empty for the current one */
    json_t *cases;
} test_suite_file;

/* Failures are printed. Call suite_free in any case. */
bool suite_read(const char *path, test_suite_file *suite);
void suite_free(test_suite_file *suite);

/* Gives `stems` a member for each section of a file of that size, by its stem in lower case. It need be no suite. */
void suite_add_stems(const char *path, size_t size, json_t *stems);

/* NULL, or 0, for a key that the case does not have. */
static inline const char *case_text(const json_t *test_case, const char *key)
{
    return json_string_value(json_object_get(test_case, key));
}

static inline uint64_t case_number(const json_t *test_case, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(test_case, key));
}

static inline bool case_flag(const json_t *test_case, const char *key)
{
    return json_is_true(json_object_get(test_case, key));
}

bool case_has_word(const json_t *test_case, const char *key, const char *word);

/* Each budget counts, and each other key that can make it fail. */
size_t case_count_checks(const json_t *test_case);

#endif

/* What the profiler's tests share. */
#ifndef TESTS_TOOLS_PROFILED_H
#define TESTS_TOOLS_PROFILED_H

#include "tests/support/cli.h"

#include <limits.h>

/* Does `aries profile --json ... WORDS`, which has to succeed, and returns the JSON. */
#define PROFILE(...) profiled_json(ARIES("profile", "--json", "-", __VA_ARGS__))

static inline json_t *profiled_json(cli_result run)
{
    ck_assert_msg(run.status == 0, "%.2000s", run.err.text);
    return cli_parse_json(run.out);
}

/* Writes relay.s, a variant of tests/tools/relay.s, which says what `equates` may set. */
static inline void profiled_write_relay(const char *equates)
{
    char text[2 * PATH_MAX];
    snprintf(text, sizeof text, "%s\n .include \"%s\"\n", equates, cli_in_project("tests/tools/relay.s"));
    cli_write_text("relay.s", text);
}

/* The one entry of "functions", "loops" or "packets" that is at that place on that core. */
static inline json_t *profiled_entry(const json_t *report, const char *list, int mpe, const char *place)
{
    json_t *found = NULL;
    for (size_t i = 0; i < json_array_size(json_object_get(report, list)); i++) {
        json_t *entry = json_array_get(json_object_get(report, list), i);
        if (cli_integer(entry, "mpe") != mpe || strcmp(cli_string(entry, "place"), place) != 0)
            continue;
        ck_assert_msg(!found, "%s has %s twice", list, place);
        found = entry;
    }
    ck_assert_msg(found, "%s lacks %s on MPE %d", list, place, mpe);
    return found;
}

/* A member of every entry of a list, added up over one core. */
static inline json_int_t profiled_sum(const json_t *report, const char *list, int mpe, const char *key)
{
    json_int_t sum = 0;
    for (size_t i = 0; i < json_array_size(json_object_get(report, list)); i++) {
        const json_t *entry = json_array_get(json_object_get(report, list), i);
        sum += cli_integer(entry, "mpe") == mpe ? cli_integer(entry, key) : 0;
    }
    return sum;
}

#endif

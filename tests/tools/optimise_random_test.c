/* Random loops keep their results. For a longer hunt: ARIES_SEEDS=FIRST-END, and ARIES_KEEP=FOLDER to see the sources.
 */
#include "tests/support/suite.h"
#include "tests/tools/optimised.h"
#include "tests/tools/random_loop.h"

#include <stdlib.h>

enum { USUAL_SEEDS = 8 };

static void keep(int seed, const char *ending, const char *source)
{
    g_autofree char *path =
        getenv("ARIES_KEEP") ? g_strdup_printf("%s/%d%s", getenv("ARIES_KEEP"), seed, ending) : NULL;
    ck_assert(!path || g_file_set_contents(path, source, -1, NULL));
}

START_TEST(a_random_loop_keeps_its_results_and_gains_no_finding)
{
    static const int counts[] = {1, 2, 3, 4, 7, 33};
    random_loop loop = random_loop_of((uint32_t)_i, 2 + _i % (getenv("ARIES_SEEDS") ? 9 : 4));
    g_autofree char *old = loop.source;
    keep(_i, ".s", old);
    g_autofree char *new =
        optimised(old, (optimised_options){"random", loop.scratch, loop.is_disjoint, .most_bytes = 0});
    keep(_i, "-new.s", new);
    for (int i = 0; i < COUNT(counts); i++)
        optimised_assert_same(old, new, counts[i], i % 3 == 0);
    ck_assert_msg(optimised_run(new, 40, false).cycles <= optimised_run(old, 40, false).cycles + 24, "it is slower");
}
END_TEST

Suite *test_suite(void)
{
    char *rest = getenv("ARIES_SEEDS");
    int first = rest ? (int)strtol(rest, &rest, 10) : 0;
    int end = rest && *rest ? (int)strtol(rest + 1, NULL, 10) : first + USUAL_SEEDS;
    Suite *suite = suite_create("optimise random");
    tcase_add_loop_test(suite_case(suite, "random"), a_random_loop_keeps_its_results_and_gains_no_finding, first, end);
    return suite;
}

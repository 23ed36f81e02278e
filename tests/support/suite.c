/* The main() of every test program. */
#include "tests/support/suite.h"

#include "tests/support/engine.h"

#include <stdlib.h>

/* It is linked in only if the program runs guest code. */
#pragma weak engine_run_each

enum { TIMEOUT_SECONDS = 120 };

TCase *suite_case(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tests);
    return tests;
}

static int run_suite(void)
{
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed;
}

int main(void)
{
    int failed = engine_run_each ? engine_run_each(run_suite) : run_suite();
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

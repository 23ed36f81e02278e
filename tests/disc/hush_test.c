/* Silencing a library must not silence the program that has Aries in it. */
#include "emu/disc/hush.h"
#include "tests/support/cli.h"

#include <pthread.h>
#include <stdio.h>

static void *speak(void *unused)
{
    fputs("another thread\n", stderr);
    return unused;
}

START_TEST(only_the_hushed_thread_goes_unheard)
{
    ck_assert_ptr_nonnull(freopen("errors", "w", stderr));
    pthread_t other;
    hush_begin();
    fputs("the library\n", stderr);
    bool has_spoken = pthread_create(&other, NULL, speak, NULL) == 0 && pthread_join(other, NULL) == 0;
    hush_end();
    fputs("afterwards\n", stderr);
    fflush(stderr);
    ck_assert(has_spoken);
    ck_assert_str_eq(cli_read("errors").text, "another thread\nafterwards\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("hush");
#ifdef __GLIBC__
    tcase_add_test(cli_case(suite, "hush"), only_the_hushed_thread_goes_unheard);
#endif
    return suite;
}

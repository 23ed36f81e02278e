/* Each *_test.c file is a program of its own, which defines test_suite() and takes main() from here. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

Suite *test_suite(void);

/* Adds a case to `suite`, with a time limit that leaves room for the sanitizers. */
TCase *suite_case(Suite *suite, const char *name);

#endif

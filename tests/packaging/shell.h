/* Bash, for the tests of the project's own scripts. */
#ifndef TESTS_PACKAGING_SHELL_H
#define TESTS_PACKAGING_SHELL_H

#include "tests/support/cli.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs a script that has to succeed, and returns what it printed. $PROJECT is the top of the project. */
static inline cli_file shell_run(const char *script)
{
    ck_assert_int_eq(setenv("PROJECT", cli_in_project(""), 1), 0);
    pid_t child = fork();
    if (child == 0) {
        if (freopen("out", "w", stdout) && freopen("err", "w", stderr))
            execlp("bash", "bash", "-e", "-o", "pipefail", "-c", script, (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "the script failed: %.2000s", cli_read("err").text);
    return cli_read("out");
}

#endif

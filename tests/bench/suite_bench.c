/* How the time of `aries test` grows with the number of cases, and falls with --jobs. */
#include "emu/io/host_clock.h"
#include "emu/io/scratch_folder.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FEW = 10, MANY = 100, ROUNDS = 2 };

static bool write_suite(const char *path, int cases)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("program = builtin:orbit\nflips = 1\n", file);
    for (int i = 0; i < cases; i++)
        fprintf(file, "[case%d]\n", i);
    return fclose(file) == 0;
}

/* Returns the seconds, or infinity if it did not pass. `option` may be NULL. */
static double time_suite(const char *path, const char *jobs, const char *option)
{
    double start = host_clock_seconds();
    pid_t child = fork();
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout))
            execl(ARIES_COMMAND, ARIES_COMMAND, "test", path, "--jobs", jobs, option, NULL);
        _exit(EXIT_FAILURE);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? host_clock_seconds() - start : INFINITY;
}

static bool measure(const char *folder)
{
    char few[PATH_MAX];
    char many[PATH_MAX];
    snprintf(few, sizeof few, "%s/few.ini", folder);
    snprintf(many, sizeof many, "%s/many.ini", folder);
    if (!write_suite(few, FEW) || !write_suite(many, MANY) || isinf(time_suite(many, "2", "--update")))
        return false;
    double of_few = INFINITY;
    double of_many = INFINITY;
    double with_two = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        of_few = fmin(of_few, time_suite(few, "1", NULL));
        of_many = fmin(of_many, time_suite(many, "1", NULL));
        with_two = fmin(with_two, time_suite(many, "2", NULL));
    }
    printf("aries test, best of %d: %d cases in %.2f s, and %d in %.1f times as long (target: about 10)\n"
           "--jobs 2 is %.2f times as fast as --jobs 1 (target: 1.7, on two idle cores)\n\n",
           ROUNDS, FEW, of_few, MANY, of_many / of_few, of_many / with_two);
    return isfinite(of_few + of_many + with_two);
}

int main(void)
{
    const char *temporary = getenv("TMPDIR");
    char folder[PATH_MAX / 2];
    snprintf(folder, sizeof folder, "%s/aries-bench-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return EXIT_FAILURE;
    bool has_measured = measure(folder);
    scratch_folder_remove(strdup(folder));
    return has_measured ? EXIT_SUCCESS : EXIT_FAILURE;
}

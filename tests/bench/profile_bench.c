/*
 * What profiling costs beside a run, and whether its memory grows with the run. Fails if a target is missed. The
 * arguments are further programs with their options, as for engine_bench.c.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 3, MOST_WORDS = 32 };

static const double MOST_TIME_RATIO = 2;
static const double MOST_WORST_RATIO = 2.5;
static const double MOST_MEMORY_RATIO = 1.1;

typedef struct {
    double seconds, megabytes; /* of the processor's time, and at the peak */
} process_cost;

#define COST_OF(...) cost_of((const char *const[]){ARIES_COMMAND, __VA_ARGS__, NULL})

static process_cost cost_of(const char *const *words)
{
    pid_t child = fork();
    if (child == 0) {
        int nowhere = open("/dev/null", O_WRONLY);
        if (nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0 && dup2(nowhere, STDERR_FILENO) >= 0)
            execv(words[0], (char *const *)words);
        _exit(EXIT_FAILURE);
    }
    struct rusage usage;
    int status = 0;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0) {
        fprintf(stderr, "aries %s %s failed\n", words[1], words[2]);
        exit(EXIT_FAILURE);
    }
    return (process_cost){(double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                              (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
                          (double)usage.ru_maxrss / 1024};
}

/* `words` are a program and its options. */
static bool compare_times(const char *const *words, size_t count)
{
    const char *run[MOST_WORDS] = {ARIES_COMMAND, "run", "--headless"};
    const char *profile[MOST_WORDS] = {ARIES_COMMAND, "profile"};
    if (count + 6 > MOST_WORDS) {
        fprintf(stderr, "%s has too many options\n", *words);
        return false;
    }
    bool has_limit = false;
    for (size_t i = 0; i < count; i++) {
        run[3 + i] = profile[2 + i] = words[i];
        has_limit |= strcmp(words[i], "--frames") == 0 || strcmp(words[i], "--cycles") == 0;
    }
    run[3 + count] = profile[2 + count] = has_limit ? NULL : "--frames=300";
    double runner = 0;
    double profiler = 0;
    for (int pair = 0; pair < RUNS; pair++) {
        double ran = cost_of(run).seconds;
        double profiled = cost_of(profile).seconds;
        runner = !pair || ran < runner ? ran : runner;
        profiler = !pair || profiled < profiler ? profiled : profiler;
    }
    printf("%-36s %7.2f %8.2f %6.2f\n", *words, runner, profiler, profiler / runner);
    fflush(stdout);
    return profiler <= MOST_TIME_RATIO * runner;
}

/* A trace takes the stepper. */
static bool compare_memory(const char *output, const char *few, const char *many)
{
    double shorter =
        COST_OF("profile", "builtin:orbit", "--frames", few, output, "/dev/null", "--html", "/dev/zero").megabytes;
    double longer =
        COST_OF("profile", "builtin:orbit", "--frames", many, output, "/dev/null", "--html", "/dev/zero").megabytes;
    printf("Peak memory with %s and --html: %.1f MB for %s frames, and %.1f MB for %s\n", output, shorter, few, longer,
           many);
    return longer <= MOST_MEMORY_RATIO * shorter;
}

static bool compare_worst_with_run(void)
{
    double run = COST_OF("run", "builtin:orbit", "--headless", "--frames", "1200").seconds;
    process_cost worst = COST_OF("profile", "builtin:orbit", "--worst", "1", "--frames", "1200");
    double shorter = COST_OF("profile", "builtin:orbit", "--worst", "1", "--frames", "600").megabytes;
    printf("--worst 1 in 1,200 frames: %.2f times the run's time, and %.1f MB against %.1f MB for 600\n",
           worst.seconds / run, worst.megabytes, shorter);
    return worst.seconds <= MOST_WORST_RATIO * run && worst.megabytes <= MOST_MEMORY_RATIO * shorter;
}

int main(int count, char **words)
{
    static const char *const programs[] = {"builtin:orbit", "tests/bench/workloads/compiled.s",
                                           "tests/bench/workloads/overlays.s", "tests/bench/workloads/idle.s"};
    bool meets = true;
    printf("%-36s %7s %8s %6s\n", "Seconds, usually for 300 frames", "run", "profiler", "ratio");
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        meets &= compare_times(&programs[i], 1);
    for (int first = 1, next; first < count; first = next) {
        for (next = first + 1; next + 1 < count && words[next][0] == '-';)
            next += 2;
        meets &= compare_times((const char *const *)words + first, (size_t)(next - first));
    }
    meets &= compare_memory("--trace", "15", "90");
    meets &= compare_memory("--json", "300", "1800");
    meets &= compare_worst_with_run();
    printf("The targets, of %g times the run's time, %g times that for --worst and level memory, are %s.\n\n",
           MOST_TIME_RATIO, MOST_WORST_RATIO, meets ? "met" : "MISSED");
    return meets ? EXIT_SUCCESS : EXIT_FAILURE;
}

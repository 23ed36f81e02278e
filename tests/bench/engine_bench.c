/*
 * Runs each workload on the stepper and on the fast engine, and gives their speeds. The arguments are further programs,
 * each followed by its own options, which all take a value:
 *
 *   make bench ARGS='game.cof --input play.input --frames 1800 other.cof'
 */
#include "emu/io/host_clock.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 32, FAST_RUNS = 3, START_UP_RUNS = 9 };

typedef struct {
    json_t *report; /* without "host"; NULL if the run failed */
    double speed, seconds, megabytes;
} measurement;

/* `words` is the program and its options. Later options win, so they may change the frames. */
static measurement measure(const char *engine, const char *const *words, size_t count)
{
    const char *command[MOST_WORDS] = {ARIES_COMMAND, "run", "--headless", "--frames", "60", "--engine", engine};
    size_t length = 7;
    for (size_t i = 0; i < count && length < MOST_WORDS - 1; i++)
        command[length++] = words[i];
    int ends[2];
    if (pipe(ends) != 0)
        return (measurement){0};
    double start = host_clock_seconds();
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        execv(command[0], (char *const *)command);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    measurement result = {.report = json_loadfd(ends[0], 0, NULL)};
    close(ends[0]);
    struct rusage usage = {0};
    int status;
    wait4(child, &status, 0, &usage);
    result.seconds = host_clock_seconds() - start;
    result.megabytes = (double)usage.ru_maxrss / 1024;
    result.speed = json_number_value(json_object_get(json_object_get(result.report, "host"), "realtime"));
    json_object_del(result.report, "host");
    return result;
}

static double packets_in(const json_t *report)
{
    double packets = 0;
    const json_t *cores = json_object_get(report, "cores");
    for (size_t i = 0; i < json_array_size(cores); i++)
        packets += json_number_value(json_object_get(json_array_get(cores, i), "packets"));
    return packets;
}

static bool compare(const char *const *given, size_t count)
{
    const char *words[MOST_WORDS] = {"--report", "-"};
    size_t length = 2;
    for (size_t i = 0; i < count && length < MOST_WORDS; i++)
        words[length++] = given[i];
    const char *name = strrchr(given[0], '/') ? strrchr(given[0], '/') + 1 : given[0];
    measurement step = measure("step", words, length);
    measurement best = {0};
    const char *stop = json_string_value(json_object_get(step.report, "stop"));
    bool ran = stop && strcmp(stop, "fault") != 0;
    bool agree = true;
    for (int run = 0; ran && run < FAST_RUNS; run++) {
        measurement fast = measure("fast", words, length);
        agree = agree && json_equal(fast.report, step.report);
        json_decref(fast.report);
        best = fast.speed > best.speed ? fast : best;
    }
    double millions = packets_in(step.report) * 54 / json_number_value(json_object_get(step.report, "cycles"));
    if (ran && agree)
        printf("%-16s %6.3fx %7.2fx %6.1f %9.1f %9.0f %7.0f\n", name, step.speed, best.speed, best.speed / step.speed,
               millions * step.speed, millions * best.speed, best.megabytes);
    else
        printf("%-16s %s\n", name, ran ? "the engines' reports differ" : "does not run; try it with aries run");
    fflush(stdout);
    json_decref(step.report);
    return ran && agree;
}

static void time_start_up(void)
{
    double least = 0;
    for (int run = 0; run < START_UP_RUNS; run++) {
        double seconds = measure("fast", (const char *[]){"--cycles", "3"}, 2).seconds;
        least = !run || seconds < least ? seconds : least;
    }
    printf("A whole process that runs the first packet of the built-in program: %.0f ms\n\n", 1000 * least);
}

int main(int count, char **words)
{
    static const char *const workloads[][3] = {
        {"tests/bench/workloads/render.s", "--frames", "30"},
        {"tests/bench/workloads/sprites.s", "--frames", "30"},
        {"tests/bench/workloads/interrupts.s", "--frames", "30"},
        {"tests/bench/workloads/compiled.s", "--frames", "30"},
        {"tests/bench/workloads/messages.s", "--frames", "30"},
        {"tests/bench/workloads/overlays.s", "--frames", "30"},
        {"tests/bench/workloads/idle.s", "--frames", "180"},
    };
    bool ok = true;
    puts("                 Times real time         Million packets/s    Peak\n"
         "Workload            step     fast  ratio      step      fast      MB");
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        ok = compare(workloads[i], 3) && ok;
    for (int first = 1, next; first < count; first = next) {
        for (next = first + 1; next + 1 < count && words[next][0] == '-';)
            next += 2;
        ok = compare((const char *const *)words + first, (size_t)(next - first)) && ok;
    }
    time_start_up();
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

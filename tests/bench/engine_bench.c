/*
 * Runs each workload on the stepper and on the fast engine, and gives their speeds by processor time. The arguments are
 * further programs, each followed by its own options, which all take a value:
 *
 *   make bench ARGS='game.cof --input play.input --frames 1800 other.cof'
 *
 * ARIES_TIMED names the binary, if it is not the one beside this. If ARIES_AGAINST names another, that one's fast
 * engine takes the stepper's place.
 */
#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 32, RUNS = 3, START_UP_RUNS = 25, CYCLES_A_SECOND = 54000000 };

typedef struct {
    const char *binary, *engine;
} contender;

typedef struct {
    json_t *report; /* without "host"; NULL if the run failed */
    double seconds, megabytes, events;
} measurement;

typedef struct {
    contender timed, rival;
    bool rival_is_stepper;
    double log_sum; /* of the ratios */
    unsigned count;
} contest;

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* `words` is the program and its options. Later options win, so they may change the frames. */
static measurement measure(contender who, const char *const *words, size_t count)
{
    const char *command[MOST_WORDS] = {who.binary, "run",      "--headless", "--frames", "60",
                                       "--engine", who.engine, "--report",   "-"};
    size_t length = 9;
    for (size_t i = 0; i < count && length < MOST_WORDS - 1; i++)
        command[length++] = words[i];
    int ends[2];
    if (pipe(ends) != 0)
        return (measurement){0};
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
    result.seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    result.megabytes = (double)usage.ru_maxrss / 1024;
    result.events = json_number_value(json_object_get(json_object_get(result.report, "host"), "events"));
    json_object_del(result.report, "host");
    return result;
}

static void keep_best(measurement *best, measurement next)
{
    bool is_better = best->seconds <= 0 || next.seconds < best->seconds;
    json_decref(is_better ? best->report : next.report);
    if (is_better)
        *best = next;
}

static bool has_run(const measurement *run)
{
    const char *stop = json_string_value(json_object_get(run->report, "stop"));
    return stop && strcmp(stop, "fault") != 0;
}

static double emulated_seconds(const measurement *run)
{
    return json_number_value(json_object_get(run->report, "cycles")) / CYCLES_A_SECOND;
}

/* The two take turns, so that they meet the same noise. Another binary may rightly give another report. */
static bool compare(contest *both, const char *const *words, size_t count)
{
    const char *name = strrchr(words[0], '/') ? strrchr(words[0], '/') + 1 : words[0];
    measurement rival = {0};
    measurement timed = {0};
    for (int run = 0; run < RUNS; run++) {
        if (!run || !both->rival_is_stepper)
            keep_best(&rival, measure(both->rival, words, count));
        keep_best(&timed, measure(both->timed, words, count));
    }
    const char *problem = !has_run(&rival) || !has_run(&timed) ? "does not run; try it with aries run"
                          : both->rival_is_stepper && !json_equal(rival.report, timed.report)
                              ? "the engines' reports differ"
                              : NULL;
    if (problem) {
        printf("%-18s %s\n", name, problem);
    } else {
        double rival_speed = emulated_seconds(&rival) / rival.seconds;
        double speed = emulated_seconds(&timed) / timed.seconds;
        printf("%-18s %7.3fx %7.2fx %6.2f %12.0f %7.0f %6.0f\n", name, rival_speed, speed, speed / rival_speed,
               timed.events / emulated_seconds(&timed) / 1000, rival.megabytes, timed.megabytes);
        both->log_sum += log(speed / rival_speed);
        both->count++;
    }
    fflush(stdout);
    json_decref(rival.report);
    json_decref(timed.report);
    return !problem;
}

static void print_mean(contest *both)
{
    if (both->count)
        printf("%-36s %6.2f\n", "Geometric mean", exp(both->log_sum / both->count));
    both->log_sum = both->count = 0;
}

static void time_start_up(const contest *both)
{
    static const char *const words[] = {"--cycles", "3"};
    measurement rival = {0};
    measurement timed = {0};
    for (int run = 0; run < START_UP_RUNS; run++) {
        keep_best(&rival, measure(both->rival, words, 2));
        keep_best(&timed, measure(both->timed, words, 2));
    }
    printf("A whole process that runs the first packet of the built-in program: %.1f ms, against %.1f ms\n\n",
           1000 * timed.seconds, 1000 * rival.seconds);
    json_decref(rival.report);
    json_decref(timed.report);
}

int main(int count, char **words)
{
    static const char *const workloads[][3] = {
        {"tests/bench/workloads/render.s", "--frames", "30"},
        {"tests/bench/workloads/sprites.s", "--frames", "30"},
        {"tests/bench/workloads/tiles.s", "--frames", "30"},
        {"tests/bench/workloads/interrupts.s", "--frames", "30"},
        {"tests/bench/workloads/compiled.s", "--frames", "30"},
        {"tests/bench/workloads/messages.s", "--frames", "30"},
        {"tests/bench/workloads/overlays.s", "--frames", "30"},
        {"tests/bench/workloads/idle.s", "--frames", "180"},
    };
    const char *timed = getenv("ARIES_TIMED") ? getenv("ARIES_TIMED") : ARIES_COMMAND;
    const char *against = getenv("ARIES_AGAINST");
    contest both = {
        {timed, "fast"}, {against ? against : timed, against ? "fast" : "step"}, .rival_is_stepper = !against};
    const char *rival = against ? "other" : "step";
    const char *own = against ? "this" : "fast";
    bool ok = true;
    printf("                    Times real time            Thousand        Peak MB\n"
           "Workload           %8s %8s  ratio     events/s %7s %6s\n",
           rival, own, rival, own);
    for (size_t i = 0; i < sizeof workloads / sizeof *workloads; i++)
        ok = compare(&both, workloads[i], 3) && ok;
    print_mean(&both);
    for (int first = 1, next; first < count; first = next) {
        for (next = first + 1; next + 1 < count && words[next][0] == '-';)
            next += 2;
        ok = compare(&both, (const char *const *)words + first, (size_t)(next - first)) && ok;
    }
    print_mean(&both);
    time_start_up(&both);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

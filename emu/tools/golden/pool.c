#include "emu/tools/golden/pool.h"

#include "emu/io/host_clock.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { USUAL_TIMEOUT_SECONDS = 600 };

/* A signal that comes just before the wait does not end it. */
enum { LOOK_MILLISECONDS = 200 };

/* The pipe carries the log and then a zero and the result, so that a full disk cannot lose either. */
typedef struct {
    pid_t child; /* 0 if the slot is free */
    golden_case *test_case;
    double started;
    char *text;
    size_t size;
    FILE *received;
} pool_slot;

static unsigned timeout_of(const golden_case *test_case)
{
    return test_case->timeout.value ? (unsigned)test_case->timeout.value : USUAL_TIMEOUT_SECONDS;
}

static _Noreturn void be_child(const trial_setting *setting, const golden_case *test_case, int to_parent)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGTERM); /* a suite that is killed leaves no case running, or updating */
#endif
    dup2(to_parent, STDERR_FILENO);
    alarm(timeout_of(test_case));
    json_t *result = trial_run(setting, test_case);
    fputc('\0', stderr);
    _exit(json_dumpfd(result, STDERR_FILENO, JSON_COMPACT) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void start(const trial_setting *setting, golden_case *test_case, pool_slot *slot, struct pollfd *watch)
{
    int ends[2] = {-1, -1};
    *slot = (pool_slot){.test_case = test_case, .started = host_clock_seconds()};
    slot->received = open_memstream(&slot->text, &slot->size);
    fflush(NULL);
    pid_t child = slot->received && pipe(ends) == 0 ? fork() : -1;
    if (child == 0)
        be_child(setting, test_case, ends[1]);
    if (child < 0) {
        results_give_untried(test_case, strerror(errno));
        close(ends[0]);
        if (slot->received)
            fclose(slot->received);
        free(slot->text);
    }
    close(ends[1]);
    slot->child = child > 0 ? child : 0;
    *watch = (struct pollfd){child > 0 ? ends[0] : -1, POLLIN, 0};
}

static void finish(pool_slot *slot)
{
    int status = 0;
    while (waitpid(slot->child, &status, 0) < 0 && errno == EINTR)
        continue;
    fclose(slot->received);
    size_t log_size = strlen(slot->text);
    json_t *result = log_size < slot->size ? json_loads(slot->text + log_size + 1, 0, NULL) : NULL;
    char message[80] = "it ended without a result";
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        snprintf(message, sizeof message, "it was still running after its timeout of %u s",
                 timeout_of(slot->test_case));
    else if (WIFSIGNALED(status))
        snprintf(message, sizeof message, "it was killed: %s", strsignal(WTERMSIG(status)));
    if (result)
        slot->test_case->result = result;
    else
        results_give_untried(slot->test_case, message);
    result = slot->test_case->result;
    json_object_set_new(result, "log", json_string_nocheck(slot->text));
    json_object_set_new(result, "seconds", json_real(host_clock_seconds() - slot->started));
    free(slot->text);
    slot->child = 0;
}

static void receive(pool_slot *slot, struct pollfd *watch)
{
    char bytes[4096];
    ssize_t size = read(watch->fd, bytes, sizeof bytes);
    if (size > 0) {
        fwrite(bytes, 1, (size_t)size, slot->received);
    } else if (size == 0 || errno != EINTR) {
        close(watch->fd);
        watch->fd = -1;
        finish(slot);
    }
}

void pool_run(const trial_setting *setting, test_suite_file *suite, size_t jobs, void (*done)(golden_case *test_case))
{
    pool_slot slots[POOL_MOST_JOBS] = {0};
    struct pollfd watches[POOL_MOST_JOBS];
    for (size_t job = 0; job < jobs; job++)
        watches[job] = (struct pollfd){.fd = -1};
    runner_catch_signals();
    for (size_t started = 0, told = 0; told < suite->count;) {
        bool any_runs = false;
        while (runner_was_signalled() && started < suite->count)
            results_give_untried(&suite->cases[started++], "it was not run, since the suite was interrupted");
        for (size_t job = 0; job < jobs; job++) {
            if (slots[job].child && runner_was_signalled())
                kill(slots[job].child, SIGTERM);
            if (!slots[job].child && started < suite->count)
                start(setting, &suite->cases[started++], &slots[job], &watches[job]);
            any_runs |= slots[job].child != 0;
        }
        if (any_runs && poll(watches, jobs, LOOK_MILLISECONDS) > 0)
            for (size_t job = 0; job < jobs; job++)
                if (watches[job].revents && slots[job].child)
                    receive(&slots[job], &watches[job]);
        for (; told < started && suite->cases[told].result; told++)
            done(&suite->cases[told]);
    }
}

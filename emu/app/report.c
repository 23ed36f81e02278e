/* The JSON report and the screenshot. Scripts rely on every name here, so none may change or go. */
#include "emu/app/report.h"

#include "emu/app/message.h"
#include "emu/app/output_file.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

enum { SCHEMA = 1, HOST_DIGITS = 6 };

const char *const report_stall_names[ARIES_STALL_CAUSES] = {
    [ARIES_STALL_BRANCH] = "branch", [ARIES_STALL_INTERRUPT] = "interrupt",
    [ARIES_STALL_ICACHE] = "icache", [ARIES_STALL_DCACHE] = "dcache",
    [ARIES_STALL_DMA] = "dma",       [ARIES_STALL_BIOS] = "bios",
};

static const char *const stop_names[] = {
    [RUN_HALT] = "halt",     [RUN_EXIT] = "exit",   [RUN_FRAMES] = "frames",
    [RUN_CYCLES] = "cycles", [RUN_FAULT] = "fault", [RUN_QUIT] = "quit",
};

static const char *const bus_names[ARIES_BUSES] = {
    [ARIES_BUS_MAIN] = "main",
    [ARIES_BUS_OTHER] = "other",
    [ARIES_BUS_COMM] = "comm",
};

/* These two take over `value`. Without memory the container becomes NULL, and so in turn does the whole report. */
static void put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

static void append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

static json_t *count(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *hash(uint64_t value)
{
    return json_sprintf("%016" PRIx64, value);
}

static json_t *core_json(int mpe, const aries_core_report *core)
{
    json_t *stalls = json_object();
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        put(&stalls, report_stall_names[cause], count(core->stalls[cause]));
    json_t *registers = json_array();
    for (size_t i = 0; i < sizeof core->r / sizeof core->r[0]; i++)
        append(&registers, count(core->r[i]));

    json_t *object = json_object();
    put(&object, "mpe", json_integer(mpe));
    put(&object, "cycles", count(core->cycles));
    put(&object, "working", count(core->working));
    put(&object, "waiting", count(core->waiting));
    put(&object, "packets", count(core->packets));
    put(&object, "instructions", count(core->instructions));
    put(&object, "stalls", stalls);
    put(&object, "r", registers);
    return object;
}

static json_t *report_json(const program_runner *runner)
{
    aries_machine *machine = runner->machine;
    aries_report report = *aries_get_report(machine);
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        append(&cores, core_json(mpe, &report.cores[mpe]));
    json_t *buses = json_object();
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        put(&buses, bus_names[bus],
            json_pack("{s:o, s:o}", "busy", count(report.buses[bus].busy), "bytes", count(report.buses[bus].bytes)));

    json_t *object = json_object();
    put(&object, "schema", json_integer(SCHEMA));
    put(&object, "chip", json_string("aries2"));
    put(&object, "stop", json_string(stop_names[runner->stop]));
    put(&object, "exit_code", runner->stop == RUN_EXIT ? json_integer(aries_exit_code(machine)) : json_null());
    put(&object, "cycles", count(report.cycles));
    put(&object, "frames", count(report.frames));
    put(&object, "flips", count(report.flips));
    put(&object, "frame_hash", hash(aries_frame_hash(machine)));
    put(&object, "audio_hash", hash(aries_audio_hash(machine)));
    put(&object, "state_hash", hash(aries_state_hash(machine)));
    put(&object, "cores", cores);
    put(&object, "buses", buses);
    put(&object, "host", json_pack("{s:f, s:f}", "seconds", runner->host_seconds, "realtime", runner_speed(runner)));
    return object;
}

bool report_write_json(const program_runner *runner, const char *path)
{
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(HOST_DIGITS);
    json_t *report = report_json(runner);
    size_t size = json_dumpb(report, NULL, 0, flags);
    char *text = size ? malloc(size + 1) : NULL;
    bool written = false;
    if (text && json_dumpb(report, text, size, flags) == size) {
        text[size] = '\n';
        written = output_file_write(path, text, size + 1);
    } else {
        message_note("%s: out of memory", path);
    }
    free(text);
    json_decref(report);
    return written;
}

bool report_write_screenshot(const program_runner *runner, const char *path)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error error;
    if (!aries_encode_png(runner->machine, &bytes, &size, &error))
        return message_fail("%s: %s", path, error.message);
    bool written = output_file_write(path, bytes, size);
    free(bytes);
    return written;
}

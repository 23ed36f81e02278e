/* The JSON report and the screenshot. Scripts rely on every name here, so none may change or go. */
#include "emu/app/report.h"

#include "emu/app/message.h"
#include "emu/app/output_file.h"
#include "emu/app/timing_range.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

enum { SCHEMA = 1, HOST_DIGITS = 6 };

const char *const report_stall_names[ARIES_STALL_CAUSES] = {
    [ARIES_STALL_BRANCH] = "branch", [ARIES_STALL_INTERRUPT] = "interrupt",
    [ARIES_STALL_ICACHE] = "icache", [ARIES_STALL_DCACHE] = "dcache",
    [ARIES_STALL_DMA] = "dma",       [ARIES_STALL_BIOS] = "bios",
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

static json_t *spread_json(timing_spread spread)
{
    return json_pack("{s:o, s:o, s:o}", "low", count(spread.low), "default", count(spread.usual), "high",
                     count(spread.high));
}

static json_t *core_spread_json(const core_spread *core)
{
    json_t *stalls = json_object();
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        put(&stalls, report_stall_names[cause], spread_json(core->stalls[cause]));
    json_t *object = json_object();
    put(&object, "cycles", spread_json(core->cycles));
    put(&object, "working", spread_json(core->working));
    put(&object, "waiting", spread_json(core->waiting));
    put(&object, "packets", spread_json(core->packets));
    put(&object, "instructions", spread_json(core->instructions));
    put(&object, "stalls", stalls);
    return object;
}

/* `spread` may be NULL. */
static json_t *core_json(int mpe, const aries_core_report *core, const core_spread *spread)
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
    if (spread)
        put(&object, "range", core_spread_json(spread));
    put(&object, "r", registers);
    return object;
}

static json_t *exit_code_json(const program_runner *runner)
{
    return runner->stop == RUN_EXIT ? json_integer(aries_exit_code(runner->machine)) : json_null();
}

static json_t *range_json(const program_runner *runner, const run_spread *spread)
{
    json_t *object = json_object();
    put(&object, "cycles", spread_json(spread->cycles));
    put(&object, "frames", spread_json(spread->frames));
    put(&object, "flips", spread_json(spread->flips));
    for (int end = 0; end < TIMING_ENDS; end++) {
        const program_runner *other = &runner->ends[end];
        put(&object, timing_end_names[end],
            json_pack("{s:s, s:o, s:o}", "stop", runner_stop_names[other->stop], "exit_code", exit_code_json(other),
                      "frame_hash", hash(aries_frame_hash(other->machine))));
    }
    return object;
}

static json_t *timing_json(const timing_file *file)
{
    json_t *object = json_object();
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++)
        put(&object, parameter->name, count(timing_file_value(file, index, TIMING_DEFAULT)));
    return object;
}

static json_t *report_json(const program_runner *runner)
{
    aries_machine *machine = runner->machine;
    aries_report report = *aries_get_report(machine);
    run_spread spread = runner->ends ? timing_range_spread(runner) : (run_spread){0};
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        append(&cores, core_json(mpe, &report.cores[mpe], runner->ends ? &spread.cores[mpe] : NULL));
    json_t *buses = json_object();
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        put(&buses, bus_names[bus],
            json_pack("{s:o, s:o}", "busy", count(report.buses[bus].busy), "bytes", count(report.buses[bus].bytes)));

    json_t *object = json_object();
    put(&object, "schema", json_integer(SCHEMA));
    put(&object, "chip", json_string(machine_setup_chip_name(report.chip)));
    put(&object, "mhz", json_integer(runner->setup.mhz));
    put(&object, "pal", json_boolean(runner->setup.is_pal));
    put(&object, "stop", json_string(runner_stop_names[runner->stop]));
    put(&object, "exit_code", exit_code_json(runner));
    put(&object, "cycles", count(report.cycles));
    put(&object, "frames", count(report.frames));
    put(&object, "flips", count(report.flips));
    put(&object, "frame_hash", hash(aries_frame_hash(machine)));
    put(&object, "audio_hash", hash(aries_audio_hash(machine)));
    put(&object, "state_hash", hash(aries_state_hash(machine)));
    put(&object, "cores", cores);
    put(&object, "buses", buses);
    put(&object, "timing", timing_json(&runner->setup.timing));
    if (runner->ends)
        put(&object, "range", range_json(runner, &spread));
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

/* The JSON report and the screenshot. Scripts rely on every name here, so none may change or go. */
#include "emu/session/report.h"

#include "emu/io/output_file.h"
#include "emu/machine/inspect.h"
#include "emu/session/timing_range.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SCHEMA = 1, HOST_DIGITS = 6 };

const char *const report_stall_names[ARIES_STALL_CAUSES] = {
    [ARIES_STALL_BRANCH] = "branch", [ARIES_STALL_INTERRUPT] = "interrupt",
    [ARIES_STALL_ICACHE] = "icache", [ARIES_STALL_DCACHE] = "dcache",
    [ARIES_STALL_DMA] = "dma",       [ARIES_STALL_BIOS] = "bios",
};

const char *const report_bus_names[ARIES_BUSES] = {
    [ARIES_BUS_MAIN] = "main",
    [ARIES_BUS_OTHER] = "other",
    [ARIES_BUS_COMM] = "comm",
};

void report_put(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0) {
        json_decref(*object);
        *object = NULL;
    }
}

void report_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) != 0) {
        json_decref(*array);
        *array = NULL;
    }
}

json_t *report_count(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *hash(uint64_t value)
{
    return json_sprintf("%016" PRIx64, value);
}

static json_t *spread_json(timing_spread spread)
{
    return json_pack("{s:o, s:o, s:o}", "low", report_count(spread.low), "default", report_count(spread.usual), "high",
                     report_count(spread.high));
}

static json_t *core_spread_json(const core_spread *core)
{
    json_t *stalls = json_object();
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        report_put(&stalls, report_stall_names[cause], spread_json(core->stalls[cause]));
    json_t *object = json_object();
    report_put(&object, "cycles", spread_json(core->cycles));
    report_put(&object, "working", spread_json(core->working));
    report_put(&object, "working_per_picture",
               core->working_per_picture.high ? spread_json(core->working_per_picture) : json_null());
    report_put(&object, "waiting", spread_json(core->waiting));
    report_put(&object, "packets", spread_json(core->packets));
    report_put(&object, "instructions", spread_json(core->instructions));
    report_put(&object, "stalls", stalls);
    return object;
}

/* `spread` may be NULL. */
static json_t *core_json(int mpe, const aries_core_report *core, const core_spread *spread)
{
    json_t *stalls = json_object();
    for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
        report_put(&stalls, report_stall_names[cause], report_count(core->stalls[cause]));
    json_t *registers = json_array();
    for (size_t i = 0; i < sizeof core->r / sizeof core->r[0]; i++)
        report_append(&registers, report_count(core->r[i]));

    json_t *object = json_object();
    report_put(&object, "mpe", json_integer(mpe));
    report_put(&object, "cycles", report_count(core->cycles));
    report_put(&object, "working", report_count(core->working));
    report_put(&object, "waiting", report_count(core->waiting));
    report_put(&object, "packets", report_count(core->packets));
    report_put(&object, "instructions", report_count(core->instructions));
    report_put(&object, "stalls", stalls);
    if (spread)
        report_put(&object, "range", core_spread_json(spread));
    report_put(&object, "r", registers);
    return object;
}

static json_t *exit_code_json(const program_runner *runner)
{
    return runner->stop == RUN_EXIT ? json_integer(aries_exit_code(runner->machine)) : json_null();
}

static json_t *range_json(const program_runner *runner, const run_spread *spread)
{
    json_t *object = json_object();
    report_put(&object, "cycles", spread_json(spread->cycles));
    report_put(&object, "frames", spread_json(spread->frames));
    report_put(&object, "flips", spread_json(spread->flips));
    for (int end = 0; end < TIMING_ENDS; end++) {
        const program_runner *other = &runner->ends[end];
        report_put(&object, timing_end_names[end],
                   json_pack("{s:s, s:o, s:o}", "stop", runner_stop_names[other->stop], "exit_code",
                             exit_code_json(other), "frame_hash", hash(aries_frame_hash(other->machine))));
    }
    return object;
}

static json_t *timing_json(const aries_machine *machine)
{
    json_t *object = json_object();
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++)
        report_put(&object, parameter->name, report_count(aries_get_timing(machine, index)));
    return object;
}

json_t *report_json(const program_runner *runner)
{
    aries_machine *machine = runner->machine;
    aries_report report = *aries_get_report(machine);
    run_spread spread = runner->ends ? timing_range_spread(runner) : (run_spread){0};
    json_t *cores = json_array();
    for (int mpe = 0; mpe < ARIES_CORES; mpe++)
        report_append(&cores, core_json(mpe, &report.cores[mpe], runner->ends ? &spread.cores[mpe] : NULL));
    json_t *buses = json_object();
    for (int bus = 0; bus < ARIES_BUSES; bus++)
        report_put(&buses, report_bus_names[bus],
                   json_pack("{s:o, s:o}", "busy", report_count(report.buses[bus].busy), "bytes",
                             report_count(report.buses[bus].bytes)));

    json_t *object = json_object();
    report_put(&object, "schema", json_integer(SCHEMA));
    report_put(&object, "chip", json_string(machine_chip_names[report.chip == ARIES_CHIP_3]));
    report_put(&object, "mhz", json_integer(report.mhz));
    report_put(&object, "pal", json_boolean(report.pal));
    report_put(&object, "stop", json_string(runner_stop_names[runner->stop]));
    report_put(&object, "exit_code", exit_code_json(runner));
    report_put(&object, "cycles", report_count(report.cycles));
    report_put(&object, "frames", report_count(report.frames));
    report_put(&object, "flips", report_count(report.flips));
    report_put(&object, "frame_hash", hash(aries_frame_hash(machine)));
    report_put(&object, "audio_hash", hash(aries_audio_hash(machine)));
    report_put(&object, "state_hash", hash(aries_state_hash(machine)));
    report_put(&object, "cores", cores);
    report_put(&object, "buses", buses);
    report_put(&object, "timing", timing_json(machine));
    if (runner->ends)
        report_put(&object, "range", range_json(runner, &spread));
    report_put(&object, "host",
               json_pack("{s:f, s:f, s:I}", "seconds", runner->host_seconds, "realtime", runner_speed(runner), "events",
                         (json_int_t)inspect_events(machine)));
    return object;
}

bool report_write(json_t *report, const char *path, aries_error *error)
{
    if (!report)
        return fail_with(error, "%s: out of memory", path);
    output_stream output;
    bool is_open = output_stream_open(&output, path, error);
    if (is_open) {
        json_dumpf(report, output.file, JSON_INDENT(2) | JSON_REAL_PRECISION(HOST_DIGITS));
        fputc('\n', output.file);
    }
    json_decref(report);
    return is_open && output_stream_close(&output, error);
}

bool report_write_json(const program_runner *runner, const char *path, aries_error *error)
{
    return report_write(report_json(runner), path, error);
}

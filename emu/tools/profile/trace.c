#include "emu/tools/profile/trace.h"

#include <inttypes.h>

/* Shorter calls are left out: a program that polls through one would make gigabytes of them. */
enum { SHORTEST_CALL_TICKS = 32 * TICKS_A_CYCLE };

static const char *const track_names[] = {"MPE 0", "MPE 1", "MPE 2", "MPE 3", "Main Bus", "Other Bus", "Comm Bus"};

/* Whole nanoseconds, so that an event that ends as another begins still does when they are printed. */
static uint64_t nanoseconds(uint64_t ticks)
{
    return ticks * 250 / 27;
}

bool trace_open(chrome_trace *trace, const char *path, const aries_machine *machine, aries_error *error)
{
    *trace = (chrome_trace){.chip = inspect_chip(machine)};
    if (!output_stream_open(&trace->output, path, error))
        return false;
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
          "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"NUON\"}}",
          trace->output.file);
    for (size_t track = 0; track < sizeof track_names / sizeof *track_names; track++)
        fprintf(trace->output.file,
                ",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\"}}",
                track + 1, track_names[track]);
    return true;
}

/* `name` is printable ASCII. */
static void add_event(chrome_trace *trace, unsigned track, const char *name, uint64_t from_tick, uint64_t to_tick)
{
    FILE *file = trace->output.file;
    uint64_t start = nanoseconds(from_tick);
    fprintf(file, ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,\"name\":\"", track + 1,
            (double)start / 1000, (double)(nanoseconds(to_tick) - start) / 1000);
    for (; *name; name++) {
        if (*name == '"' || *name == '\\')
            fputc('\\', file);
        fputc(*name, file);
    }
    fputs("\"}", file);
}

void trace_add_call(chrome_trace *trace, const profiled_function *function, uint64_t began_tick)
{
    if (trace->chip->now - began_tick >= SHORTEST_CALL_TICKS)
        add_event(trace, function->key.mpe, profile_function_name(function).text, began_tick, trace->chip->now);
}

static void end_hold(chrome_trace *trace, aries_bus bus)
{
    const bus_hold *hold = &trace->holds[bus];
    if (hold->to > hold->from)
        add_event(trace, ARIES_CORES + bus, profile_master_name(bus, hold->master), hold->from * TICKS_A_CYCLE,
                  hold->to * TICKS_A_CYCLE);
}

void trace_add_bus(chrome_trace *trace, const observed_bus *step)
{
    bus_hold *hold = &trace->holds[step->bus];
    uint64_t now = chip_cycle(trace->chip);
    if (hold->master != step->master || hold->to < now) {
        end_hold(trace, step->bus);
        now = now > hold->to ? now : hold->to;
        *hold = (bus_hold){step->master, now, now};
    }
    hold->to += step->cycles;
}

void trace_add_frame(chrome_trace *trace)
{
    fprintf(trace->output.file,
            ",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":1,\"tid\":1,\"ts\":%.3f,\"name\":\"frame %" PRIu64 "\"}",
            (double)nanoseconds(trace->chip->now) / 1000, trace->chip->frames);
}

bool trace_close(chrome_trace *trace, aries_error *error)
{
    for (aries_bus bus = 0; bus < ARIES_BUSES; bus++)
        end_hold(trace, bus);
    fputs("\n]}\n", trace->output.file);
    return output_stream_close(&trace->output, error);
}

/* Blocks for cores, stalls, buses and the timing range. Columns are as wide as their figures need, and no wider. */
#include "emu/session/summary.h"

#include "emu/io/message.h"
#include "emu/io/number.h"
#include "emu/session/report.h"
#include "emu/session/timing_range.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    RANGE_ROWS_A_CORE = 4,
    MOST_ROWS = 3 + RANGE_ROWS_A_CORE * ARIES_CORES,
    MOST_COLUMNS = 8,
    CELL_BYTES = 32,
    LABEL_WIDTH = 6,
    GAP = 2,
    LEAST_FIGURE_WIDTH = 6,
    BAR_WIDTH = 10,
};

typedef struct {
    int rows, columns[MOST_ROWS];
    char cells[MOST_ROWS][MOST_COLUMNS][CELL_BYTES];
} table_block;

__attribute__((format(printf, 2, 3))) static void add_cell(table_block *block, const char *format, ...)
{
    int row = block->rows - 1;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(block->cells[row][block->columns[row]++], CELL_BYTES, format, arguments);
    va_end(arguments);
}

static void add_row(table_block *block, const char *label)
{
    block->rows++;
    add_cell(block, "%s", label);
}

static void add_core_row(table_block *block, int mpe)
{
    block->rows++;
    add_cell(block, "MPE %d", mpe);
}

static void add_titles(table_block *block, const char *label, const char *const *titles, size_t count)
{
    add_row(block, label);
    for (size_t i = 0; i < count; i++)
        add_cell(block, "%s", titles[i]);
}

static void add_count(table_block *block, uint64_t count)
{
    add_cell(block, "%s", number_grouped(count).text);
}

static double share(uint64_t part, double whole)
{
    return whole > 0 ? (double)part / whole : NAN;
}

static void add_percent(table_block *block, double fraction)
{
    if (isnan(fraction))
        add_cell(block, "-");
    else
        add_cell(block, "%.1f%%", 100 * fraction);
}

/* '#' up to the mean, and '+' from there to the peak. */
static void add_bar(table_block *block, double mean, double peak)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        double middle = (i + 0.5) / BAR_WIDTH;
        bar[i] = (char)(mean >= middle ? '#' : peak >= middle ? '+' : '.');
    }
    add_cell(block, "%s", bar);
}

static void print_block(const table_block *block, FILE *stream)
{
    int widths[MOST_COLUMNS];
    for (int column = 0; column < MOST_COLUMNS; column++) {
        widths[column] = LEAST_FIGURE_WIDTH;
        for (int row = 0; row < block->rows; row++) {
            int width = (int)strlen(block->cells[row][column]);
            if (width > widths[column])
                widths[column] = width;
        }
    }
    fputc('\n', stream);
    for (int row = 0; row < block->rows; row++) {
        fprintf(stream, "%-*s", LABEL_WIDTH, block->cells[row][0]);
        for (int column = 1; column < block->columns[row]; column++)
            fprintf(stream, "%*s", GAP + widths[column], block->cells[row][column]);
        fputc('\n', stream);
    }
}

static void print_cores(const aries_report *report, double frame_cycles, FILE *stream)
{
    static const char *const titles[] = {"working", "waiting", "packets", "load/frame", "peak"};
    table_block block = {0};
    add_titles(&block, "Cycles", titles, sizeof titles / sizeof titles[0]);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const aries_core_report *core = &report->cores[mpe];
        add_core_row(&block, mpe);
        if (core->cycles == 0) {
            add_cell(&block, "halted");
            continue;
        }
        double mean = share(core->working, (double)report->cycles);
        double peak = share(core->peak_frame_working, frame_cycles);
        add_count(&block, core->working);
        add_count(&block, core->waiting);
        add_count(&block, core->packets);
        add_percent(&block, mean);
        add_percent(&block, peak);
        add_bar(&block, mean, peak);
    }
    print_block(&block, stream);
}

static void print_stalls(const aries_report *report, FILE *stream)
{
    table_block block = {0};
    add_titles(&block, "Stalls", report_stall_names, ARIES_STALL_CAUSES);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        if (report->cores[mpe].cycles == 0)
            continue;
        add_core_row(&block, mpe);
        for (int cause = 0; cause < ARIES_STALL_CAUSES; cause++)
            add_count(&block, report->cores[mpe].stalls[cause]);
    }
    if (block.rows > 1)
        print_block(&block, stream);
}

static void print_buses(const aries_report *report, FILE *stream)
{
    static const char *const titles[] = {"busy", "bytes", "load"};
    static const char *const names[ARIES_BUSES] = {
        [ARIES_BUS_MAIN] = "Main",
        [ARIES_BUS_OTHER] = "Other",
        [ARIES_BUS_COMM] = "Comm",
    };
    table_block block = {0};
    add_titles(&block, "Buses", titles, sizeof titles / sizeof titles[0]);
    for (int bus = 0; bus < ARIES_BUSES; bus++) {
        double load = share(report->buses[bus].busy, (double)report->cycles);
        add_row(&block, names[bus]);
        add_count(&block, report->buses[bus].busy);
        add_count(&block, report->buses[bus].bytes);
        add_percent(&block, load);
        add_bar(&block, load, load);
    }
    print_block(&block, stream);
}

static void add_spread(table_block *block, const char *figure, timing_spread spread)
{
    add_cell(block, "%s", figure);
    add_count(block, spread.low);
    add_count(block, spread.usual);
    add_count(block, spread.high);
    if (spread.low == spread.high) {
        add_cell(block, "none");
    } else if (spread.usual) {
        add_cell(block, "-%.1f%% +%.1f%%", 100 * share(spread.usual - spread.low, (double)spread.usual),
                 100 * share(spread.high - spread.usual, (double)spread.usual));
    }
}

static void print_range(const program_runner *runner, FILE *stream)
{
    static const char *const titles[] = {"", "low", "default", "high", "spread"};
    run_spread spread = timing_range_spread(runner);
    table_block block = {0};
    add_titles(&block, "Range", titles, sizeof titles / sizeof titles[0]);
    add_row(&block, "Run");
    add_spread(&block, "cycles", spread.cycles);
    add_row(&block, "");
    add_spread(&block, "flips", spread.flips);
    for (int mpe = 0; mpe < ARIES_CORES; mpe++) {
        const core_spread *core = &spread.cores[mpe];
        if (core->cycles.high == 0)
            continue;
        add_core_row(&block, mpe);
        add_spread(&block, "working", core->working);
        if (spread.flips.low) {
            add_row(&block, "");
            add_spread(&block, "per picture", core->working_per_picture);
        }
        add_row(&block, "");
        add_spread(&block, "waiting", core->waiting);
        add_row(&block, "");
        add_spread(&block, "packets", core->packets);
    }
    print_block(&block, stream);
}

static void print_counted(uint64_t count, const char *noun, FILE *stream)
{
    fprintf(stream, "%s %s%s, ", number_grouped(count).text, noun, count == 1 ? "" : "s");
}

static void print_heading(const program_runner *runner, const aries_report *report, FILE *stream)
{
    static const char *const endings[] = {
        [RUN_HALT] = "every core halted",
        [RUN_EXIT] = "exited with code",
        [RUN_FAULT] = "faulted",
        [RUN_FRAMES] = "reached the frame limit",
        [RUN_QUIT] = "quit",
        [RUN_CYCLES] = "reached the cycle limit",
    };
    message_put_escaped(runner->name, stream);
    fprintf(stream, ": %s", endings[runner->stop]);
    if (runner->stop == RUN_EXIT)
        fprintf(stream, " %d", aries_exit_code(runner->machine));
    fputc('\n', stream);
    print_counted(report->frames, "frame", stream);
    print_counted(report->flips, "flip", stream);
    print_counted(report->cycles, "cycle", stream);
    fprintf(stream, "%.3f s at %.2fx real time\n", runner_guest_seconds(runner), runner_speed(runner));
}

void summary_print(const program_runner *runner, FILE *stream)
{
    aries_report report = *aries_get_report(runner->machine);
    double frame_cycles = report.frames ? (double)runner->whole_frame_cycles / (double)report.frames : 0;
    print_heading(runner, &report, stream);
    print_cores(&report, frame_cycles, stream);
    print_stalls(&report, stream);
    print_buses(&report, stream);
    if (runner->ends)
        print_range(runner, stream);
}

#include "emu/app/prompt/source_commands.h"

#include "emu/io/message.h"
#include "emu/tools/common/c_format.h"
#include "emu/tools/debug/locations.h"
#include "isa/base/text.h"

#include <ctype.h>

enum { LINES_LISTED = 10, VARIABLE_TEXT_BYTES = 2000 };

static void print_line(debugger *session, uint32_t file, uint32_t line)
{
    const char *text = source_texts_line(&session->sources, file, line);
    fprintf(session->runner.text, "%u\t", line);
    text_put_escaped(text, strlen(text), "\t", session->runner.text);
    fputc('\n', session->runner.text);
}

static bool has_line(debugger *session, uint32_t file, uint32_t line)
{
    const char *name = session->sources.image->files[file];
    uint32_t count = source_texts_file(&session->sources, file)->line_count;
    if (!count)
        return FAIL("%.400s was not found; name its folder with --source-dir", name);
    return line <= count || FAIL("%.400s has only %u lines", name, count);
}

void source_commands_show_line(debugger *session, const stack_frame *frame)
{
    const image_line *line = frame->source.line;
    if (line && has_line(session, line->file, line->line)) {
        print_line(session, line->file, line->line);
    } else if (line) {
        fprintf(session->runner.text, "%u\t(", line->line);
        message_put_escaped(session->error.message, session->runner.text);
        fputs(")\n", session->runner.text);
    }
}

static bool take_listed_place(debugger *session, const char **rest, source_line *where)
{
    if (starts_with_line(*rest))
        return take_source_line(session, rest, where);
    code_place place;
    if (!take_place(session, rest, &place))
        return false;
    place = place.section ? place : code_map_code_place(debugger_map(session), session->mpe, place.address);
    const image_line *line = code_map_source(debugger_map(session), place).line;
    *where = (source_line){.file = line ? line->file : 0, .line = line ? line->line : 0};
    return line || FAIL("$%08x has no source line", place.address);
}

bool source_commands_list(debugger *session, const char *rest, int variant)
{
    (void)variant;
    source_line where = {.file = session->listed_file, .line = session->listed_line};
    bool goes_on = !*rest && session->listed_line;
    if (!goes_on && !(*rest ? take_listed_place(session, &rest, &where) : find_present_line(session, &where)))
        return false;
    bool is_range = *rest == ',';
    uint32_t first =
        goes_on || is_range ? where.line : where.line - (uint32_t)dma_earlier(where.line - 1, LINES_LISTED / 2);
    uint32_t last = first + LINES_LISTED - 1;
    rest = skip_spaces(rest + is_range);
    if ((is_range && *rest && !take_number(session, &rest, first, INT32_MAX, &last)) || !take_end(session, rest) ||
        !has_line(session, where.file, first))
        return false;
    last = (uint32_t)dma_earlier(last, source_texts_file(&session->sources, where.file)->line_count);
    for (uint32_t line = first; line <= last; line++)
        print_line(session, where.file, line);
    session->listed_file = where.file;
    session->listed_line = last + 1;
    return true;
}

bool source_commands_frame(debugger *session, const char *rest, int variant)
{
    const call_stack *stack = debugger_stack(session, session->mpe);
    uint32_t number = variant == FRAME_CHOOSE ? (uint32_t)session->level : 1;
    if (*rest && !(take_number(session, &rest, 0, INT32_MAX, &number) && take_end(session, rest)))
        return false;
    if (!stack->count)
        return FAIL("there is no stack, since MPE %u has not run", session->mpe);
    if (variant == FRAME_CHOOSE && number >= stack->count)
        return FAIL("there is no frame %u; the outermost is %zu", number, stack->count - 1);
    size_t room = variant == FRAME_UP ? stack->count - 1 - session->level : session->level;
    if (variant != FRAME_CHOOSE && number && !room)
        return FAIL("this is the %s frame", variant == FRAME_UP ? "outermost" : "innermost");
    size_t distance = dma_earlier(number, room);
    session->level = variant == FRAME_CHOOSE ? number
                     : variant == FRAME_UP   ? session->level + distance
                                             : session->level - distance;
    session->listed_line = 0;
    backtrace_print_frame(stack, session->level, session->runner.text);
    source_commands_show_line(session, debugger_frame(session));
    return true;
}

static size_t print_variables(debugger *session, const stack_frame *frame, bool wants_arguments, const char *margin)
{
    const c_function *function = frame->source.function;
    size_t count = 0;
    for (size_t i = 0; function && i < function->variable_count; i++) {
        const c_variable *variable = &function->variables[i];
        if (variable->is_argument != wants_arguments || !(wants_arguments || c_variable_is_visible(frame, variable)))
            continue;
        char text[VARIABLE_TEXT_BYTES];
        c_value value = c_value_of_variable(frame, variable);
        c_format(frame, &value, FORMAT_NATURAL, text, sizeof text);
        fprintf(session->runner.text, "%s%s = %s\n", margin, variable->name, text);
        count++;
    }
    return count;
}

static void show_variables(debugger *session, bool wants_arguments)
{
    const stack_frame *frame = debugger_frame(session);
    if (!frame->source.function)
        fputs("This frame is not in C that was compiled with -g.\n", session->runner.text);
    else if (!print_variables(session, frame, wants_arguments, ""))
        fputs(wants_arguments ? "No arguments.\n" : "No locals.\n", session->runner.text);
}

void source_commands_locals(debugger *session)
{
    show_variables(session, false);
}

void source_commands_arguments(debugger *session)
{
    show_variables(session, true);
}

bool source_commands_backtrace(debugger *session, const char *rest, int variant)
{
    (void)variant;
    const call_stack *stack = debugger_stack(session, session->mpe);
    bool is_full = take_word(&rest, "full");
    uint32_t most = FLOW_MOST_FRAMES;
    if (isdigit((unsigned char)*rest) && !take_number(session, &rest, 1, INT32_MAX, &most))
        return false;
    if (!stack->count)
        fputs("No stack: this core has not run.\n", session->runner.text);
    for (size_t level = 0; level < stack->count && level < most; level++) {
        backtrace_print_frame(stack, level, session->runner.text);
        if (is_full)
            print_variables(session, &stack->frames[level], false, "        ");
    }
    return true;
}

void source_commands_sources(debugger *session)
{
    const program_image *image = session->sources.image;
    if (!image->file_count)
        fputs("The program names no source files.\n", session->runner.text);
    for (uint32_t file = 0; file < image->file_count; file++) {
        message_put_escaped(image->files[file], session->runner.text);
        fputs(": ", session->runner.text);
        message_put_escaped(source_path(image, file) ? source_path(image, file) : "not found", session->runner.text);
        fputc('\n', session->runner.text);
    }
}

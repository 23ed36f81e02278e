/* These lines are often typed off a television, so the reader is lenient wherever the meaning is plain. */
#include "emu/session/timing_file.h"

#include "emu/io/ini.h"
#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/io/text_lines.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

/* What may stand around a name or a value. The last three are a spreadsheet's. */
#define SEPARATORS TEXT_SPACES "=:,;\""

enum { COMMENT_COLUMNS = 80 };

const char *const timing_end_names[] = {[TIMING_FAST] = "fast", [TIMING_SLOW] = "slow", [TIMING_DEFAULT] = "default"};

typedef struct {
    text_place place;
    timing_file *file;
} timing_parser;

static const aries_timing_parameter *find_parameter(char *name, size_t *index)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : tolower((unsigned char)*letter));
    const aries_timing_parameter *parameter;
    for (*index = 0; (parameter = aries_timing_parameter_at(*index)); ++*index)
        if (strcmp(parameter->name, name) == 0)
            break;
    assert(*index < TIMING_MOST_PARAMETERS);
    return parameter;
}

/* A semicolon starts a comment, as in assembly, unless it is all that parts a name from its value. */
static void cut_comment(char *text)
{
    char *slashes = strstr(text, "//");
    if (slashes)
        *slashes = '\0';
    char *name = text + strspn(text, TEXT_SPACES "\"");
    char *after_name = name + strcspn(name, SEPARATORS);
    char *value = after_name == name ? name : after_name + strspn(after_name, SEPARATORS);
    value[strcspn(value, ";")] = '\0';
}

static bool refuse_name(const timing_parser *parser, const char *name)
{
    nearest_name nearest = {.word = name};
    for (size_t index = 0; aries_timing_parameter_at(index); index++)
        nearest_name_offer(&nearest, aries_timing_parameter_at(index)->name);
    return text_lines_fail(&parser->place,
                           "unknown parameter " TEXT_WORD "; did you mean '%s'? 'aries timing' lists them", name,
                           nearest.name);
}

static bool parse_line(void *context, char *text)
{
    timing_parser *parser = context;
    cut_comment(text_lines_without_comment(text));
    ini_line line = ini_split_setting(text, SEPARATORS, SEPARATORS);
    if (line.kind == INI_BLANK)
        return true;
    size_t index = 0;
    const aries_timing_parameter *parameter = find_parameter(line.name, &index);
    if (!parameter)
        return refuse_name(parser, line.name);
    uint64_t number = 0;
    if (!number_parse(line.value, parameter->high, &number) || number < parameter->low)
        return text_lines_fail(&parser->place, "%s takes a whole number from %u to %u, not " TEXT_WORD, line.name,
                               parameter->low, parameter->high, line.value);
    timing_file *file = parser->file;
    if (file->lines[index] && file->values[index] != number)
        return text_lines_fail(&parser->place, "%s is %u on line %zu already; keep one of the two", line.name,
                               file->values[index], file->lines[index]);
    file->lines[index] = parser->place.line;
    file->values[index] = (uint32_t)number;
    return true;
}

bool timing_file_parse(const char *name, const uint8_t *bytes, size_t size, timing_file *file, aries_error *error)
{
    *file = (timing_file){0};
    timing_parser parser = {.place = {.name = name, .error = error}, .file = file};
    return text_lines_parse(&parser.place, bytes, size, parse_line, &parser);
}

bool timing_file_read(const char *path, timing_file *file, aries_error *error)
{
    *file = (timing_file){0};
    timing_parser parser = {.file = file};
    return !path || text_lines_read(path, &parser.place, parse_line, &parser, error);
}

uint32_t timing_file_value(const timing_file *file, size_t index, timing_end end)
{
    const aries_timing_parameter *parameter = aries_timing_parameter_at(index);
    if (file->lines[index])
        return file->values[index];
    return end == TIMING_FAST ? parameter->fast : end == TIMING_SLOW ? parameter->slow : parameter->usual;
}

static void print_comment(const char *text, FILE *stream)
{
    int column = fprintf(stream, "#");
    for (const char *word = text; *word; word += strspn(word, " ")) {
        int length = (int)strcspn(word, " ");
        if (column + 1 + length > COMMENT_COLUMNS)
            column = fprintf(stream, "\n#") - 1;
        column += fprintf(stream, " %.*s", length, word);
        word += length;
    }
    fputc('\n', stream);
}

void timing_file_print(const timing_file *file, timing_end end, FILE *stream)
{
    print_comment("For 'aries run --timing FILE'. No document gives these values. Times are cycles of 54 MHz. "
                  "--timing-range varies only the parameters that the file leaves out.",
                  stream);
    const aries_timing_parameter *parameter;
    for (size_t index = 0; (parameter = aries_timing_parameter_at(index)); index++) {
        fputc('\n', stream);
        print_comment(parameter->reason, stream);
        fprintf(stream, "# From %u to %u; default %u.\n%s = %u\n", parameter->low, parameter->high, parameter->usual,
                parameter->name, timing_file_value(file, index, end));
    }
}

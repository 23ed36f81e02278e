#include "emu/app/prompt/arguments.h"

#include "emu/io/text_lines.h"
#include "emu/tools/common/c_words.h"
#include "emu/tools/common/expression.h"
#include "emu/tools/debug/locations.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

const char *skip_spaces(const char *text)
{
    return text + strspn(text, TEXT_SPACES);
}

bool take_word(const char **rest, const char *word)
{
    if (strncasecmp(*rest, word, strlen(word)) != 0)
        return false;
    const char *end = *rest + strlen(word);
    end += tolower((unsigned char)*end) == 's';
    if (isalnum((unsigned char)*end) || *end == '_')
        return false;
    *rest = skip_spaces(end);
    return true;
}

bool take_place(debugger *session, const char **rest, code_place *place)
{
    return expression_read_place(debugger_frame(session), EXPRESSION_ADDRESS, rest, place, &session->error);
}

bool take_number(debugger *session, const char **rest, uint32_t least, uint32_t most, uint32_t *value)
{
    code_place place = {0};
    if (!expression_read_place(debugger_frame(session), EXPRESSION_VALUE, rest, &place, &session->error))
        return false;
    *value = place.address;
    return (*value >= least && *value <= most) || FAIL("%d is not from %u to %u", (int32_t)*value, least, most);
}

bool take_path(debugger *session, const char **rest, char path[PATH_MAX])
{
    bool is_quoted = **rest == '"';
    size_t length = strcspn(*rest + is_quoted, is_quoted ? "\"" : TEXT_SPACES);
    if (!length || length >= PATH_MAX)
        return FAIL("a file's name is %s", length ? "too long" : "missing");
    snprintf(path, PATH_MAX, "%.*s", (int)length, *rest + is_quoted);
    *rest += is_quoted + length;
    *rest = skip_spaces(*rest + (is_quoted && **rest));
    return true;
}

bool take_end(debugger *session, const char *rest)
{
    return !*rest || FAIL("'%.40s' is left over", rest);
}

/* A name with spaces is quoted. */
static size_t length_of_file_name(const char *text)
{
    const char *end = *text == '"' ? strchr(text + 1, '"') : NULL;
    size_t length = end ? (size_t)(end + 1 - text) : strcspn(text, TEXT_SPACES ":?");
    return text[length] == ':' ? length : 0;
}

bool starts_with_line(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return length_of_file_name(text) || (digits && digits <= 7 && strchr(TEXT_SPACES ",", text[digits]));
}

bool find_present_line(debugger *session, source_line *where)
{
    const image_line *line = debugger_frame(session)->source.line;
    const c_info *info = &session->sources.image->c;
    const c_function *first = c_info_function_named(info, "main", C_ANY_FILE);
    bool can_be_shown =
        line && (debugger_frame(session)->source.function || source_path(session->sources.image, line->file));
    if (first && !can_be_shown)
        *where = (source_line){first->file, first->line};
    else if (line)
        *where = (source_line){line->file, line->line};
    return first || line || FAIL("there is no source line here; name a file, as in FILE:LINE");
}

static bool take_function_line(debugger *session, const char **rest, source_line *where)
{
    c_word name = c_words_take_identifier(rest);
    debug_trap found = {0};
    if (!location_aim_at_function(debugger_map(session), name.text, where->file, &found))
        return FAIL("a line number or one of the file's functions has to follow the colon, not '%.60s'", name.text);
    where->line = code_map_source(debugger_map(session), found.places[0]).function->line;
    return true;
}

bool take_source_line(debugger *session, const char **rest, source_line *where)
{
    size_t length = length_of_file_name(*rest);
    size_t quotes = length > 1 && **rest == '"';
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%.*s", (int)(length - 2 * quotes), *rest + quotes);
    *where = (source_line){session->listed_file, 0};
    if (length ? !location_find_file(debugger_map(session), name, &where->file, &session->error)
               : !session->listed_line && !find_present_line(session, where))
        return false;
    *rest = skip_spaces(*rest + length + (length > 0));
    if (isdigit((unsigned char)**rest)) {
        char *end = NULL;
        where->line = (uint32_t)dma_earlier(strtoull(*rest, &end, 10), INT32_MAX);
        *rest = end;
    } else if (!take_function_line(session, rest, where)) {
        return false;
    }
    *rest = skip_spaces(*rest);
    return where->line || FAIL("lines count from 1");
}

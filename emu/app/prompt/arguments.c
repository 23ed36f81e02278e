#include "emu/app/prompt/arguments.h"

#include "emu/io/text_lines.h"
#include "emu/tools/common/expression.h"

#include <ctype.h>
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
    return expression_evaluate(debugger_map(session), session->mpe, rest, place, &session->error);
}

bool take_number(debugger *session, const char **rest, uint32_t least, uint32_t most, uint32_t *value)
{
    code_place place = {0};
    if (!take_place(session, rest, &place))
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

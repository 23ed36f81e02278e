#include "emu/io/ini.h"

#include "emu/io/text_lines.h"

#include <string.h>

bool ini_is_comment(const char *text)
{
    return strchr("#;", text[strspn(text, TEXT_SPACES)]);
}

ini_line ini_split_setting(char *text, const char *signs, const char *padding)
{
    text = text_lines_trim(text, padding);
    char *sign = strpbrk(text, signs);
    if (!sign || ini_is_comment(text))
        return (ini_line){ini_is_comment(text) ? INI_BLANK : INI_NO_SIGN, text, text + strlen(text)};
    *sign = '\0';
    return (ini_line){INI_SETTING, text_lines_trim(text, padding), text_lines_trim(sign + 1, padding)};
}

ini_line ini_split(char *text, const char *padding)
{
    text = text_lines_trim(text, padding);
    if (*text != '[')
        return ini_split_setting(text, "=:", padding);
    char *close = strchr(text, ']');
    while (close && !ini_is_comment(close + 1))
        close = strchr(close + 1, ']');
    if (!close)
        return (ini_line){INI_UNCLOSED_HEADING, text, text + strlen(text)};
    *close = '\0';
    return (ini_line){INI_HEADING, text_lines_trim(text + 1, padding), close};
}

#include "emu/program/c_text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 4 << 20, MOST_HEADING_LINES = 24 };

static char *read_text(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && status.st_size <= MOST_BYTES ? fopen(path, "r") : NULL;
    char *text = file ? calloc((size_t)status.st_size + 1, 1) : NULL;
    if (text)
        text[fread(text, 1, (size_t)status.st_size, file)] = '\0';
    if (file)
        fclose(file);
    return text;
}

static size_t length_of_word(const char *at)
{
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

/* Up to and with the first `end` that no backslash precedes. */
static size_t length_until(const char *at, char end)
{
    size_t length = 1;
    for (; at[length] && at[length] != end && at[length] != '\n'; length++)
        length += at[length] == '\\' && at[length + 1] ? 1U + (at[length + 1] == '\r' && at[length + 2]) : 0;
    return length + (at[length] == end && end != '\n');
}

/* Of a directive, only the name in an #include is kept. */
static size_t measure(const char *at, bool *is_token)
{
    *is_token = false;
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (at[0] == '#') {
        size_t word = 1 + strspn(at + 1, " \t");
        size_t after = strncmp(at + word, "include", 7) == 0 ? word + 7 + strspn(at + word + 7, " \t") : 0;
        return after && at[after] == '"' ? after : length_until(at, '\n');
    }
    if (at[0] == '/' && at[1] == '/')
        return length_until(at, '\n');
    *is_token = isgraph((unsigned char)*at);
    if (*at == '"' || *at == '\'')
        return length_until(at, *at);
    return length_of_word(at) ? length_of_word(at) : 1;
}

/* Returns the count, and fills in the tokens if there is an array for them. */
static size_t split(const char *text, c_token *tokens)
{
    size_t count = 0;
    c_token token = {.line = 1};
    for (token.text = text; *token.text; token.text += token.length) {
        bool is_token = false;
        token.length = (uint32_t)measure(token.text, &is_token);
        token.depth -= is_token && token.depth && strchr(")}", *token.text);
        if (is_token && tokens)
            tokens[count] = token;
        count += is_token;
        token.depth += is_token && strchr("({", *token.text);
        for (uint32_t i = 0; i < token.length; i++)
            token.line += token.text[i] == '\n';
    }
    return count;
}

bool c_text_add(c_text *text, const char *path)
{
    for (size_t i = 0; i < text->count; i++)
        if (strcmp(text->files[i].path, path) == 0)
            return false;
    c_text_file file = {.text = text->count < C_TEXT_MOST_FILES ? read_text(path) : NULL};
    if (!file.text)
        return false;
    file.path = strdup(path);
    file.tokens = calloc(split(file.text, NULL) + 1, sizeof *file.tokens);
    if (!file.path || !file.tokens) {
        free(file.text);
        free(file.path);
        free(file.tokens);
        return false;
    }
    file.token_count = split(file.text, file.tokens);
    text->files[text->count++] = file;
    return true;
}

void c_text_free(c_text *text)
{
    for (; text->count; text->count--) {
        free(text->files[text->count - 1].path);
        free(text->files[text->count - 1].text);
        free(text->files[text->count - 1].tokens);
    }
}

bool c_token_is(const c_token *token, const char *word)
{
    return token->length && strncmp(token->text, word, token->length) == 0 && !word[token->length];
}

const c_token *c_text_from_line(const c_text_file *file, uint32_t line)
{
    size_t low = 0;
    for (size_t high = file->token_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (file->tokens[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return file->tokens + low;
}

const c_token *c_text_find_function(const c_text_file *file, const c_function *function)
{
    const c_token *end = c_text_from_line(file, function->line + 1);
    bool has_brace = false;
    for (const c_token *token = end; token > file->tokens && token[-1].line + MOST_HEADING_LINES > function->line;) {
        token--;
        has_brace |= token->line == function->line && c_token_is(token, "{");
        if (has_brace && c_token_is(token, function->name) && c_token_is(token + 1, "("))
            return token;
    }
    return NULL;
}

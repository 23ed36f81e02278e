/*
 * Reads just enough C to tell a long long from a long, to find the tag of a pointer's struct, and to see whether a
 * function assigns to an argument.
 */
#include "emu/program/c_text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { MOST_TYPEDEF_DEPTH = 8, MOST_STEPS = 20000000, NAME_BYTES = 200 };

typedef struct {
    const c_text *text;
    c_info *info;
    uint32_t unit;
    size_t steps;
} completer;

/* The words that a declaration starts with. */
typedef struct {
    const c_token *first, *end;
} specifiers;

static bool is_word(const c_token *token)
{
    return isalpha((unsigned char)*token->text) || *token->text == '_';
}

/* Empty unless `name` is being declared. In "long a, *b", the words of b are those at the start of the statement. */
static specifiers specifiers_of(const c_text_file *file, const c_token *name)
{
    const c_token *first = name;
    while (first > file->tokens && c_token_is(first - 1, "*"))
        first--;
    const c_token *end = first;
    if (first > file->tokens && c_token_is(first - 1, ",")) {
        while (first > file->tokens && first[-1].depth >= name->depth &&
               !(first[-1].depth == name->depth && c_token_is(first - 1, ";")) &&
               !(first[-1].depth == name->depth && c_token_is(first - 1, "}") && is_word(first)))
            first--;
        for (end = first; end < name && is_word(end);)
            end++;
        end -= end > first && !c_token_is(end, "*");
    }
    while (first > file->tokens && is_word(first - 1))
        first--;
    bool is_statement = first < end && (c_token_is(first, "return") || c_token_is(first, "else") ||
                                        c_token_is(end - 1, "struct") || c_token_is(end - 1, "union"));
    return (specifiers){first, is_statement ? first : end};
}

static specifiers find_between(completer *work, const c_text_file *file, const c_token *from, const c_token *end,
                               const char *name, uint32_t most_depth)
{
    for (const c_token *token = from; token < end && work->steps < MOST_STEPS; token++, work->steps++) {
        specifiers found =
            token->depth <= most_depth && c_token_is(token, name) ? specifiers_of(file, token) : (specifiers){0};
        if (found.first != found.end)
            return found;
    }
    return (specifiers){0};
}

static specifiers find_at_top(completer *work, const char *name)
{
    specifiers found = {0};
    for (const c_text_file *file = work->text->files; !found.first && file < work->text->files + work->text->count;
         file++)
        found = find_between(work, file, file->tokens, file->tokens + file->token_count, name, 0);
    return found;
}

/* `basic` is a long or a struct without a tag. Returns what the words say that it is, or NULL. */
static const c_type *type_in(completer *work, specifiers words, const c_type *basic, unsigned depth)
{
    char name[NAME_BYTES];
    unsigned longs = 0;
    for (const c_token *word = words.first; word < words.end; word++) {
        longs += c_token_is(word, "long");
        if ((c_token_is(word, "struct") || c_token_is(word, "union")) && c_type_has_fields(basic)) {
            snprintf(name, sizeof name, "%.*s %.*s", (int)word->length, word->text, (int)word[1].length, word[1].text);
            return c_info_type_named(work->info, name, work->unit);
        }
    }
    if (longs || words.first == words.end || depth == MOST_TYPEDEF_DEPTH)
        return longs == 2 ? c_type_widened(basic) : NULL;
    snprintf(name, sizeof name, "%.*s", (int)words.end[-1].length, words.end[-1].text);
    if (strcmp(name, "int64_t") == 0 || strcmp(name, "uint64_t") == 0)
        return c_type_widened(basic);
    return type_in(work, find_at_top(work, name), basic, depth + 1);
}

static const c_type *basic_of(const c_type *type)
{
    while (type->target)
        type = type->target;
    return type;
}

static bool is_in_doubt(const c_type *type)
{
    const c_type *basic = basic_of(type);
    return c_type_widened(basic) || (c_type_has_fields(basic) && !basic->members);
}

static const c_type *with_basic(c_info *info, const c_type *type, const c_type *basic)
{
    if (!type->target)
        return basic;
    c_type *copy = c_info_allocate(info, sizeof *copy);
    const c_type *target = copy ? with_basic(info, type->target, basic) : NULL;
    if (!target)
        return NULL;
    *copy = *type;
    copy->target = target;
    return copy;
}

/* An array's size has settled what its elements are. */
static void complete(completer *work, specifiers words, const c_type **type)
{
    const c_type *element = *type;
    while (element->kind == C_ARRAY)
        element = element->target;
    const c_type *basic = element == *type || element->target ? type_in(work, words, basic_of(*type), 0) : NULL;
    const c_type *whole = basic ? with_basic(work->info, *type, basic) : NULL;
    *type = whole ? whole : *type;
}

static bool starts_with(const c_token *token, const char *characters)
{
    return token->text && strncmp(token->text, characters, strlen(characters)) == 0;
}

/* A macro, which is taken to be a name in capitals, may do anything to what it is given. */
static bool is_given_to_macro(const c_token *name, const c_token *first)
{
    uint32_t depth = name->depth;
    for (const c_token *token = name; token > first && !c_token_is(token, ";") && !c_token_is(token, "{"); token--) {
        if (token->depth >= depth)
            continue;
        depth = token->depth;
        if (is_word(token - 1) && strcspn(token[-1].text, "abcdefghijklmnopqrstuvwxyz") >= token[-1].length)
            return true;
    }
    return false;
}

static bool may_change(const c_token *name, const c_token *first)
{
    const c_token *after = name + 1;
    if (c_token_is(name - 1, ".") || starts_with(name - 2, "->") || starts_with(after, "->") || starts_with(after, "["))
        return false;
    while (c_token_is(after, ")"))
        after++;
    size_t signs = after->text ? strspn(after->text, "+-*/%&|^<>") : 0;
    bool assigns = after->text && after->text[signs] == '=' && after->text[signs + 1] != '=' &&
                   !starts_with(after, "<=") && !starts_with(after, ">=");
    return (assigns && !c_token_is(name - 1, "*")) || starts_with(after, "++") || starts_with(after, "--") ||
           starts_with(name - 2, "++") || starts_with(name - 2, "--") || is_given_to_macro(name, first);
}

static void find_fate(completer *work, const c_token *first, const c_token *end, c_variable *argument)
{
    const c_token *token = first + 2;
    while (token < end && work->steps++ < MOST_STEPS &&
           !(c_token_is(token, argument->name) && may_change(token, first)))
        token++;
    argument->fate = token == end ? C_NEVER_CHANGES : C_CHANGES;
}

static void complete_function(completer *work, c_function *function)
{
    for (const c_text_file *file = work->text->files; file < work->text->files + work->text->count; file++) {
        const c_token *name = c_text_find_function(file, function);
        if (!name)
            continue;
        if (is_in_doubt(function->type))
            complete(work, specifiers_of(file, name), &function->type);
        const c_token *end = c_text_from_line(file, function->last_line + 1);
        for (c_variable *local = function->variables; local < function->variables + function->variable_count; local++) {
            if (is_in_doubt(local->type))
                complete(work, find_between(work, file, name, end, local->name, UINT32_MAX), &local->type);
            if (local->is_argument && local->storage == C_IN_REGISTER)
                find_fate(work, name, end, local);
        }
        return;
    }
}

/* The braces of "struct tag { ... }", or of "struct { ... } name". */
static bool find_body(completer *work, const c_text_file *file, const c_type *type, specifiers *body)
{
    const char *space = strchr(type->name, ' ');
    for (size_t i = 1; i < file->token_count && work->steps < MOST_STEPS; i++, work->steps++) {
        const c_token *token = &file->tokens[i];
        if (!c_token_is(token, space ? space + 1 : type->name) ||
            !(space ? c_token_is(token + 1, "{") : c_token_is(token - 1, "}")))
            continue;
        *body = space ? (specifiers){token + 2, token + 2} : (specifiers){token - 1, token - 1};
        while (body->first > file->tokens && body->first[-1].depth > token->depth)
            body->first--;
        while (body->end->depth > token->depth)
            body->end++;
        return true;
    }
    return false;
}

static void complete_members(completer *work, const c_type *type)
{
    bool has_doubt = false;
    for (uint32_t i = 0; i < type->count; i++)
        has_doubt |= is_in_doubt(type->members[i].type);
    specifiers body = {0};
    const c_text_file *file = work->text->files;
    while (has_doubt && file < work->text->files + work->text->count && !find_body(work, file, type, &body))
        file++;
    for (c_member *member = type->members; body.first && member < type->members + type->count; member++)
        if (is_in_doubt(member->type))
            complete(work, find_between(work, file, body.first, body.end, member->name, body.first->depth),
                     &member->type);
}

void c_text_complete_types(const c_text *text, program_image *image, uint32_t unit)
{
    c_info *info = &image->c;
    completer work = {text, info, unit, 0};
    for (c_type_name *named = info->type_names; named < info->type_names + info->type_name_count; named++) {
        if (named->file == unit && c_type_has_fields(named->type) && named->type->members)
            complete_members(&work, named->type);
        else if (named->file == unit && is_in_doubt(named->type))
            complete(&work, find_at_top(&work, named->name), &named->type);
    }
    for (c_function *function = info->functions; function < info->functions + info->function_count; function++)
        if (function->unit == unit)
            complete_function(&work, function);
    for (c_variable *global = info->globals; global < info->globals + info->global_count; global++) {
        specifiers words = (global->file == unit || global->file == C_ANY_FILE) && is_in_doubt(global->type)
                               ? find_at_top(&work, global->name)
                               : (specifiers){0};
        if (words.first && (global->file == unit || !c_token_is(words.first, "static")))
            complete(&work, words, &global->type);
    }
}

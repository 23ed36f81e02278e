#include "emu/tools/check/suppressions.h"

#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/io/text_lines.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <strings.h>

typedef struct {
    text_place place;
    suppression_list *list;
} suppression_parser;

static bool parse_line(void *context, char *text)
{
    suppression_parser *parser = context;
    char *rest = NULL;
    const char *kind = strtok_r(text_lines_without_comment(text), TEXT_SPACES ":", &rest);
    const char *place = kind ? strtok_r(NULL, TEXT_SPACES "\"", &rest) : NULL;
    if (!kind)
        return true;
    if (place && strtok_r(NULL, TEXT_SPACES, &rest))
        return text_lines_fail(&parser->place, "a line has a kind of finding, and at most one place");
    nearest_name nearest = {.word = kind};
    finding_kind which = 0;
    for (; which < FINDING_KINDS && strcasecmp(finding_wordings[which].name, kind) != 0; which++)
        nearest_name_offer(&nearest, finding_wordings[which].name);
    if (which == FINDING_KINDS && strcmp(kind, "*") != 0)
        return text_lines_fail(&parser->place, "unknown kind of finding " TEXT_WORD "; did you mean '%s'?", kind,
                               nearest.name);
    suppression_list *list = parser->list;
    suppression *larger = realloc(list->all, (list->count + 1) * sizeof *larger);
    list->all = larger ? larger : list->all;
    char *copy = larger ? strdup(place ? place : "*") : NULL;
    if (copy)
        list->all[list->count++] = (suppression){which, copy};
    return copy || text_lines_fail(&parser->place, "out of memory");
}

bool suppressions_read(const char *path, suppression_list *list, aries_error *error)
{
    *list = (suppression_list){0};
    suppression_parser parser = {.list = list};
    return !path || text_lines_read(path, &parser.place, parse_line, &parser, error);
}

void suppressions_free(suppression_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->all[i].place);
    free(list->all);
}

/* By its address, by its name with the offset, or by its name without. */
static bool matches(const char *pattern, code_place place, uint32_t address)
{
    uint64_t number = 0;
    if (number_parse(pattern, UINT32_MAX, &number))
        return number == address;
    code_name name = code_place_name(place, address);
    if (fnmatch(pattern, name.text, 0) == 0)
        return true;
    name.text[strcspn(name.text, "+")] = '\0';
    return fnmatch(pattern, name.text, 0) == 0 || (name.text[0] == '_' && fnmatch(pattern, name.text + 1, 0) == 0);
}

bool suppressions_cover(const suppression_list *list, const finding *found)
{
    const code_site *sites[] = {found->key.party.site, found->key.party.call, found->key.party.caller};
    for (const suppression *rule = list->all; rule && rule < list->all + list->count; rule++) {
        if (rule->kind != FINDING_KINDS && rule->kind != found->key.kind)
            continue;
        for (size_t i = 0; i < 3; i++)
            if (sites[i] && matches(rule->place, sites[i]->place, sites[i]->key.pc))
                return true;
        if (found->address && matches(rule->place, found->data, found->address))
            return true;
    }
    return false;
}

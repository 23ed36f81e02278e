#include "emu/tools/golden/suite.h"

#include "emu/io/ini.h"
#include "emu/io/input_file.h"
#include "emu/io/message.h"
#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/io/text_lines.h"
#include "isa/base/any_case.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define BUDGET_KEY "max_cycles"

enum { MOST_NAME_BYTES = 200, MOST_SYMBOL_BYTES = 1024, MOST_LISTED = 100000, MOST_NEIGHBOUR_BYTES = 16 << 20 };

typedef enum { VALUE_PATH, VALUE_TEXT, VALUE_FLAG, VALUE_WORD, VALUE_NUMBER, VALUE_LIST } value_kind;

typedef struct {
    const char *name;
    value_kind kind;
    size_t offset; /* of its member in a case */
    const char *words;
    int64_t least, most;
} suite_key;

#define AT(member) offsetof(golden_case, member)

/* Words are in the order of their member's values. */
static const suite_key keys[] = {
    {"program", VALUE_PATH, AT(run.program), NULL, 0, 0},
    {"input", VALUE_PATH, AT(run.input), NULL, 0, 0},
    {"state", VALUE_PATH, AT(run.load_state), NULL, 0, 0},
    {"timing", VALUE_PATH, AT(run.machine.timing), NULL, 0, 0},
    {"root", VALUE_PATH, AT(run.machine.root), NULL, 0, 0},
    {"writable", VALUE_FLAG, AT(run.machine.is_writable), NULL, 0, 0},
    {"bare", VALUE_FLAG, AT(run.machine.is_bare), NULL, 0, 0},
    {"pal", VALUE_FLAG, AT(run.machine.is_pal), NULL, 0, 0},
    {"mpe", VALUE_WORD, AT(run.machine.mpe), "0 1 2 3", 0, 0},
    {"chip", VALUE_WORD, AT(run.machine.is_aries_3), "aries2 aries3", 0, 0},
    {"mhz", VALUE_WORD, AT(run.machine.is_108_mhz), "54 108", 0, 0},
    {"engine", VALUE_WORD, AT(run.machine.engine), "fast step interpret", 0, 0},
    {"limit", VALUE_NUMBER, AT(limit), NULL, 1, INT32_MAX},
    {"cycles", VALUE_NUMBER, AT(cycles), NULL, 1, INT64_MAX},
    {"timeout", VALUE_NUMBER, AT(timeout), NULL, 1, INT32_MAX},
    {"frames", VALUE_LIST, AT(frames), NULL, 1, INT32_MAX},
    {"flips", VALUE_LIST, AT(flips), NULL, 1, INT32_MAX},
    {"picture", VALUE_WORD, AT(picture), "display raw overlay", 0, 0},
    {"golden", VALUE_WORD, AT(is_hash), "png hash", 0, 0},
    {"tolerance", VALUE_NUMBER, AT(tolerance), NULL, 0, UINT8_MAX},
    {"tolerance_pixels", VALUE_NUMBER, AT(tolerance_pixels), NULL, 0, INT32_MAX},
    {"mask", VALUE_PATH, AT(mask), NULL, 0, 0},
    {"sound", VALUE_FLAG, AT(sound), NULL, 0, 0},
    {"output", VALUE_FLAG, AT(output), NULL, 0, 0},
    {"output_has", VALUE_TEXT, AT(output_has), NULL, 0, 0},
    {"exit_code", VALUE_NUMBER, AT(exit_code), NULL, INT32_MIN, INT32_MAX},
    {BUDGET_KEY, VALUE_NUMBER, AT(budgets), NULL, 0, INT64_MAX},
    {"expect", VALUE_WORD, AT(expect), "pass fail fault", 0, 0},
};

enum { KEY_COUNT = sizeof keys / sizeof *keys };

typedef struct {
    text_place place;
    test_suite_file *suite;
    golden_case shared;   /* the keys before the first section, which every case starts from */
    golden_case *current; /* that, or the last case */
    size_t room;          /* for cases */
    json_t *given;        /* the keys of this section so far */
    json_t *stems;        /* in lower case, since some file systems know no other */
} suite_parser;

#define FAIL(...) text_lines_fail(&parser->place, __VA_ARGS__)

struct kept_value {
    struct kept_value *next;
    uint64_t contents[];
};

/* Returns a copy that lasts as long as the suite, or NULL. */
static void *keep(suite_parser *parser, const void *bytes, size_t size)
{
    struct kept_value *value = malloc(sizeof *value + size);
    if (!value) {
        FAIL("out of memory");
        return NULL;
    }
    value->next = parser->suite->kept;
    parser->suite->kept = value;
    return memcpy(value->contents, bytes, size);
}

static bool keep_text(suite_parser *parser, const char *text, const char **kept)
{
    *kept = keep(parser, text, strlen(text) + 1);
    return *kept != NULL;
}

static char *trim(char *text)
{
    return text_lines_trim(text, TEXT_SPACES);
}

static char *in_lower_case(char *text)
{
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return text;
}

static bool join_path(const suite_parser *parser, const char *text, char path[PATH_MAX])
{
    const char *folder = *text != '/' && *text != '\\' ? parser->suite->folder : "";
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, !*folder && strcmp(text, "-") == 0 ? "./" : "", text) >= PATH_MAX)
        return false;
    for (char *letter = path + strlen(folder); *letter; letter++)
        *letter = (char)(*letter == '\\' ? '/' : *letter);
    any_case_find(path, 0);
    return true;
}

/*
 * Within a value, a comment needs a space before it. In free text it needs one after it too, so "Test #1" is whole. A
 * path is whole if there is such a file. `mark` gets the character at which the value was cut, or 0.
 */
static char *unquote(suite_parser *parser, const suite_key *key, char *value, char *mark)
{
    char *close = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;
    if (close && ini_is_comment(close + 1)) {
        *close = '\0';
        return value + 1;
    }
    if (*value == '"') {
        FAIL("a value in quotes has to end with one");
        return NULL;
    }
    char path[PATH_MAX];
    if (key->kind == VALUE_PATH && strpbrk(value, "#;") && join_path(parser, value, path) && access(path, F_OK) == 0)
        return value;
    for (char *at = value; *at && !*mark; at++) {
        if ((at == value || strchr(TEXT_SPACES, at[-1])) && (*at == '#' || *at == ';') &&
            (key->kind != VALUE_TEXT || strchr(TEXT_SPACES, at[1]))) {
            *mark = *at;
            *at = '\0';
        }
    }
    return trim(value);
}

/* Commas and underscores may group a number's digits. */
static bool parse_number(suite_parser *parser, const suite_key *key, const char *text, given_number *value)
{
    char digits[32];
    size_t length = 0;
    bool is_negative = *text == '-';
    for (const char *at = text + is_negative; *at && length + 1 < sizeof digits; at++)
        if (*at != '_' && (*at != ',' || strspn(at + 1, "0123456789") != 3))
            digits[length++] = *at;
    digits[length] = '\0';
    uint64_t size = 0;
    bool is_number = length + 1 < sizeof digits && number_parse(digits, INT64_MAX, &size);
    int64_t number = is_negative ? -(int64_t)size : (int64_t)size;
    *value = (given_number){true, (uint64_t)number};
    return (is_number && number >= key->least && number <= key->most) ||
           FAIL("%s takes whole numbers from %" PRId64 " to %" PRId64 ", not " TEXT_WORD, key->name, key->least,
                key->most, text);
}

static int compare_numbers(const void *one, const void *other)
{
    uint64_t numbers[] = {*(const uint64_t *)one, *(const uint64_t *)other};
    return (numbers[0] > numbers[1]) - (numbers[0] < numbers[1]);
}

bool number_list_has(const number_list *list, uint64_t number)
{
    return list->count && bsearch(&number, list->numbers, list->count, sizeof number, compare_numbers);
}

static bool read_numbers(suite_parser *parser, const suite_key *key, char *text, uint64_t *numbers, size_t *count)
{
    char *rest = NULL;
    for (const char *word = strtok_r(text, TEXT_SPACES ",", &rest); word;
         word = strtok_r(NULL, TEXT_SPACES ",", &rest)) {
        if (*count == MOST_LISTED)
            return FAIL("a list has at most %d numbers", MOST_LISTED);
        given_number number;
        if (!parse_number(parser, key, word, &number))
            return false;
        numbers[(*count)++] = number.value;
    }
    return *count || FAIL("%s lists nothing", key->name);
}

static bool parse_list(suite_parser *parser, const suite_key *key, char *text, number_list *list)
{
    size_t most = strlen(text) < MOST_LISTED ? strlen(text) : MOST_LISTED;
    uint64_t *numbers = calloc(most + 1, sizeof *numbers);
    size_t count = 0;
    *list = (number_list){0};
    if (!numbers) {
        FAIL("out of memory");
    } else if (read_numbers(parser, key, text, numbers, &count)) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        for (size_t i = 0; i < count; i++)
            if (!i || numbers[i] != numbers[list->count - 1])
                numbers[list->count++] = numbers[i];
        list->numbers = keep(parser, numbers, list->count * sizeof *numbers);
    }
    free(numbers);
    return list->numbers != NULL;
}

static given_number index_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    uint64_t index = 0;
    for (const char *at = words; *at; at += strcspn(at, " "), at += *at == ' ', index++)
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return (given_number){true, index};
    return (given_number){0};
}

static bool is_among(const char *word, const char *words)
{
    return index_among(word, words).is_given;
}

static bool parse_path(suite_parser *parser, char *text, const char **kept)
{
    if (strncasecmp(text, "builtin:", strlen("builtin:")) == 0)
        return keep_text(parser, in_lower_case(text), kept);
    char path[PATH_MAX];
    return join_path(parser, text, path) ? keep_text(parser, path, kept)
                                         : FAIL("a path has at most %d bytes", PATH_MAX - 1);
}

static bool parse_value(suite_parser *parser, const suite_key *key, char *text)
{
    void *member = (char *)parser->current + key->offset;
    switch (key->kind) {
    case VALUE_PATH: return parse_path(parser, text, member);
    case VALUE_TEXT: return keep_text(parser, text, member);
    case VALUE_NUMBER: return parse_number(parser, key, text, member);
    case VALUE_LIST: return parse_list(parser, key, text, member);
    case VALUE_FLAG:
        *(bool *)member = is_among(in_lower_case(text), "yes true on 1");
        if (is_among(text, "yes true on 1 no false off 0"))
            return true;
        break;
    default:
        *(given_number *)member = index_among(in_lower_case(text), key->words);
        if (is_among(text, key->words))
            return true;
    }
    return FAIL("%s takes one of: %s; not " TEXT_WORD, key->name, key->words ? key->words : "yes no", text);
}

static bool parse_budget(suite_parser *parser, const suite_key *key, const char *subject, const char *text)
{
    json_t **budgets = &parser->current->budgets;
    given_number most;
    *budgets = *budgets ? *budgets : json_object();
    return parse_number(parser, key, text, &most) &&
           (json_object_set_new_nocheck(*budgets, subject, json_integer((json_int_t)most.value)) == 0 ||
            FAIL("out of memory"));
}

static const suite_key *find_key(suite_parser *parser, char *name)
{
    nearest_name nearest = {.word = name};
    for (char *letter = in_lower_case(name); *letter; letter++)
        *letter = (char)(*letter == '-' ? '_' : *letter);
    for (const suite_key *key = keys; key < keys + KEY_COUNT; key++) {
        if (strcmp(key->name, strcmp(name, "load_state") == 0 ? "state" : name) == 0)
            return key;
        nearest_name_offer(&nearest, key->name);
    }
    FAIL("unknown key " TEXT_WORD "; did you mean '%s'?", name, nearest.name);
    return NULL;
}

/* A budget is for "all", for "mpeN" or for a symbol, whose letter case matters. */
static bool check_budget(suite_parser *parser, const suite_key *key, char **subject)
{
    static char all[] = "all";
    bool is_budget = strcmp(key->name, BUDGET_KEY) == 0;
    if (*subject && !is_budget)
        return FAIL("%s takes nothing after a full stop", key->name);
    if (is_budget && (!*subject || strcasecmp(*subject, all) == 0))
        *subject = all;
    if (is_budget && strlen(*subject) > MOST_SYMBOL_BYTES)
        return FAIL("a symbol has at most %d bytes", MOST_SYMBOL_BYTES);
    if (!is_budget || strncasecmp(*subject, "mpe", 3) != 0 || !isdigit((unsigned char)(*subject)[3]))
        return !is_budget || **subject || FAIL("a core or a symbol is missing after '" BUDGET_KEY ".'");
    return is_among(in_lower_case(*subject), "mpe0 mpe1 mpe2 mpe3") ||
           FAIL("there is no " TEXT_WORD ", only mpe0 to mpe3", *subject);
}

static bool parse_setting(suite_parser *parser, char *text, char *typed)
{
    char *subject = strchr(text, '.');
    if (subject) {
        *subject = '\0';
        subject = trim(subject + 1);
    }
    const suite_key *key = find_key(parser, trim(text));
    if (!key || !check_budget(parser, key, &subject))
        return false;
    char mark = '\0';
    if (key->kind == VALUE_TEXT && !keep_text(parser, typed, &parser->current->output_has_uncut))
        return false;
    char *value = unquote(parser, key, typed, &mark);
    if (!value)
        return false;
    if (key->kind == VALUE_TEXT && !mark)
        parser->current->output_has_uncut = NULL;
    if (parser->current != &parser->shared && is_among(key->name, "limit cycles"))
        parser->current->has_own_limit = true;
    char whole_key[sizeof BUDGET_KEY "." + MOST_SYMBOL_BYTES];
    snprintf(whole_key, sizeof whole_key, "%s%s%s", key->name, subject ? "." : "", subject ? subject : "");
    if (json_object_get(parser->given, whole_key))
        return FAIL("%s is given twice", whole_key);
    if (!*value)
        return FAIL("%s has no value", whole_key);
    json_object_set_new_nocheck(parser->given, whole_key, json_true());
    return subject ? parse_budget(parser, key, subject, value) : parse_value(parser, key, value);
}

static char *make_stem(char *name)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '/' || *letter == '\\' || (*letter > 0 && *letter < ' ') ? '_' : *letter);
    return name;
}

static bool add_case(suite_parser *parser)
{
    test_suite_file *suite = parser->suite;
    if (suite->count == parser->room) {
        golden_case *cases = reallocarray(suite->cases, 2 * parser->room + 1, sizeof *cases);
        if (!cases)
            return FAIL("out of memory");
        suite->cases = cases;
        parser->room = 2 * parser->room + 1;
    }
    parser->current = &suite->cases[suite->count++];
    *parser->current = parser->shared;
    parser->current->line = parser->place.line;
    parser->current->budgets = json_copy(parser->shared.budgets);
    return true;
}

static bool parse_section(suite_parser *parser, char *name)
{
    if (!*name || strlen(name) > MOST_NAME_BYTES)
        return FAIL("a case's name has from 1 to %d bytes", MOST_NAME_BYTES);
    if (!add_case(parser) || !keep_text(parser, name, &parser->current->name) ||
        !keep_text(parser, make_stem(name), &parser->current->stem))
        return false;
    json_object_clear(parser->given);
    const json_t *earlier = json_object_get(parser->stems, in_lower_case(name));
    json_object_set_new_nocheck(parser->stems, name,
                                json_integer(earlier ? json_integer_value(earlier) : (json_int_t)parser->place.line));
    return !earlier || FAIL("this case's goldens would have the names of those of the case on line %lld",
                            json_integer_value(json_object_get(parser->stems, name)));
}

static bool parse_line(void *context, char *text)
{
    suite_parser *parser = context;
    ini_line line = ini_split(text, TEXT_SPACES);
    switch (line.kind) {
    case INI_HEADING: return parse_section(parser, line.name);
    case INI_SETTING: return parse_setting(parser, line.name, line.value);
    case INI_UNCLOSED_HEADING: return FAIL("a case's name has to end with ]");
    case INI_NO_SIGN: return FAIL("expected [CASE] or KEY = VALUE, not " TEXT_WORD, line.name);
    default: return true;
    }
}

size_t case_count_checks(const golden_case *test_case)
{
    int count = (test_case->expect.value == EXPECT_FAULT) + (test_case->frames.count > 0) +
                (test_case->flips.count > 0) + test_case->sound + test_case->output + (test_case->output_has != NULL) +
                test_case->exit_code.is_given;
    return (size_t)count + json_object_size(test_case->budgets);
}

static const char *flaw_of(const golden_case *test_case)
{
    if (!test_case->run.program)
        return "has no program";
    if (!case_count_checks(test_case))
        return "checks nothing: give it frames, flips, sound, output, exit_code or max_cycles";
    if (test_case->run.machine.mpe.is_given && !test_case->run.machine.is_bare)
        return "has an mpe, which needs bare = yes";
    if (test_case->is_hash.value &&
        (test_case->tolerance.value || test_case->tolerance_pixels.value || test_case->mask))
        return "has a tolerance or a mask, which a hash cannot allow for";
    if (test_case->tolerance.value == UINT8_MAX && (test_case->frames.count || test_case->flips.count))
        return "has a tolerance of 255, within which every picture lies";
    return NULL;
}

bool suite_read(const char *path, test_suite_file *suite, aries_error *error)
{
    const char *slash = strrchr(path, '/');
    *suite = (test_suite_file){.folder = strndup(path, slash ? (size_t)(slash + 1 - path) : 0)};
    suite_parser parser = {.suite = suite, .given = json_object(), .stems = json_object()};
    parser.current = &parser.shared;
    bool is_read = suite->folder ? text_lines_read(path, &parser.place, parse_line, &parser, error)
                                 : fail_with(error, "out of memory");
    json_decref(parser.shared.budgets);
    json_decref(parser.given);
    json_decref(parser.stems);
    for (size_t i = 0; is_read && i < suite->count; i++) {
        const golden_case *test_case = &suite->cases[i];
        if (flaw_of(test_case))
            is_read = fail_with(error, "%s:%zu: the case '%s' %s", parser.place.name, test_case->line, test_case->name,
                                flaw_of(test_case));
    }
    return is_read;
}

static bool add_stem(void *stems, char *text)
{
    ini_line line = ini_split(text, TEXT_SPACES);
    if (line.kind == INI_HEADING)
        json_object_set_new_nocheck(stems, in_lower_case(make_stem(line.name)), json_true());
    return true;
}

void suite_add_stems(const char *path, size_t size, json_t *stems)
{
    aries_error error;
    uint8_t *bytes = NULL;
    if (size <= MOST_NEIGHBOUR_BYTES && access(path, R_OK) == 0 &&
        (input_file_read(path, &bytes, &size, &error) || message_error(&error)))
        text_lines_parse(&(text_place){path, &error, 0}, bytes, size, add_stem, stems);
    free(bytes);
}

void suite_free(test_suite_file *suite)
{
    free(suite->folder);
    for (size_t i = 0; i < suite->count; i++) {
        json_decref(suite->cases[i].budgets);
        json_decref(suite->cases[i].result);
    }
    free(suite->cases);
    while (suite->kept) {
        struct kept_value *first = suite->kept;
        suite->kept = first->next;
        free(first);
    }
}

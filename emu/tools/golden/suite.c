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
    bool holds; /* the case to something */
    const char *words;
    int64_t least, most;
} suite_key;

static const suite_key keys[] = {
    {"program", VALUE_PATH, false, NULL, 0, 0},
    {"input", VALUE_PATH, false, NULL, 0, 0},
    {"state", VALUE_PATH, false, NULL, 0, 0},
    {"timing", VALUE_PATH, false, NULL, 0, 0},
    {"root", VALUE_PATH, false, NULL, 0, 0},
    {"writable", VALUE_FLAG, false, NULL, 0, 0},
    {"bare", VALUE_FLAG, false, NULL, 0, 0},
    {"pal", VALUE_FLAG, false, NULL, 0, 0},
    {"mpe", VALUE_WORD, false, "0 1 2 3", 0, 0},
    {"chip", VALUE_WORD, false, "aries2 aries3", 0, 0},
    {"mhz", VALUE_WORD, false, "54 108", 0, 0},
    {"engine", VALUE_WORD, false, "fast step interpret", 0, 0},
    {"limit", VALUE_NUMBER, false, NULL, 1, INT32_MAX},
    {"cycles", VALUE_NUMBER, false, NULL, 1, INT64_MAX},
    {"timeout", VALUE_NUMBER, false, NULL, 1, INT32_MAX},
    {"frames", VALUE_LIST, true, NULL, 1, INT32_MAX},
    {"flips", VALUE_LIST, true, NULL, 1, INT32_MAX},
    {"picture", VALUE_WORD, false, "display raw overlay", 0, 0},
    {"golden", VALUE_WORD, false, "png hash", 0, 0},
    {"tolerance", VALUE_NUMBER, false, NULL, 0, UINT8_MAX},
    {"tolerance_pixels", VALUE_NUMBER, false, NULL, 0, INT32_MAX},
    {"mask", VALUE_PATH, false, NULL, 0, 0},
    {"sound", VALUE_FLAG, true, NULL, 0, 0},
    {"output", VALUE_FLAG, true, NULL, 0, 0},
    {"output_has", VALUE_TEXT, true, NULL, 0, 0},
    {"exit_code", VALUE_NUMBER, true, NULL, INT32_MIN, INT32_MAX},
    {BUDGET_KEY, VALUE_NUMBER, true, NULL, 0, INT64_MAX},
    {"expect", VALUE_WORD, false, "pass fail fault", 0, 0},
};

enum { KEY_COUNT = sizeof keys / sizeof *keys };

typedef struct {
    text_place place;
    test_suite_file *suite;
    json_t *shared;  /* the keys before the first section, which every case starts from */
    json_t *current; /* that, or the last case */
    json_t *given;   /* the keys of this section so far */
    json_t *stems;   /* in lower case, since some file systems know no other */
} suite_parser;

#define FAIL(...) text_lines_fail(&parser->place, __VA_ARGS__)

bool case_has_word(const json_t *test_case, const char *key, const char *word)
{
    return case_text(test_case, key) && strcmp(case_text(test_case, key), word) == 0;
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
static json_t *parse_number(suite_parser *parser, const suite_key *key, const char *text)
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
    if (is_number && number >= key->least && number <= key->most)
        return json_integer(number);
    FAIL("%s takes whole numbers from %" PRId64 " to %" PRId64 ", not " TEXT_WORD, key->name, key->least, key->most,
         text);
    return NULL;
}

static int compare_numbers(const void *one, const void *other)
{
    json_int_t numbers[] = {*(const json_int_t *)one, *(const json_int_t *)other};
    return (numbers[0] > numbers[1]) - (numbers[0] < numbers[1]);
}

static bool read_numbers(suite_parser *parser, const suite_key *key, char *text, json_int_t *numbers, size_t *count)
{
    char *rest = NULL;
    for (const char *word = strtok_r(text, TEXT_SPACES ",", &rest); word;
         word = strtok_r(NULL, TEXT_SPACES ",", &rest)) {
        if (*count == MOST_LISTED)
            return FAIL("a list has at most %d numbers", MOST_LISTED);
        json_t *number = parse_number(parser, key, word);
        if (!number)
            return false;
        numbers[(*count)++] = json_integer_value(number);
        json_decref(number);
    }
    return *count || FAIL("%s lists nothing", key->name);
}

/* In rising order, and each number once. */
static json_t *parse_list(suite_parser *parser, const suite_key *key, char *text)
{
    size_t most = strlen(text) < MOST_LISTED ? strlen(text) : MOST_LISTED;
    json_int_t *numbers = calloc(most + 1, sizeof *numbers);
    size_t count = 0;
    json_t *list = NULL;
    if (!numbers) {
        FAIL("out of memory");
    } else if (read_numbers(parser, key, text, numbers, &count)) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
        list = json_array();
        for (size_t i = 0; i < count; i++)
            if (!i || numbers[i] != numbers[i - 1])
                json_array_append_new(list, json_integer(numbers[i]));
    }
    free(numbers);
    return list;
}

static bool is_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; *at; at += strcspn(at, " "), at += *at == ' ')
        if (strcspn(at, " ") == length && strncmp(at, word, length) == 0)
            return true;
    return false;
}

static json_t *parse_path(suite_parser *parser, char *text)
{
    if (strncasecmp(text, "builtin:", strlen("builtin:")) == 0)
        return json_string_nocheck(in_lower_case(text));
    char path[PATH_MAX];
    if (join_path(parser, text, path))
        return json_string_nocheck(path);
    FAIL("a path has at most %d bytes", PATH_MAX - 1);
    return NULL;
}

static json_t *parse_value(suite_parser *parser, const suite_key *key, char *text)
{
    switch (key->kind) {
    case VALUE_PATH: return parse_path(parser, text);
    case VALUE_TEXT: return json_string_nocheck(text);
    case VALUE_NUMBER: return parse_number(parser, key, text);
    case VALUE_LIST: return parse_list(parser, key, text);
    case VALUE_FLAG:
        if (is_among(in_lower_case(text), "yes true on 1 no false off 0"))
            return json_boolean(is_among(text, "yes true on 1"));
        break;
    default:
        if (is_among(in_lower_case(text), key->words))
            return json_string(text);
    }
    FAIL("%s takes one of: %s; not " TEXT_WORD, key->name, key->words ? key->words : "yes no", text);
    return NULL;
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
    if (key->kind == VALUE_TEXT)
        json_object_set_new(parser->current, "output_has_uncut", json_string_nocheck(typed));
    char *value = unquote(parser, key, typed, &mark);
    if (!value)
        return false;
    if (key->kind == VALUE_TEXT && !mark)
        json_object_del(parser->current, "output_has_uncut");
    if (parser->current != parser->shared && is_among(key->name, "limit cycles"))
        json_object_set_new(parser->current, "has_own_limit", json_true());
    char whole_key[sizeof BUDGET_KEY "." + MOST_SYMBOL_BYTES];
    snprintf(whole_key, sizeof whole_key, "%s%s%s", key->name, subject ? "." : "", subject ? subject : "");
    if (json_object_get(parser->given, whole_key))
        return FAIL("%s is given twice", whole_key);
    if (!*value)
        return FAIL("%s has no value", whole_key);
    json_object_set_new_nocheck(parser->given, whole_key, json_true());
    if (subject && !json_object_get(parser->current, BUDGET_KEY))
        json_object_set_new(parser->current, BUDGET_KEY, json_object());
    json_t *parsed = parse_value(parser, key, value);
    return parsed &&
           (json_object_set_new_nocheck(subject ? json_object_get(parser->current, BUDGET_KEY) : parser->current,
                                        subject ? subject : key->name, parsed) == 0 ||
            FAIL("out of memory"));
}

static char *make_stem(char *name)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '/' || *letter == '\\' || (*letter > 0 && *letter < ' ') ? '_' : *letter);
    return name;
}

static bool parse_section(suite_parser *parser, char *name)
{
    if (!*name || strlen(name) > MOST_NAME_BYTES)
        return FAIL("a case's name has from 1 to %d bytes", MOST_NAME_BYTES);
    parser->current = json_deep_copy(parser->shared);
    json_object_set_new(parser->current, "name", json_string_nocheck(name));
    json_object_set_new(parser->current, "line", json_integer((json_int_t)parser->place.line));
    json_object_set_new(parser->current, "stem", json_string_nocheck(make_stem(name)));
    json_object_clear(parser->given);
    if (json_array_append_new(parser->suite->cases, parser->current) != 0)
        return FAIL("out of memory");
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

size_t case_count_checks(const json_t *test_case)
{
    size_t count = case_has_word(test_case, "expect", "fault");
    for (const suite_key *key = keys; key < keys + KEY_COUNT; key++) {
        const json_t *value = key->holds ? json_object_get(test_case, key->name) : NULL;
        count += json_is_object(value) ? json_object_size(value) : value && !json_is_false(value);
    }
    return count;
}

static const char *flaw_of(const json_t *test_case)
{
    if (!case_text(test_case, "program"))
        return "has no program";
    if (!case_count_checks(test_case))
        return "holds nothing: give it frames, flips, sound, output, exit_code or max_cycles";
    if (case_text(test_case, "mpe") && !case_flag(test_case, "bare"))
        return "has an mpe, which needs bare = yes";
    if (case_has_word(test_case, "golden", "hash") &&
        (case_number(test_case, "tolerance") || case_number(test_case, "tolerance_pixels") ||
         case_text(test_case, "mask")))
        return "has a tolerance or a mask, which a hash cannot allow for";
    if (case_number(test_case, "tolerance") == UINT8_MAX &&
        (json_object_get(test_case, "frames") || json_object_get(test_case, "flips")))
        return "has a tolerance of 255, within which every picture lies";
    return NULL;
}

bool suite_read(const char *path, test_suite_file *suite)
{
    const char *slash = strrchr(path, '/');
    *suite = (test_suite_file){strndup(path, slash ? (size_t)(slash + 1 - path) : 0), json_array()};
    suite_parser parser = {.suite = suite, .shared = json_object(), .given = json_object(), .stems = json_object()};
    parser.current = parser.shared;
    bool is_read =
        suite->folder ? text_lines_read(path, &parser.place, parse_line, &parser) : message_fail("out of memory");
    json_decref(parser.shared);
    json_decref(parser.given);
    json_decref(parser.stems);
    for (size_t i = 0; is_read && i < json_array_size(suite->cases); i++) {
        const json_t *test_case = json_array_get(suite->cases, i);
        if (flaw_of(test_case))
            is_read = message_fail("%s:%" PRIu64 ": the case '%s' %s", parser.place.name,
                                   case_number(test_case, "line"), case_text(test_case, "name"), flaw_of(test_case));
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
    uint8_t *bytes = NULL;
    aries_error error;
    if (size <= MOST_NEIGHBOUR_BYTES && access(path, R_OK) == 0 && input_file_read(path, &bytes, &size))
        text_lines_parse(&(text_place){path, &error, 0}, bytes, size, add_stem, stems);
    free(bytes);
}

void suite_free(test_suite_file *suite)
{
    free(suite->folder);
    json_decref(suite->cases);
}

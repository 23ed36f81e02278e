/* Parses lines such as "300 pad=2 left a x=-90  # comment". */
#include "emu/session/input_script.h"

#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/io/text_lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define UNPLUG "unplug"
#define REMOTE "remote"

const pad_button pad_buttons[PAD_BUTTON_COUNT] = {
    {"up", ARIES_BUTTON_UP},         {"down", ARIES_BUTTON_DOWN},
    {"left", ARIES_BUTTON_LEFT},     {"right", ARIES_BUTTON_RIGHT},
    {"a", ARIES_BUTTON_A},           {"b", ARIES_BUTTON_B},
    {"start", ARIES_BUTTON_START},   {"nuon", ARIES_BUTTON_NUON},
    {"l", ARIES_BUTTON_L},           {"r", ARIES_BUTTON_R},
    {"c-up", ARIES_BUTTON_C_UP},     {"c-down", ARIES_BUTTON_C_DOWN},
    {"c-left", ARIES_BUTTON_C_LEFT}, {"c-right", ARIES_BUTTON_C_RIGHT},
};

const char *const remote_keys[ARIES_KEYS] = {
    "ir-stop",
    "ir-setup",
    "ir-enter",
    "ir-resume",
    "ir-display",
    "ir-menu",
    "ir-top",
    "ir-angle",
    "ir-subtitle",
    "ir-audio",
    "ir-zoom",
    "ir-volume",
    "ir-next",
    "ir-previous",
    "ir-forward",
    "ir-reverse",
    "ir-slow-forward",
    "ir-slow-reverse",
    "ir-clear",
    "ir-0",
    "ir-1",
    "ir-2",
    "ir-3",
    "ir-4",
    "ir-5",
    "ir-6",
    "ir-7",
    "ir-8",
    "ir-9",
    "ir-eject",
    "ir-nuon",
    "ir-power",
};

typedef enum { SETTING_PAD, SETTING_PLAYER, SETTING_X, SETTING_Y, SETTING_COUNT } setting_index;

static const struct {
    const char *prefix;
    int least, most, otherwise;
} settings[SETTING_COUNT] = {
    [SETTING_PAD] = {"pad=", PAD_REMOTE, ARIES_PADS, 1},
    [SETTING_PLAYER] = {"player=", 1, ARIES_PADS, 0},
    [SETTING_X] = {"x=", INT8_MIN, INT8_MAX, 0},
    [SETTING_Y] = {"y=", INT8_MIN, INT8_MAX, 0},
};

/* What the words after a line's frame have said so far. */
typedef struct {
    unsigned buttons;
    uint32_t keys;
    bool unplugs, is_remote;
    bool is_given[SETTING_COUNT];
    int values[SETTING_COUNT];
} line_words;

typedef struct {
    text_place place;
    input_script *script;
    input_event latest[PAD_SLOTS];
} script_parser;

static bool parse_signed(const char *text, int *value)
{
    bool is_negative = text[0] == '-';
    uint64_t size = 0;
    if (!number_parse(text + (is_negative || text[0] == '+'), INT32_MAX, &size))
        return false;
    *value = is_negative ? -(int)size : (int)size;
    return true;
}

static bool parse_setting(script_parser *parser, const char *word, int index, line_words *words)
{
    const char *prefix = settings[index].prefix;
    int least = settings[index].least;
    int most = settings[index].most;
    int *value = &words->values[index];
    if (words->is_given[index])
        return text_lines_fail(&parser->place, "%s is given twice", prefix);
    words->is_given[index] = true;
    if (!parse_signed(word + strlen(prefix), value) || *value < least || *value > most)
        return text_lines_fail(&parser->place, TEXT_WORD ": %s takes a whole number from %d to %d", word, prefix, least,
                               most);
    return true;
}

static bool parse_word(script_parser *parser, const char *word, line_words *words)
{
    if (strcasecmp(word, UNPLUG) == 0) {
        words->unplugs = true;
        return true;
    }
    if (strcasecmp(word, REMOTE) == 0) {
        words->is_remote = true;
        return true;
    }
    for (int key = 0; key < ARIES_KEYS; key++) {
        if (strcasecmp(word, remote_keys[key]) == 0) {
            words->keys |= 1U << key;
            return true;
        }
    }
    for (int i = 0; i < PAD_BUTTON_COUNT; i++) {
        if (strcasecmp(word, pad_buttons[i].name) == 0) {
            words->buttons |= (unsigned)pad_buttons[i].button;
            return true;
        }
    }
    for (int i = 0; i < SETTING_COUNT; i++)
        if (strncasecmp(word, settings[i].prefix, strlen(settings[i].prefix)) == 0)
            return parse_setting(parser, word, i, words);

    nearest_name nearest = {.word = word};
    char known[128] = "";
    for (int i = 0; i < PAD_BUTTON_COUNT; i++) {
        nearest_name_offer(&nearest, pad_buttons[i].name);
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s ", pad_buttons[i].name);
    }
    for (int i = 0; i < SETTING_COUNT; i++)
        nearest_name_offer(&nearest, settings[i].prefix);
    for (int key = 0; key < ARIES_KEYS; key++)
        nearest_name_offer(&nearest, remote_keys[key]);
    nearest_name_offer(&nearest, UNPLUG);
    nearest_name_offer(&nearest, REMOTE);
    return text_lines_fail(&parser->place,
                           "unknown word " TEXT_WORD
                           "; did you mean '%s'? A line may have %spad=N player=N x=N y=N " UNPLUG " " REMOTE
                           " ir-KEY, with spaces between",
                           word, nearest.name, known);
}

bool input_script_add(input_script *script, input_event event)
{
    if (script->count == script->capacity) {
        input_event *grown = realloc(script->events, (2 * script->capacity + 1) * sizeof *grown);
        if (!grown)
            return false;
        script->capacity = 2 * script->capacity + 1;
        script->events = grown;
    }
    script->events[script->count++] = event;
    return true;
}

static bool add_event(script_parser *parser, input_event event)
{
    /* One pad's lines going back in time is most likely a mistyped frame, which sorting would hide. */
    input_event *latest = &parser->latest[event.pad];
    if (event.frame < latest->frame)
        return text_lines_fail(&parser->place,
                               "frame %" PRIu64 " is before frame %" PRIu64 " on line %zu; put pad %d's lines in order",
                               event.frame, latest->frame, latest->line, event.pad);
    *latest = event;
    return input_script_add(parser->script, event) || text_lines_fail(&parser->place, "out of memory");
}

/* Closes up the spaces around each =, so that "x = 5" is one word. */
static char *join_settings(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool is_space = strchr(TEXT_SPACES, *from);
        if (!is_space || !((to > text && to[-1] == '=') || from[strspn(from, TEXT_SPACES)] == '='))
            *to++ = *from;
        if (is_space)
            from += strspn(from, TEXT_SPACES) - 1;
    }
    *to = '\0';
    return text;
}

static bool choose_pad(script_parser *parser, const line_words *words, int *pad)
{
    const bool *is_given = words->is_given;
    if (is_given[SETTING_PAD] + is_given[SETTING_PLAYER] + words->is_remote > 1)
        return text_lines_fail(&parser->place, "a line is for one pad: give only one of pad=, player= and " REMOTE);
    *pad = is_given[SETTING_PLAYER] ? aries_pad_of_player(words->values[SETTING_PLAYER])
           : words->is_remote       ? PAD_REMOTE
                                    : words->values[SETTING_PAD];
    if (*pad != PAD_REMOTE && words->keys)
        return text_lines_fail(&parser->place, "only the remote control has ir- keys; add the word " REMOTE);
    if (*pad == PAD_REMOTE && (words->unplugs || is_given[SETTING_X] || is_given[SETTING_Y]))
        return text_lines_fail(&parser->place, "pad 0 is the remote control, which has no stick and no plug");
    return true;
}

static bool parse_line(void *context, char *text)
{
    script_parser *parser = context;
    char *rest = NULL;
    const char *word = strtok_r(join_settings(text_lines_without_comment(text)), TEXT_SPACES, &rest);
    if (!word)
        return true;
    uint64_t frame = 0;
    if (!number_parse(word, UINT64_MAX, &frame))
        return text_lines_fail(&parser->place, TEXT_WORD " is not a frame number, with which each line starts", word);

    line_words words = {0};
    for (int i = 0; i < SETTING_COUNT; i++)
        words.values[i] = settings[i].otherwise;
    while ((word = strtok_r(NULL, TEXT_SPACES, &rest)))
        if (!parse_word(parser, word, &words))
            return false;
    pad_state state = {words.buttons, (int8_t)words.values[SETTING_X], (int8_t)words.values[SETTING_Y], words.unplugs,
                       words.keys};
    if (state.is_unplugged && (state.buttons || state.x || state.y))
        return text_lines_fail(&parser->place, "an unplugged pad has no buttons or stick; give those on another line");
    input_event event = {.frame = frame, .line = parser->place.line, .state = state};
    return choose_pad(parser, &words, &event.pad) && add_event(parser, event);
}

static int compare_events(const void *left, const void *right)
{
    const input_event *a = left;
    const input_event *b = right;
    if (a->frame != b->frame)
        return a->frame < b->frame ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

bool input_script_parse(const char *name, const uint8_t *bytes, size_t size, input_script *script, aries_error *error)
{
    *script = (input_script){0};
    script_parser parser = {.place = {.name = name, .error = error}, .script = script};
    bool parsed = text_lines_parse(&parser.place, bytes, size, parse_line, &parser);
    if (!parsed)
        input_script_free(script);
    else if (script->count > 1)
        qsort(script->events, script->count, sizeof *script->events, compare_events);
    return parsed;
}

bool input_script_copy(const input_script *script, input_script *copy)
{
    input_script made = {0};
    for (size_t i = 0; i < script->count; i++) {
        if (!input_script_add(&made, script->events[i])) {
            input_script_free(&made);
            return false;
        }
    }
    input_script_free(copy);
    *copy = made;
    return true;
}

void input_script_print(const input_script *script, FILE *file)
{
    for (size_t i = 0; i < script->count; i++) {
        const input_event *event = &script->events[i];
        const int values[SETTING_COUNT] = {
            [SETTING_PAD] = event->pad, [SETTING_X] = event->state.x, [SETTING_Y] = event->state.y};
        fprintf(file, "%" PRIu64, event->frame);
        for (int button = 0; button < PAD_BUTTON_COUNT; button++)
            if (event->state.buttons & (unsigned)pad_buttons[button].button)
                fprintf(file, " %s", pad_buttons[button].name);
        for (int key = 0; key < ARIES_KEYS; key++)
            if (event->state.keys >> key & 1)
                fprintf(file, " %s", remote_keys[key]);
        for (int setting = 0; setting < SETTING_COUNT; setting++)
            if (values[setting] != settings[setting].otherwise)
                fprintf(file, " %s%d", settings[setting].prefix, values[setting]);
        fputs(event->state.is_unplugged ? " " UNPLUG "\n" : "\n", file);
    }
}

void input_script_free(input_script *script)
{
    free(script->events);
    *script = (input_script){0};
}

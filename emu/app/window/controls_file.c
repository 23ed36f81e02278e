/* Lines such as "start = Enter, Space", under [keyboard] or [controller]. The defaults are such a file. */
#include "emu/app/window/controls_file.h"

#include "emu/io/ini.h"
#include "emu/io/input_file.h"
#include "emu/io/message.h"
#include "emu/io/nearest_name.h"
#include "emu/io/number.h"
#include "emu/io/text_lines.h"
#include "emu/io/user_folders.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

#define DEAD_ZONE "dead-zone"
#define PADDING TEXT_SPACES "\"'"

enum { MOST_DEAD_ZONE = 90, MOST_SOURCES_A_USE = 8 };

static const char defaults[] =
    "[keyboard]\n"
    "up = Up\n down = Down\n left = Left\n right = Right\n"
    "a = X\n b = Z\n start = Enter\n nuon = Backspace\n l = Q\n r = E\n"
    "c-up = I\n c-down = K\n c-left = J\n c-right = L\n"
    "stick-up = W\n stick-down = S\n stick-left = A\n stick-right = D\n"
    "ir-0 = 0\n ir-1 = 1\n ir-2 = 2\n ir-3 = 3\n ir-4 = 4\n ir-5 = 5\n ir-6 = 6\n ir-7 = 7\n ir-8 = 8\n ir-9 = 9\n"
    "ir-enter = Insert\n ir-clear = Delete\n ir-menu = Home\n ir-stop = End\n ir-previous = PageUp\n ir-next = "
    "PageDown\n"
    "help = F1\n meters = F2\n remote = F3\n pause = P\n step = N\n fast-forward = Tab\n mute = M\n"
    "save-state = F5\n load-state = F7\n reset = F9\n full-screen = F11\n screenshot = F12\n quit = Escape\n"
    "rewind = R\n previous-slot = F4\n next-slot = F6\n video = F8\n"
    "[controller]\n"
    "up = dpup\n down = dpdown\n left = dpleft\n right = dpright\n"
    "a = a\n b = x\n start = start\n nuon = back\n l = leftshoulder, lefttrigger\n r = rightshoulder, righttrigger\n"
    "c-up = -righty\n c-down = b, +righty\n c-left = y, -rightx\n c-right = +rightx\n"
    "stick-up = -lefty\n stick-down = +lefty\n stick-left = -leftx\n stick-right = +leftx\n" DEAD_ZONE " = 10\n";

static const char *const device_names[DEVICE_KINDS] = {"keyboard", "controller"};

/* What else people call some keys. */
static const struct {
    const char *name;
    SDL_Scancode key;
} other_names[] = {
    {"Return", SDL_SCANCODE_RETURN}, {"Esc", SDL_SCANCODE_ESCAPE},  {"Period", SDL_SCANCODE_PERIOD},
    {"Slash", SDL_SCANCODE_SLASH},   {"Minus", SDL_SCANCODE_MINUS}, {"Backslash", SDL_SCANCODE_BACKSLASH},
    {"Shift", SDL_SCANCODE_LSHIFT},  {"Ctrl", SDL_SCANCODE_LCTRL},  {"Alt", SDL_SCANCODE_LALT},
};

typedef struct {
    text_place place;
    control_map *map;
    device_kind device;
    uint8_t pad;
    size_t lines[DEVICE_KINDS][CONTROL_SOURCES]; /* on which this file gave each source its use */
} controls_parser;

static char *trim(char *text)
{
    return text_lines_trim(text, PADDING);
}

/* Skips what joins two words. A sign at the start or the end is part of a name. */
static const char *skip_joints(const char *at, const char *start)
{
    while (*at && at > start && at[1] && strchr(TEXT_SPACES "-_", *at))
        at++;
    return at;
}

static bool is_name(const char *word, const char *name)
{
    const char *in_word = word;
    const char *in_name = name;
    while (*in_word && tolower((unsigned char)*in_word) == tolower((unsigned char)*in_name)) {
        in_word = skip_joints(in_word + 1, word);
        in_name = skip_joints(in_name + 1, name);
    }
    return !*in_word && !*in_name;
}

static bool parse_heading(controls_parser *parser, const char *word)
{
    parser->device = is_name(word, device_names[DEVICE_CONTROLLER]) ? DEVICE_CONTROLLER : DEVICE_KEYBOARD;
    parser->pad = 0;
    if (is_name(word, device_names[parser->device]))
        return true;
    for (int number = 1; number <= ARIES_PADS; number++) {
        char slot[32];
        char player[32];
        snprintf(slot, sizeof slot, "%s %d", device_names[DEVICE_KEYBOARD], number);
        snprintf(player, sizeof player, "player %d", number);
        parser->pad = (uint8_t)((is_name(word, player) ? aries_pad_of_player(number) : number) - 1);
        if (is_name(word, slot) || is_name(word, player))
            return true;
    }
    return text_lines_fail(&parser->place,
                           "unknown heading " TEXT_WORD "; there are [keyboard], [controller], [player 2] to "
                           "[player %d], and [keyboard N] for the pad in slot N",
                           word, ARIES_PADS);
}

static bool find_use(controls_parser *parser, const char *word, uint8_t *use)
{
    nearest_name nearest = {.word = word};
    nearest_name_offer(&nearest, DEAD_ZONE);
    for (*use = CONTROL_FIRST_BUTTON; *use < CONTROL_COUNT; ++*use) {
        if (is_name(word, controls_use_name(*use)))
            return true;
        nearest_name_offer(&nearest, controls_use_name(*use));
    }
    return text_lines_fail(&parser->place,
                           "unknown control " TEXT_WORD "; did you mean '%s'? 'aries controls' lists them", word,
                           nearest.name);
}

static bool find_source(controls_parser *parser, const char *word, int *source)
{
    for (size_t i = 0; parser->device == DEVICE_KEYBOARD && i < SDL_arraysize(other_names); i++) {
        *source = (int)other_names[i].key;
        if (is_name(word, other_names[i].name))
            return true;
    }
    source_name names[CONTROL_SOURCES];
    nearest_name nearest = {.word = word};
    for (*source = 0; *source < CONTROL_SOURCES; ++*source) {
        names[*source] = controls_source_name(parser->device, *source);
        if (is_name(word, names[*source].text))
            return true;
    }
    for (int i = 0; i < CONTROL_SOURCES; i++)
        if (names[i].text[0])
            nearest_name_offer(&nearest, names[i].text);
    return text_lines_fail(&parser->place, "unknown %s " TEXT_WORD "; did you mean '%s'? Put commas between several",
                           parser->device == DEVICE_KEYBOARD ? "key" : "button or axis", word, nearest.name);
}

static bool is_same_use(control_binding one, control_binding other)
{
    return one.use == other.use && one.pad == other.pad;
}

/* The defaults for that use go, and each source leaves the use that the defaults gave it. */
static bool parse_sources(controls_parser *parser, control_binding binding, char *text)
{
    control_binding *bindings = parser->map->bindings[parser->device];
    size_t *lines = parser->lines[parser->device];
    int count = 0;
    for (int source = 0; source < CONTROL_SOURCES; source++) {
        if (is_same_use(bindings[source], binding) && !lines[source])
            bindings[source] = (control_binding){0};
        count += is_same_use(bindings[source], binding);
    }
    char *rest = NULL;
    for (char *word = strtok_r(text, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
        int source = 0;
        word = trim(word);
        if (!*word || is_name(word, "none"))
            continue;
        if (!find_source(parser, word, &source))
            return false;
        if (lines[source] && !is_same_use(bindings[source], binding))
            return text_lines_fail(&parser->place, TEXT_WORD " is '%s' on line %zu already; it can have one use", word,
                                   controls_use_name(bindings[source].use), lines[source]);
        if (!lines[source] && ++count > MOST_SOURCES_A_USE)
            return text_lines_fail(&parser->place, "a control can have at most %d keys or buttons", MOST_SOURCES_A_USE);
        bindings[source] = binding;
        lines[source] = parser->place.line;
    }
    return true;
}

static bool parse_dead_zone(controls_parser *parser, char *text)
{
    uint64_t percent = 0;
    size_t length = strlen(text);
    if (length > 0 && text[length - 1] == '%')
        text[length - 1] = '\0';
    if (!number_parse(trim(text), MOST_DEAD_ZONE, &percent))
        return text_lines_fail(&parser->place, DEAD_ZONE " takes a whole percentage from 0 to %d, not " TEXT_WORD,
                               MOST_DEAD_ZONE, text);
    parser->map->dead_zone = (int)percent;
    return true;
}

static bool parse_line(void *context, char *text)
{
    controls_parser *parser = context;
    bool has_comment = text[strcspn(text, "#;")];
    text[strcspn(text, "#;")] = '\0';
    ini_line line = ini_split(text, PADDING);
    switch (line.kind) {
    case INI_BLANK: return true;
    case INI_HEADING: return parse_heading(parser, line.name);
    case INI_UNCLOSED_HEADING: return text_lines_fail(&parser->place, "a heading stands alone between [ and ]");
    case INI_NO_SIGN:
        return text_lines_fail(&parser->place, TEXT_WORD " has no =; write a line like: start = Enter", line.name);
    default: break;
    }
    if (is_name(line.name, DEAD_ZONE))
        return parse_dead_zone(parser, line.value);
    if (!line.value[strspn(line.value, ",=")] && (*line.value || has_comment || !*line.name))
        return text_lines_fail(&parser->place,
                               "name a key, or none; the signs , ; = # are Comma, Semicolon, Equals, Hash");
    control_binding binding = {.pad = parser->pad};
    if (!find_use(parser, line.name, &binding.use))
        return false;
    if (binding.use >= CONTROL_FIRST_KEY)
        binding.pad = 0;
    return parse_sources(parser, binding, line.value);
}

static bool apply(const char *name, const uint8_t *bytes, size_t size, control_map *map, aries_error *error)
{
    control_map changed = *map;
    controls_parser parser = {.place = {.name = name, .error = error}, .map = &changed};
    if (!text_lines_parse(&parser.place, bytes, size, parse_line, &parser))
        return false;
    *map = changed;
    return true;
}

bool controls_file_parse(const char *name, const uint8_t *bytes, size_t size, control_map *map, aries_error *error)
{
    *map = (control_map){0};
    return apply("the default controls", (const uint8_t *)defaults, sizeof defaults - 1, map, error) &&
           (size == 0 || apply(name, bytes, size, map, error));
}

bool controls_file_read(const char *path, control_map *map)
{
    aries_error error;
    path_buffer usual;
    if (!path && user_folders_find(USER_CONFIG, CONTROLS_FILE_NAME, &usual) &&
        (access(usual.text, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR)))
        path = usual.text;
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool was_read = !path || (input_file_read(path, &bytes, &size, &error) || message_error(&error));
    bool parsed = controls_file_parse(path ? input_file_name(path) : "", bytes, size, map, &error);
    free(bytes);
    return was_read && (parsed || message_error(&error));
}

static void print_section(const control_map *map, device_kind device, int pad, FILE *file)
{
    bool has_heading = false;
    for (int use = CONTROL_FIRST_BUTTON; use < CONTROL_COUNT; use++) {
        source_list sources = controls_sources_of(map, device, (control_binding){(uint8_t)use, (uint8_t)pad});
        bool is_remote_key = use >= CONTROL_FIRST_KEY && use < CONTROL_FIRST_ACTION;
        if ((pad > 0 || (device == DEVICE_CONTROLLER && is_remote_key)) && strcmp(sources.text, "none") == 0)
            continue;
        if (!has_heading)
            fprintf(file, "\n[%s%s%.0d]\n", device_names[device], pad ? " " : "", pad ? pad + 1 : 0);
        has_heading = true;
        fprintf(file, "%s = %s\n", controls_use_name((control_use)use), sources.text);
    }
}

void controls_file_print(const control_map *map, FILE *file)
{
    fputs("# The controls of Aries's window. A line that is left out keeps its default.\n"
          "# Keys go by their place on a US keyboard. [player 2] and so on give keys to further players, and\n"
          "# [keyboard N] to the pad in the console's slot N. The second player's slot is 5.\n",
          file);
    for (int pad = 0; pad < ARIES_PADS; pad++)
        print_section(map, DEVICE_KEYBOARD, pad, file);
    print_section(map, DEVICE_CONTROLLER, 0, file);
    fprintf(file, DEAD_ZONE " = %d\n", map->dead_zone);
}

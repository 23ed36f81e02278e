/* GNU-style options for every command, through getopt_long. */
#include "emu/app/cli/command.h"

#include "emu/aries.h"
#include "emu/io/number.h"

#include <assert.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_OPTIONS = 64,
    HELP_COLUMN = 23,
    OPERAND_CODE = 1,        /* what getopt_long returns for a word that is not an option */
    FIRST_OPTION_CODE = 256, /* ours, above every letter */
};

static const command_option common_options[] = {
    {"help", 'h', NULL, "show this help"},
    {"version", 0, NULL, "show the version"},
    {0},
};

/* A command's options, and the same in the two forms that getopt_long takes. */
typedef struct {
    int count;
    const command_option *options[MOST_OPTIONS];
    struct option names[MOST_OPTIONS + 1];
    char letters[sizeof "-:" + MOST_OPTIONS * sizeof "x"];
} option_set;

static void add_options(option_set *set, const command_option *list)
{
    for (const command_option *option = list; option && option->name; option++) {
        assert(set->count < MOST_OPTIONS);
        int argument = option->value ? required_argument : no_argument;
        set->names[set->count] = (struct option){option->name, argument, NULL, FIRST_OPTION_CODE + set->count};
        set->options[set->count++] = option;
        if (option->letter) {
            char *end = set->letters + strlen(set->letters);
            end[0] = option->letter;
            end[1] = option->value ? ':' : '\0';
        }
    }
}

static const command_option *option_with_code(const option_set *set, int code)
{
    for (int i = 0; code && i < set->count; i++)
        if (code == FIRST_OPTION_CODE + i || code == set->options[i]->letter)
            return set->options[i];
    return NULL;
}

/* Explains why getopt_long refused `word`. */
static bool refuse_option(const option_set *set, const char *word)
{
    const command_option *option = option_with_code(set, optopt);
    if (option && option->value)
        return message_fail("--%s needs a value: --%s %s", option->name, option->name, option->value);
    if (option)
        return message_fail("--%s takes no value", option->name);
    if (optopt)
        return message_fail("unknown option '-%c'", optopt);
    return message_fail("unknown option '%s'", word);
}

static bool parse(const option_set *set, int argc, char **argv, command_line *line)
{
    for (int code; (code = getopt_long(argc, argv, set->letters, set->names, NULL)) != -1;) {
        const command_option *option = option_with_code(set, code);
        if (code == OPERAND_CODE)
            line->operands[line->operand_count++] = optarg;
        else if (option)
            line->settings[line->setting_count++] = (command_setting){option, option->value ? optarg : NULL};
        else
            return refuse_option(set, argv[optind - 1]);
    }
    while (optind < argc) /* after "--" */
        line->operands[line->operand_count++] = argv[optind++];
    return true;
}

static bool check_operands(const command *self, const command_line *line)
{
    if (line->operand_count < self->least_operands)
        return message_fail("%s needs %s", self->name, self->operands);
    if (line->operand_count > self->most_operands)
        return message_fail("unexpected argument '%s'", line->operands[self->most_operands]);
    return true;
}

static void print_help(const command *self, const option_set *set)
{
    printf("Usage: aries %s [OPTION...] %s\n%s\n\nOptions:\n", self->name, self->operands, self->summary);
    for (int i = 0; i < set->count; i++) {
        const command_option *option = set->options[i];
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->value ? option->value : "");
        printf("%*s  %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", option->help);
    }
    if (self->print_notes) {
        putchar('\n');
        self->print_notes();
    }
}

void command_print_version(void)
{
    puts("aries " ARIES_VERSION);
}

static int parse_and_run(const command *self, int argc, char **argv, command_line *line)
{
    /* "-" keeps operands in their place whatever POSIXLY_CORRECT says, and ":" leaves the messages to us. */
    option_set set = {.letters = "-:"};
    add_options(&set, self->options);
    add_options(&set, self->shared_options);
    add_options(&set, common_options);

    bool parsed = parse(&set, argc, argv, line);
    if (command_has(line, "help")) {
        print_help(self, &set);
        return STATUS_OK;
    }
    if (command_has(line, "version")) {
        command_print_version();
        return STATUS_OK;
    }
    if (parsed && check_operands(self, line))
        return self->run(line);
    fprintf(stderr, "Try 'aries %s --help'.\n", self->name);
    return STATUS_BAD_INPUT;
}

int command_main(const command *self, int argc, char **argv)
{
    size_t most_settings = 1;
    for (int i = 0; i < argc; i++)
        most_settings += strlen(argv[i]); /* each letter of a word can be an option */
    command_line line = {
        .operands = calloc((size_t)argc + 1, sizeof *line.operands),
        .settings = calloc(most_settings, sizeof *line.settings),
    };
    int status = STATUS_BAD_INPUT;
    if (line.operands && line.settings)
        status = parse_and_run(self, argc, argv, &line);
    else
        message_note("out of memory");
    free(line.operands);
    free(line.settings);
    return status;
}

static const command_setting *last_setting(const command_line *line, const char *name)
{
    for (int i = line->setting_count - 1; i >= 0; i--)
        if (strcmp(line->settings[i].option->name, name) == 0)
            return &line->settings[i];
    return NULL;
}

bool command_has(const command_line *line, const char *name)
{
    return last_setting(line, name) != NULL;
}

const char *command_value(const command_line *line, const char *name)
{
    const command_setting *setting = last_setting(line, name);
    return setting ? setting->value : NULL;
}

bool command_number(const command_line *line, const char *name, uint64_t most, uint64_t *value)
{
    const char *text = command_value(line, name);
    if (!text || number_parse(text, most, value))
        return true;
    if (most <= UINT32_MAX)
        return message_fail("--%s: '%s' is not a number from 0 to %" PRIu64, name, text, most);
    return message_fail("--%s: '%s' is not a count; write one in decimal, or in hex after 0x or $", name, text);
}

bool command_choice(const command_line *line, const char *name, const char *const *words, int count, int *choice)
{
    const char *text = command_value(line, name);
    if (!text)
        return true;
    char known[128] = "";
    for (int i = 0; i < count; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *choice = i;
            return true;
        }
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", joint, words[i]);
    }
    return message_fail("--%s: '%s' is not %s", name, text, known);
}

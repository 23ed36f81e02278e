/* A command of the program: its description, from which come both the parsing of its options and its --help. */
#ifndef EMU_APP_CLI_COMMAND_H
#define EMU_APP_CLI_COMMAND_H

#include "emu/io/message.h"

#include <stdint.h>

typedef struct {
    const char *name;  /* without the dashes; NULL ends a list */
    char letter;       /* the short form, or 0 */
    const char *value; /* what --help calls its value, or NULL if it takes none */
    const char *help;
} command_option;

typedef struct {
    const command_option *option;
    const char *value;
} command_setting;

/* A parsed command line. Both lists are in the order given. */
typedef struct {
    int operand_count, setting_count;
    const char **operands;
    command_setting *settings;
} command_line;

typedef struct {
    const char *name;
    const char *other_name; /* its American spelling, or NULL */
    const char *operands;   /* as --help shows them */
    int least_operands, most_operands;
    const char *summary;
    const command_option *options;        /* or NULL */
    const command_option *shared_options; /* with other commands, or NULL */
    void (*print_notes)(void);            /* the end of --help, or NULL */
    int (*run)(const command_line *line); /* returns the exit status */
} command;

/* Each is in NAME_command.c, and in the table in main.c. */
extern const command run_command, profile_command, compare_command, check_command, debug_command, dap_command,
    test_command;
extern const command pixel_command;
extern const command analyse_command, optimise_command;
extern const command as_command, dis_command, info_command, instructions_command, timing_command, controls_command;

extern const command new_command, image_command;

/* `aries as` with llama's flags, for when the program is called by that name. */
int llama_main(int argc, char **argv);

/* Parses `argv`, whose first word is skipped, and runs the command or answers --help or --version. */
int command_main(const command *self, int argc, char **argv);

void command_print_version(void);

bool command_has(const command_line *line, const char *name);

/* The last value given for the option, or NULL. */
const char *command_value(const command_line *line, const char *name);

/* Leaves `value` alone if the option is absent. Prints the cause and returns false if it is not from 0 to `most`. */
bool command_number(const command_line *line, const char *name, uint64_t most, uint64_t *value);

/* Likewise for one of `count` words, in either case. `choice` is its index. */
bool command_choice(const command_line *line, const char *name, const char *const *words, int count, int *choice);

#endif

/* The table of commands, and the choice among them. */
#include "emu/app/cli/command.h"
#include "emu/io/share_folder.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

static const command *const commands[] = {
    &run_command,   &profile_command, &compare_command, &analyse_command,      &optimise_command, &check_command,
    &pixel_command, &debug_command,   &dap_command,     &test_command,         &new_command,      &image_command,
    &as_command,    &dis_command,     &info_command,    &instructions_command, &timing_command,   &controls_command,
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void print_help(FILE *stream)
{
    fputs("Usage: aries COMMAND [OPTION...] [FILE...]\n"
          "A cycle-accurate emulator of the NUON.\n\n"
          "Commands:\n",
          stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(stream, "  %-13s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'aries COMMAND --help' lists a command's options, and 'aries --version' shows the version.\n"
          "'aries --share-folder' shows where the include files and the sprite library are.\n"
          "Numbers are decimal, or hex after 0x or $. A file named - is standard input or output.\n"
          "Exit status: 0 success, 1 a test, comparison or check failed, 2 bad usage or input, 3 the guest\n"
          "faulted; or from run, the guest's own code.\n",
          stream);
}

static const command *command_named(const char *name)
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i]->name, name) == 0 ||
            (commands[i]->other_name && strcmp(commands[i]->other_name, name) == 0))
            return commands[i];
    return NULL;
}

static int answer_without_command(const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return STATUS_OK;
    }
    if (strcmp(word, "--version") == 0) {
        command_print_version();
        return STATUS_OK;
    }
    if (strcmp(word, "--share-folder") == 0) {
        const char *folder = share_folder();
        return (folder ? puts(folder) >= 0 : message_fail(SHARE_FOLDER_IS_MISSING)) ? STATUS_OK : STATUS_BAD_INPUT;
    }
    if (word[0] == '-')
        message_note("'%s' needs a command, such as run", word);
    else if (strpbrk(word, "./:"))
        message_note("unknown command '%s'; to run a program, type: aries run %s", word, word);
    else
        message_note("unknown command '%s'", word);
    fputs("Try 'aries --help'.\n", stderr);
    return STATUS_BAD_INPUT;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_INPUT;
    }
    /* Options may stand before the command too. */
    int last_place = argv[1][0] == '-' ? argc - 1 : 1;
    for (int place = 1; place <= last_place; place++) {
        const command *chosen = command_named(argv[place]);
        if (chosen) {
            memmove(&argv[place], &argv[place + 1], (size_t)(argc - place) * sizeof *argv);
            return command_main(chosen, argc - 1, argv);
        }
    }
    return answer_without_command(argv[1]);
}

/* The SDK's compiler runs whatever is called llama. */
static bool is_called_llama(const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return strcmp(name, "aries-llama") == 0 || strcmp(name, "llama") == 0;
}

int main(int argc, char **argv)
{
    /* A closed pipe or a file size limit then shows as a failed write, which gets a message and leaves no litter. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    share_folder_find();
    int status = argc > 0 && is_called_llama(argv[0]) ? llama_main(argc, argv) : dispatch(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_BAD_INPUT) {
        message_note("standard output: %s", strerror(errno));
        return STATUS_BAD_INPUT;
    }
    return status;
}

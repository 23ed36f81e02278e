/* aries controls: prints the window's controls as a file that the window reads. */
#include "emu/app/cli/command.h"
#include "emu/app/window/controls_file.h"
#include "emu/io/user_folders.h"

static void print_notes(void)
{
    path_buffer path;
    puts("With FILE, it checks that file and prints the controls that it gives.");
    if (user_folders_find(USER_CONFIG, CONTROLS_FILE_NAME, &path)) {
        fputs("The window reads ", stdout);
        message_put_escaped(path.text, stdout);
        puts(", if that is there.");
    }
}

static int run(const command_line *line)
{
    control_map map;
    if (!controls_file_read(line->operand_count > 0 ? line->operands[0] : NULL, &map))
        return STATUS_BAD_INPUT;
    controls_file_print(&map, stdout);
    return STATUS_OK;
}

const command controls_command = {
    .name = "controls",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Print the window's keys and buttons, as a file to edit.",
    .print_notes = print_notes,
    .run = run,
};

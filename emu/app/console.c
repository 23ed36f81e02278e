/* The guest's output is flushed as it comes, so that it keeps its order with notices and survives a kill. */
#include "emu/app/console.h"

#include "emu/app/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static bool leads_to_standard_error(FILE *stream)
{
    struct stat ours;
    struct stat errors;
    return fstat(fileno(stream), &ours) == 0 && fstat(STDERR_FILENO, &errors) == 0 && ours.st_dev == errors.st_dev &&
           ours.st_ino == errors.st_ino;
}

void console_open(run_console *console, FILE *guest_output)
{
    const char *terminal = getenv("TERM");
    *console = (run_console){
        .guest_output = guest_output,
        .can_show_progress = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
        .shares_screen = leads_to_standard_error(guest_output),
    };
}

static void erase_progress(run_console *console)
{
    if (console->shows_progress)
        fputs(ERASE_LINE, stderr);
    console->shows_progress = false;
}

void console_start_line(run_console *console)
{
    erase_progress(console);
    if (console->is_mid_line)
        fputc('\n', stderr);
    console->is_mid_line = false;
}

void console_write(void *context, aries_stream stream, const char *bytes, size_t size)
{
    run_console *console = context;
    if (stream == ARIES_NOTICE) {
        console_start_line(console);
        message_note("%.*s", (int)size, bytes);
        return;
    }
    if (size == 0)
        return;
    if (stream == ARIES_GUEST_ERROR || console->shares_screen) {
        erase_progress(console);
        console->is_mid_line = bytes[size - 1] != '\n';
    }
    if (stream == ARIES_GUEST_ERROR)
        fwrite(bytes, 1, size, stderr);
    else if (fwrite(bytes, 1, size, console->guest_output) != size || fflush(console->guest_output) != 0)
        console->write_error = errno;
}

void console_show_progress(run_console *console, const char *text)
{
    if (!console->can_show_progress || console->is_mid_line)
        return;
    fprintf(stderr, ERASE_LINE "%s", text);
    console->shows_progress = true;
}

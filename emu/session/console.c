/* The guest's output is flushed as it comes, so that it keeps its order with notices and survives a kill. */
#include "emu/session/console.h"

#include "emu/io/message.h"
#include "isa/base/text.h"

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
        .filters = {[ARIES_GUEST_OUTPUT].is_on = isatty(fileno(guest_output)),
                    [ARIES_GUEST_ERROR].is_on = isatty(STDERR_FILENO)},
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

static bool goes_on_with(const char *held, char byte)
{
    return held[0] == '\r' ? byte == '\n' : (held[0] & 0xc0) == 0xc0 && (byte & 0xc0) == 0x80;
}

static void put_filtered(console_filter *filter, char byte, FILE *file)
{
    char *held = filter->held;
    if (!goes_on_with(held, byte) || strlen(held) == sizeof filter->held - 1) {
        message_put_escaped(held, file);
        memset(held, 0, sizeof filter->held);
    }
    held[strlen(held)] = byte;
    if (byte == '\n' || byte == '\t' || isa_printable_length(held))
        fputs(held, file);
    else if (byte == '\r' || byte & 0x80)
        return;
    else
        fprintf(file, "\\x%02x", byte);
    memset(held, 0, sizeof filter->held);
}

/* Files and pipes get the guest's bytes as they are. */
static bool put_text(console_filter *filter, const char *bytes, size_t size, FILE *file)
{
    if (!filter->is_on)
        return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
    for (size_t i = 0; i < size; i++)
        put_filtered(filter, bytes[i], file);
    return fflush(file) == 0;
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
        put_text(&console->filters[stream], bytes, size, stderr);
    else if (!put_text(&console->filters[stream], bytes, size, console->guest_output))
        console->write_error = errno;
}

void console_show_progress(run_console *console, const char *text)
{
    if (!console->can_show_progress || console->is_mid_line)
        return;
    fprintf(stderr, ERASE_LINE "%s", text);
    console->shows_progress = true;
}

#include "emu/app/window/captures.h"

#include "emu/io/message.h"
#include "emu/session/film.h"

#include <sys/stat.h>

static path_buffer free_name(const char *extension)
{
    path_buffer path;
    struct stat status;
    unsigned number = 0;
    do
        snprintf(path.text, sizeof path.text, "aries-%04u.%s", ++number, extension);
    while (lstat(path.text, &status) == 0);
    return path;
}

void captures_save_screenshot(aries_machine *machine)
{
    aries_error error;
    path_buffer path = free_name("png");
    if (film_write_still(machine, path.text, &error) || message_error(&error))
        message_note("saved %s", path.text);
}

void captures_start_video(avi_file *video, aries_machine *machine)
{
    aries_error error;
    if (avi_file_open(video, free_name("avi").text, aries_get_picture(machine), &error) || message_error(&error))
        message_note("recording %s", video->path.text);
}

void captures_stop_video(avi_file *video)
{
    aries_error error;
    if (captures_are_filming(video) && (avi_file_close(video, &error) || message_error(&error)))
        message_note("saved %s, %.1f seconds", video->path.text, avi_file_seconds(video));
}

bool captures_add_frame(avi_file *video, aries_machine *machine)
{
    bool has_ended = captures_are_filming(video) && !avi_file_add_picture(video, aries_get_picture(machine));
    if (has_ended)
        captures_stop_video(video);
    return has_ended;
}

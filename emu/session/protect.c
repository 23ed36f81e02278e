#include "emu/session/protect.h"

#include "emu/io/message.h"
#include "emu/io/output_file.h"
#include "emu/machine/machine.h"

bool protect_program(const aries_program *program, aries_error *error)
{
    const program_image *image = &program->image;
    bool is_protected =
        output_file_protect(program->name, "program", error) &&
        (!program->track_file || output_file_protect(program->track_file, "program's disc image", error));
    for (size_t i = 0; is_protected && i < image->file_count; i++)
        is_protected = output_file_protect(image->paths && image->paths[i] ? image->paths[i] : image->files[i],
                                           "program's source", error);
    return is_protected;
}

static void protect_guests_file(const char *path)
{
    aries_error error;
    if (!output_file_protect(path, "file that the program opened", &error))
        message_error(&error);
}

void protect_guests_files(aries_machine *machine)
{
    machine->host.files.on_open = protect_guests_file;
}

#include "emu/session/protect.h"

#include "emu/io/output_file.h"
#include "emu/machine/inspect.h"
#include "emu/machine/machine.h"

bool protect_program(const aries_program *program)
{
    const program_image *image = &program->image;
    bool is_protected = output_file_protect(program->name, "program") &&
                        (!program->track_file || output_file_protect(program->track_file, "program's disc image"));
    for (size_t i = 0; is_protected && i < image->file_count; i++)
        is_protected = output_file_protect(image->files[i], "program's source");
    return is_protected;
}

static void protect_guests_file(const char *path)
{
    output_file_protect(path, "file that the program opened");
}

void protect_guests_files(aries_machine *machine)
{
    machine->host.files.on_open = protect_guests_file;
}

#include "emu/session/source_options.h"

#include "emu/io/message.h"
#include "emu/io/share_folder.h"
#include "emu/machine/machine.h"

asm_options source_options_for_assembler(const source_options *source)
{
    return (asm_options){
        .include_folders = source->folders,
        .include_folder_count = source->folder_count,
        .definitions = source->definitions,
        .definition_count = source->definition_count,
        .share_folder = share_folder(),
    };
}

aries_program *source_options_open(const source_options *source, const char *path, aries_error *error)
{
    asm_options options = source_options_for_assembler(source);
    aries_program *program = program_open(path, &options, error);
    if (program && source->definition_count > 0 && program->image.format != IMAGE_SOURCE)
        message_note("%s: -D has no effect on it, since it is not assembly source", program->name);
    if (program)
        program_find_sources(program, source->source_folders, source->source_folder_count);
    return program;
}

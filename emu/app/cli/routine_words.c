#include "emu/app/cli/routine_words.h"

#include "emu/io/input_file.h"
#include "emu/io/output_file.h"

#include <stdlib.h>

const command_option routine_shared_options[] = {
    {"routine", 0, "LABEL", "the label at which the routine starts"},
    {"cache", 0, NULL, "start as under .cache, for source that is assembled with that option"},
    {INCLUDE_DIR_OPTION},
    {DEFINE_OPTION},
    {0},
};

bool routine_words_read(const command_line *line, named_routine *named)
{
    aries_error error;
    uint8_t *bytes = NULL;
    asm_source *input = &named->input;
    const char *label = command_value(line, "routine");
    *named = (named_routine){0};
    if (!label)
        return message_fail("say which routine, with --routine LABEL");
    if (!source_words_read(line, &named->options))
        return false;
    if (!input_file_read_up_to(line->operands[0], ASM_MAX_FILE_BYTES, &bytes, &input->size, &error))
        return message_error(&error);
    input->name = input_file_name(line->operands[0]);
    input->text = (const char *)bytes;
    input->options = source_options_for_assembler(&named->options);
    input->options.is_cached = command_has(line, "cache");
    if (input->size > 0 && !asm_is_text(bytes, input->size))
        return message_fail("%s: not assembly source", input->name);
    if (!outlined_source_assemble(&named->source, input, &error)) {
        message_put_lines(named->source.messages ? named->source.messages : error.message);
        return false;
    }
    for (size_t i = 0; i < named->source.image.file_count; i++)
        if (!output_file_protect(named->source.image.files[i], "source", &error))
            return message_error(&error);
    return routine_find(&named->routine, &named->source, label, &error) || message_error(&error);
}

void routine_words_free(named_routine *named)
{
    routine_free(&named->routine);
    outlined_source_free(&named->source);
    free((void *)named->input.text);
}

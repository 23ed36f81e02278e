/* Assembles a source file, and keeps its statements. */
#include "emu/tools/analyse/routine.h"

#include <stdlib.h>
#include <string.h>

static void keep_statement(void *context, const asm_statement *given)
{
    outlined_source *source = context;
    asm_statement statement = *given;
    const char **texts[] = {&statement.name, &statement.rest, &statement.names, &statement.file};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_string_chunk_insert_const(source->strings, *texts[i]);
    for (int i = 0; i < statement.operand_count; i++)
        statement.operands[i].text = g_string_chunk_insert_const(source->strings, statement.operands[i].text);
    if (given->outer_text && !source->text) {
        source->size = given->outer_size;
        source->text = g_memdup2(given->outer_text, source->size + 1);
    }
    statement.outer_text = given->outer_text ? source->text : NULL;
    g_array_append_val(source->statements, statement);
}

bool outlined_source_assemble(outlined_source *source, const asm_source *input, aries_error *error)
{
    *source = (outlined_source){
        .name = input->name,
        .statements = g_array_sized_new(FALSE, FALSE, sizeof(asm_statement), 1),
        .strings = g_string_chunk_new(1 << 12),
    };
    size_t length = 0;
    asm_source outlined = *input;
    outlined.options.outliner = (asm_outliner){keep_statement, source};
    outlined.options.messages = open_memstream(&source->messages, &length);
    if (!outlined.options.messages)
        return fail_with(error, "out of memory");
    bool ok = asm_assemble(&outlined, &source->image, error);
    fclose(outlined.options.messages);
    return ok;
}

void outlined_source_free(outlined_source *source)
{
    if (!source->statements)
        return;
    image_free(&source->image);
    g_array_unref(source->statements);
    g_string_chunk_free(source->strings);
    g_free(source->text);
    free(source->messages);
    *source = (outlined_source){0};
}

bool statement_mentions(const asm_statement *statement, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = statement->names; (at = strstr(at, name)); at++)
        if (at > statement->names && at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

bool statement_fail(const asm_statement *statement, aries_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (statement->is_in_macro)
        return fail_with(error, "%s:%u: %s (in the macro used on line %u)", statement->file, statement->line, cause,
                         statement->outer_line);
    return fail_with(error, "%s:%u: %s", statement->file, statement->line, cause);
}

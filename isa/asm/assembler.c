/* Runs the assembler's stages. */
#include "isa/asm/state.h"

#include <stdlib.h>
#include <string.h>

const char ASM_OPTION_FILE[] = "-D";

static void parse_text(assembler *as, void *subject)
{
    const asm_text *text = subject;
    as->place = (asm_place){.order = as->lines_read};
    as->scope = ++as->scope_count;
    asm_parse_file(as, asm_add_file(as, text->name, text->text, text->size));
}

/* Without a value, llama gives one that needs the longest forms. */
static void define_from_options(assembler *as, const char *definition)
{
    as->place = (asm_place){0};
    const char *line = strchr(definition, '=') ? definition : asm_format(as, "%s=$deadbeef", definition);
    if (!asm_is_free_name(asm_copy_text(as, line, strcspn(line, "="))) || strpbrk(line, "\r\n}"))
        asm_stop(as, "-D takes NAME or NAME=VALUE, not '%s'", definition);
    asm_try(as, parse_text, &(asm_text){ASM_OPTION_FILE, line, strlen(line)});
}

static void run_stages(assembler *as, void *subject)
{
    const asm_source *source = as->source;
    const asm_options *options = &source->options;
    asm_start_segments(as);
    for (size_t i = 0; i < options->definition_count; i++)
        define_from_options(as, options->definitions[i]);
    asm_try(as, parse_text, &(asm_text){source->name, source->text, source->size});
    for (size_t i = 0; i < options->later_source_count; i++)
        asm_try(as, parse_text,
                &(asm_text){options->later_sources[i].name, options->later_sources[i].text,
                            options->later_sources[i].size});
    asm_finish_segments(as);
    asm_lay_out(as);
    asm_apply_fixups(as);
    asm_check_layout(as);
    asm_make_image(as, subject);
    if (options->object && as->error_count == 0)
        asm_write_object(as);
    if (options->listing && as->error_count == 0)
        asm_write_listing(as, subject, options->listing);
    if (as->error_count == 0)
        asm_write_outline(as);
}

static void run_to_limit(assembler *as, program_image *image)
{
    jmp_buf on_limit;
    as->on_limit = &on_limit;
    if (setjmp(on_limit) == 0)
        asm_try(as, run_stages, image);
    as->on_limit = as->on_error = NULL;
}

bool asm_assemble(const asm_source *source, program_image *image, aries_error *error)
{
    *image = (program_image){.format = IMAGE_SOURCE, .target_mpe = IMAGE_NO_TARGET};
    assembler *as = calloc(1, sizeof *as);
    if (!as)
        return fail_with(error, "%s: error: out of memory", source->name);
    as->source = source;
    as->stamp = 1;
    as->revision = source->options.revision ? source->options.revision : ASM_LATEST_REVISION;
    as->has_link_base = source->options.link_base != 0;
    as->link_base = as->has_link_base ? source->options.link_base : ASM_LLAMAS_LINK_BASE;
    as->is_cached = source->options.is_cached;
    run_to_limit(as, image);
    asm_report(as, error);
    bool ok = as->error_count == 0;
    asm_free_all(as);
    free(as);
    if (!ok)
        image_free(image);
    return ok;
}

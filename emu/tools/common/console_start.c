/* The rules are those of the BIOS manual (p. 1) and of the SDK's notes on making discs. docs/programs.md lists them. */
#include "emu/tools/common/console_start.h"

#include <string.h>

enum { LARGEST_NUON_CD = 4608 << 10, HEAD_BYTES = 8 };

static void refuse_if(bool is_wrong, const char *reason, console_verdict *verdict)
{
    if (is_wrong && verdict->reason_count < CONSOLE_MOST_REASONS)
        verdict->reasons[verdict->reason_count++] = reason;
}

static bool is_named(const char *path, const char *name)
{
    return any_case_compare(path, name, SIZE_MAX) == 0;
}

static void judge_dvd(const aries_program *program, const disc_layout *layout, console_verdict *verdict)
{
    refuse_if(program->image.wrapper != IMAGE_NUON_RUN, "nuon.run is not signed. The SDK's vmmakeapp signs a program.",
              verdict);
    if (layout) {
        refuse_if(!is_named(layout->program, "NUON/nuon.run"),
                  "nuon.run is in the wrong folder. It has to be in a folder called NUON, at the top of the disc.",
                  verdict);
        refuse_if(layout->is_raw_cd, "This is the image of a CD, and nuon.run starts only a DVD. A CD needs NUON.CD.",
                  verdict);
        refuse_if(layout->is_image && !layout->is_raw_cd && !layout->has_udf,
                  "The file system is ISO 9660, and a console reads a DVD as UDF. Make a UDF or a bridge image.",
                  verdict);
    }
    verdict->left_to_do = !layout             ? "Put it in the folder NUON of a UDF image."
                          : !layout->is_image ? "Make a UDF image of it."
                                              : NULL;
}

static bool has_signed_loader(nuon_disc *rom)
{
    aries_error error;
    const volume_entry *loader = NULL;
    uint8_t head[HEAD_BYTES];
    return disc_find(rom, DISC_FILES, "nuon.run", &loader) == 0 && loader &&
           disc_read(rom, loader, 0, head, sizeof head, &error) == sizeof head && image_is_signed(head, sizeof head);
}

static void judge_cd(const aries_program *program, const disc_layout *layout, console_verdict *verdict)
{
    refuse_if(!program->rom, "NUON.CD is only a renamed program. The SDK's CreateNuonCD makes a real one.", verdict);
    refuse_if(program->rom && program->image.wrapper == IMAGE_NUON_CD && !has_signed_loader(program->rom),
              "NUON.CD has no signed loader. The SDK's CreateNuonCD puts one in.", verdict);
    refuse_if(program->image.rom_size > LARGEST_NUON_CD, "NUON.CD is larger than 4.5 MB.", verdict);
    if (layout) {
        refuse_if(!is_named(layout->program, "NUON.CD"),
                  "NUON.CD is in the wrong folder. It has to be at the top of the disc.", verdict);
        refuse_if(layout->has_udf, "The image has a UDF file system, and a CD has to have ISO 9660 alone.", verdict);
        refuse_if(!layout->is_padded,
                  "The CD has no padding file. Add one of about 15 MB at the top, whose name sorts before NUON.CD.",
                  verdict);
    }
    verdict->left_to_do = !layout ? "Put it at the top of an ISO 9660 image, after a padding file of about 15 MB."
                          : !layout->is_image ? "Make an ISO 9660 image of it."
                                              : NULL;
}

console_verdict console_start_judge(const aries_program *program)
{
    disc_layout on_disc = program->disc ? disc_layout_of(program->disc) : (disc_layout){0};
    const disc_layout *layout = program->disc ? &on_disc : NULL;
    const char *slash = strrchr(program->name, '/');
    const char *name = slash ? slash + 1 : program->name;
    image_wrapper wrapper = program->image.wrapper;
    bool is_dvd = is_named(name, "nuon.run");
    bool is_cd = is_named(name, "NUON.CD");
    console_verdict verdict = {.applies =
                                   is_dvd || is_cd || (layout ? !on_disc.has_start_file : wrapper != IMAGE_UNWRAPPED)};
    verdict.medium = is_dvd ? "DVD" : is_cd ? "CD" : NULL;
    if (is_dvd)
        judge_dvd(program, layout, &verdict);
    else if (is_cd)
        judge_cd(program, layout, &verdict);
    else
        refuse_if(true, "A console starts only NUON/nuon.run on a DVD, or NUON.CD at the top of a CD.", &verdict);
    refuse_if(program->image.format == IMAGE_ELF || program->image.format == IMAGE_SOURCE,
              "The program is not COFF, which is all that a console loads.", &verdict);
    return verdict;
}

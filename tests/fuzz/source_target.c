/* Assembly source, with files to include beside it: assembled, listed, and written in each format. */
#include "isa/asm/assembler.h"
#include "tests/fuzz/targets.h"

#include <stdlib.h>

enum { MOST_WRITTEN_BYTES = 64 << 10 };

static bool is_small(const program_image *image)
{
    uint64_t size = 0;
    for (size_t i = 0; i < image->section_count; i++)
        size += image->sections[i].size;
    return size <= MOST_WRITTEN_BYTES;
}

static void write_each_format(const program_image *image)
{
    fuzz_check_round_trip(image);
    for (int is_raw = 0; is_raw <= 1; is_raw++) {
        uint8_t *bytes = NULL;
        size_t size = 0;
        aries_error ignored;
        if ((is_raw ? image_write_raw : image_write_dump)(image, &bytes, &size, &ignored))
            free(bytes);
    }
}

bool fuzz_source(const uint8_t *bytes, size_t size)
{
    fuzz_write("self.s", bytes, size);
    fuzz_write_text("Part.i", "count = 3\n.macro twice what\n what\n what\n.mend\n");
    char *messages = NULL;
    char *listing = NULL;
    size_t messages_size = 0;
    size_t listing_size = 0;
    asm_source source = {
        .name = "self.s",
        .text = (const char *)bytes,
        .size = size,
        .options.links_as_llama = size % 2,
        .options.messages = open_memstream(&messages, &messages_size),
        .options.listing = size % 4 < 2 ? open_memstream(&listing, &listing_size) : NULL,
    };
    program_image image;
    aries_error error = {""};
    bool is_assembled = asm_assemble(&source, &image, &error);
    ck_assert_msg(is_assembled || *error.message, "it failed without a cause");
    fclose(source.options.messages);
    if (source.options.listing)
        fclose(source.options.listing);
    message_put_lines(messages);
    if (listing)
        fwrite(listing, 1, listing_size, stdout);
    if (is_assembled && is_small(&image))
        write_each_format(&image);
    image_free(&image);
    free(messages);
    free(listing);
    return is_assembled;
}

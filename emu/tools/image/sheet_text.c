#include "emu/tools/image/sheet_text.h"

#include "emu/tools/image/colours.h"
#include "isa/base/bytes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { WORD = 4, WORD_DIGITS = 8, WORDS_A_LINE = 8 };

static void put_words(const uint8_t *bytes, size_t count, sheet_language language, FILE *stream)
{
    for (size_t i = 0; i < count; i++) {
        bool is_first = i % WORDS_A_LINE == 0;
        bool is_last = (i + 1) % WORDS_A_LINE == 0 || i + 1 == count;
        if (language == SHEET_IN_C)
            fprintf(stream, "%s0x%08x,", is_first ? "    " : " ", isa_get32(bytes + WORD * i));
        else
            fprintf(stream, "%s$%08x", is_first ? "        .dc.s   " : ",", isa_get32(bytes + WORD * i));
        if (is_last)
            fputc('\n', stream);
    }
}

static void put_array(const char *name, const char *part, const uint8_t *bytes, size_t count, sheet_language language,
                      FILE *stream)
{
    if (language == SHEET_IN_C)
        fprintf(stream, "\nstatic const unsigned int %s_%s[%zu] __attribute__((unused)) = {\n", name, part, count);
    else
        fprintf(stream, "\n_%s_%s::\n", name, part);
    put_words(bytes, count, language, stream);
    fputs(language == SHEET_IN_C ? "};\n" : "", stream);
}

static void put_heading(const pixel_sheet *sheet, sheet_language language, const char *name, FILE *stream)
{
    bool is_c = language == SHEET_IN_C;
    char upper[SHEET_LONGEST_NAME + 1] = "";
    for (size_t i = 0; i < SHEET_LONGEST_NAME && name[i]; i++)
        upper[i] = (char)toupper((unsigned char)name[i]);
    fprintf(stream, "%s " SHEET_MARK ": type %u, width %u, height %u, frames %u, columns %u, colours %u%s\n",
            is_c ? "/*" : ";", sheet->type, sheet->width, sheet->height, sheet->frames, sheet->columns, sheet->colours,
            is_c ? " */" : "");
    if (is_c)
        fprintf(stream, "#ifndef %s_IMAGE_H\n#define %s_IMAGE_H\n", upper, upper);
    const char *const words[] = {"WIDTH", "HEIGHT", "FRAMES"};
    const uint32_t values[] = {sheet->width, sheet->height, sheet->frames};
    fputc('\n', stream);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        fprintf(stream, "%s%s_%s %s%u\n", is_c ? "#define " : "", upper, words[i], is_c ? "" : "= ", values[i]);
    fputs(is_c ? "" : "\n        .data\n        .align.s\n", stream);
}

static void put_descriptor(const pixel_sheet *sheet, sheet_language language, const char *name, FILE *stream)
{
    char palette[SHEET_LONGEST_NAME + sizeof "__palette"] = "0";
    if (sheet->colours)
        snprintf(palette, sizeof palette, "%s%s_palette", language == SHEET_IN_C ? "" : "_", name);
    if (language == SHEET_IN_C)
        fprintf(stream,
                "\n/* For sprite_load. Include sprite.h first. */\n#ifdef SPRITE_HAS_IMAGES\n"
                "static sprite_image %s_image __attribute__((unused)) = {",
                name);
    else
        fprintf(stream, "\n; For sprite_load\n_%s_image::\n        .dc.s   ", name);
    fprintf(stream, "%u, %u, %u, %u, %d, %u, %s%s_pixels, %s, %u, 0, 0, 0%s\n", sheet->width, sheet->height,
            sheet->frames, sheet->type, colours_has_transparent(sheet), colours_transparent(sheet->type),
            language == SHEET_IN_C ? "" : "_", name, palette, sheet->colours,
            language == SHEET_IN_C ? "};\n#endif\n\n#endif" : "");
}

bool sheet_text_write(const pixel_sheet *sheet, sheet_language language, const char *name, FILE *stream)
{
    size_t size = sheet_packed_size(sheet, WORD);
    uint8_t *bytes = calloc(size + sizeof sheet->palette, 1);
    if (!bytes)
        return false;
    sheet_pack(sheet, WORD, bytes);
    for (size_t i = 0; i < sheet->colours; i++)
        isa_put_bytes(bytes + size + WORD * i, WORD, sheet->palette[i]);
    put_heading(sheet, language, name, stream);
    put_array(name, "pixels", bytes, size / WORD, language, stream);
    if (sheet->colours)
        put_array(name, "palette", bytes + size, sheet->colours, language, stream);
    put_descriptor(sheet, language, name, stream);
    free(bytes);
    return true;
}

bool sheet_text_is_ours(const char *text)
{
    const char *mark = strstr(text, SHEET_MARK ":");
    return mark && (size_t)(mark - text) < strcspn(text, "\r\n");
}

/* Returns 0 if the first line lacks it. */
static uint32_t size_named(const char *text, const char *name)
{
    const char *place = strstr(text, name);
    unsigned long size =
        place && (size_t)(place - text) < strcspn(text, "\r\n") ? strtoul(place + strlen(name), NULL, 10) : 0;
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

/* Only the pixels and the palette are written in hex. Returns what follows the next such word, or NULL. */
static const char *take_word(const char *text, uint32_t *word)
{
    for (; *text; text++) {
        const char *digits = *text == '$' ? text + 1 : text[0] == '0' && text[1] == 'x' ? text + 2 : text;
        if (digits != text && !isalnum((unsigned char)text[-1]) && text[-1] != '_' &&
            strspn(digits, "0123456789abcdefABCDEF") == WORD_DIGITS) {
            *word = (uint32_t)strtoul(digits, NULL, 16);
            return digits + WORD_DIGITS;
        }
    }
    return NULL;
}

static bool read_words(const char *text, pixel_sheet *sheet, uint8_t *bytes, aries_error *error)
{
    size_t pixel_words = sheet_packed_size(sheet, WORD) / WORD;
    size_t count = 0;
    for (uint32_t word = 0; (text = take_word(text, &word)); count++) {
        if (count < pixel_words)
            isa_put_bytes(bytes + WORD * count, WORD, word);
        else if (count - pixel_words < sheet->colours)
            sheet->palette[count - pixel_words] = word;
    }
    sheet_unpack(sheet, WORD, bytes);
    return count == pixel_words + sheet->colours ||
           fail_with(error, "it has %zu words of pixels and palette, and its first line calls for %zu", count,
                     pixel_words + sheet->colours);
}

bool sheet_text_read(const char *text, pixel_sheet *sheet, aries_error *error)
{
    *sheet = (pixel_sheet){size_named(text, "type "),    size_named(text, "width "),
                           size_named(text, "height "),  size_named(text, "frames "),
                           size_named(text, "columns "), .colours = size_named(text, "colours ")};
    if (!sheet_text_is_ours(text))
        return fail_with(error, "its first line does not say '" SHEET_MARK "', so its sizes are not known");
    if (!sheet_allocate(sheet, error))
        return false;
    uint8_t *bytes = calloc(sheet_packed_size(sheet, WORD), 1);
    bool is_read =
        bytes ? read_words(text + strcspn(text, "\r\n"), sheet, bytes, error) : fail_with(error, "out of memory");
    free(bytes);
    return is_read;
}

#include "emu/tools/image/image_files.h"

#include "emu/io/input_file.h"
#include "emu/io/message.h"
#include "emu/io/output_file.h"
#include "emu/tools/image/sheet_text.h"
#include "isa/base/bytes.h"
#include "isa/base/encoding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { RGBA = 4, ENTRY_BYTES = 4 };

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

image_form image_files_form_of(const char *path)
{
    static const char *const extensions[] = {".s", ".h", ".bin", ".png"};
    image_form form = FORM_ASSEMBLY;
    while (form < FORM_UNKNOWN && strcasecmp(extension_of(path), extensions[form]) != 0)
        form++;
    return form;
}

static path_buffer palette_path(const image_request *request, const char *pixels)
{
    path_buffer path;
    if (request->palette)
        snprintf(path.text, sizeof path.text, "%s", request->palette);
    else
        snprintf(path.text, sizeof path.text, "%.*s.clut", (int)(extension_of(pixels) - pixels), pixels);
    return path;
}

static bool cut_into_cells(const image_request *request, uint32_t width, uint32_t height, pixel_sheet *sheet,
                           aries_error *error)
{
    sheet->width = request->cell_width ? request->cell_width : width;
    sheet->height = request->cell_height ? request->cell_height : height;
    if (width % sheet->width != 0 || height % sheet->height != 0)
        return fail_with(error, "its %ux%u pixels are not a whole number of cells of %ux%u", width, height,
                         sheet->width, sheet->height);
    sheet->columns = width / sheet->width;
    sheet->frames = sheet->columns * (height / sheet->height);
    return sheet_allocate(sheet, error);
}

static bool read_png(const image_request *request, const uint8_t *bytes, size_t size, pixel_sheet *sheet,
                     aries_error *error)
{
    video_png picture;
    if (!video_decode_png(bytes, size, &picture))
        return fail_with(error, "cannot read it as a PNG: %s", picture.flaw);
    size_t keyed = 0;
    bool is_read = cut_into_cells(request, (uint32_t)picture.width, (uint32_t)picture.height, sheet, error) &&
                   colours_from_png(&picture, request->key, sheet, &keyed, error);
    if (is_read && request->key.kind == KEY_COLOUR && keyed == 0)
        message_note("%s: no pixel has the key's colour, #%06x", input_file_name(request->input), request->key.rgb);
    free(picture.pixels);
    free(picture.notes);
    return is_read;
}

static bool read_palette(const image_request *request, pixel_sheet *sheet, aries_error *error)
{
    path_buffer path = palette_path(request, request->input);
    uint8_t *bytes = NULL;
    size_t size = 0;
    aries_error cause;
    if (!input_file_read(path.text, &bytes, &size, &cause))
        return fail_with(error, "type %u needs a palette, which --palette names: %s", sheet->type, cause.message);
    bool is_palette = size % ENTRY_BYTES == 0 && size <= sizeof sheet->palette;
    for (; is_palette && sheet->colours < size / ENTRY_BYTES; sheet->colours++)
        sheet->palette[sheet->colours] = isa_get32(bytes + (size_t)ENTRY_BYTES * sheet->colours);
    free(bytes);
    return is_palette ||
           fail_with(error, "%s is not a palette of up to %d 32-bit colours", path.text, SHEET_MOST_COLOURS);
}

static bool read_raw(const image_request *request, const uint8_t *bytes, size_t size, pixel_sheet *sheet,
                     aries_error *error)
{
    uint32_t width = request->width ? request->width : request->cell_width;
    if (!width)
        return fail_with(error, "raw pixels do not say how wide they are: give --width or --cell");
    sheet->width = request->cell_width ? request->cell_width : width;
    size_t row_bytes = sheet_row_bytes(sheet, 1) * (width < sheet->width ? 1 : width / sheet->width);
    if (size == 0 || size % row_bytes != 0)
        return fail_with(error, "its %zu bytes are not a whole number of rows of %u pixels of type %u", size, width,
                         sheet->type);
    if (!cut_into_cells(request, width, (uint32_t)(size / row_bytes), sheet, error))
        return false;
    sheet_unpack(sheet, 1, bytes);
    return !sheet_has_palette(sheet->type) || read_palette(request, sheet, error);
}

static bool read_text(const image_request *request, const uint8_t *bytes, size_t size, pixel_sheet *sheet,
                      aries_error *error)
{
    decoded_text decoded = encoding_decode(bytes, size, UNMARKED_IS_RECOGNISED);
    bool is_read = decoded.text ? sheet_text_read(decoded.text, sheet, error) : fail_with(error, "out of memory");
    free(decoded.text);
    bool has_other_cells =
        request->cell_width && (request->cell_width != sheet->width || request->cell_height != sheet->height);
    if (is_read && ((request->type && request->type != sheet->type) || has_other_cells))
        return fail_with(error, "it has cells of %ux%u and type %u, which cannot be changed; start from a PNG",
                         sheet->width, sheet->height, sheet->type);
    return is_read;
}

bool image_files_read(const image_request *request, pixel_sheet *sheet, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    *sheet = (pixel_sheet){.type = request->type ? request->type : SHEET_32_BITS};
    if (!input_file_read(request->input, &bytes, &size, error))
        return false;
    aries_error cause;
    image_form form = image_files_form_of(request->input);
    bool is_png = content_kind_of_bytes(bytes, size) == CONTENT_PICTURE;
    bool is_read = false;
    if (form == FORM_PNG || (is_png && form != FORM_RAW) || (form == FORM_UNKNOWN && !request->width))
        is_read = read_png(request, bytes, size, sheet, &cause);
    else
        is_read =
            (form == FORM_RAW || form == FORM_UNKNOWN ? read_raw : read_text)(request, bytes, size, sheet, &cause);
    free(bytes);
    return is_read || fail_with(error, "%s: %s", input_file_name(request->input), cause.message);
}

static bool was_made_here(const char *path, image_form form)
{
    aries_error error;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size, &error))
        return false;
    video_png picture = {0};
    bool is_ours = form == FORM_PNG ? video_decode_png(bytes, size, &picture) && picture.notes &&
                                          strcmp(picture.notes, SHEET_MARK) == 0
                                    : sheet_text_is_ours((const char *)bytes);
    free(picture.pixels);
    free(picture.notes);
    free(bytes);
    return is_ours;
}

/* Art and source that somebody made have the same extensions as these outputs. */
static bool may_replace(const char *path, image_form form, aries_error *error)
{
    struct stat status;
    return form == FORM_RAW || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
           was_made_here(path, form) ||
           fail_with(error, "%s was not made by 'aries image', so it is not replaced; remove it, or name another file",
                     path);
}

static bool write_png(const image_request *request, const pixel_sheet *sheet, aries_error *error)
{
    aries_error cause;
    uint8_t *rgba = colours_to_rgba(sheet, request->key, &cause);
    if (!rgba)
        return fail_with(error, "%s: %s", input_file_name(request->input), cause.message);
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool is_written =
        video_encode_noted_png(rgba, (int)(sheet->columns * sheet->width),
                               (int)(sheet->frames / sheet->columns * sheet->height), RGBA, SHEET_MARK, &bytes, &size)
            ? output_file_write_as(request->output, CONTENT_PICTURE, bytes, size, error)
            : fail_with(error, "%s: the picture is too tall for a PNG", request->output);
    free(bytes);
    free(rgba);
    return is_written;
}

static bool write_palette(const image_request *request, const pixel_sheet *sheet, aries_error *error)
{
    path_buffer path = palette_path(request, request->output);
    uint8_t bytes[sizeof sheet->palette];
    for (size_t i = 0; i < sheet->colours; i++)
        isa_put_bytes(bytes + ENTRY_BYTES * i, ENTRY_BYTES, sheet->palette[i]);
    if (output_file_replaces(path.text, request->output))
        return fail_with(error, "%s: the pixels and the palette need a file each", path.text);
    if (!output_file_write_as(path.text, CONTENT_FREE_FORM, bytes, (size_t)ENTRY_BYTES * sheet->colours, error))
        return false;
    if (!request->palette)
        message_note("the palette is in %s", path.text);
    return true;
}

static bool write_raw(const image_request *request, const pixel_sheet *sheet, aries_error *error)
{
    size_t size = sheet_packed_size(sheet, 1);
    uint8_t *bytes = calloc(size, 1);
    if (!bytes)
        return fail_with(error, "out of memory");
    sheet_pack(sheet, 1, bytes);
    bool is_written = output_file_check_as(request->output, CONTENT_FREE_FORM, error) &&
                      (!sheet_has_palette(sheet->type) || write_palette(request, sheet, error)) &&
                      output_file_write_as(request->output, CONTENT_FREE_FORM, bytes, size, error);
    free(bytes);
    return is_written;
}

static void make_identifier(const image_request *request, char name[SHEET_LONGEST_NAME + 1])
{
    const char *slash = strrchr(request->output, '/');
    const char *text = request->name ? request->name : slash ? slash + 1 : request->output;
    int length = (int)(request->name ? strlen(text) : (size_t)(extension_of(text) - text));
    snprintf(name, SHEET_LONGEST_NAME + 1, "%s%.*s", isalpha((unsigned char)*text) || *text == '_' ? "" : "image_",
             length, text);
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
}

static bool write_text(const image_request *request, const pixel_sheet *sheet, sheet_language language,
                       aries_error *error)
{
    char name[SHEET_LONGEST_NAME + 1];
    make_identifier(request, name);
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool is_made = stream && sheet_text_write(sheet, language, name, stream) && !ferror(stream);
    bool is_written = stream && fclose(stream) == 0 && is_made
                          ? output_file_write_as(request->output, CONTENT_SOURCE, text, size, error)
                          : fail_with(error, "out of memory");
    free(text);
    return is_written;
}

bool image_files_write(const image_request *request, const pixel_sheet *sheet, aries_error *error)
{
    image_form form = image_files_form_of(request->output);
    if (!output_file_protect(request->input, "image that is being converted", error) ||
        !may_replace(request->output, form, error))
        return false;
    switch (form) {
    case FORM_PNG: return write_png(request, sheet, error);
    case FORM_RAW: return write_raw(request, sheet, error);
    default: return write_text(request, sheet, form == FORM_HEADER ? SHEET_IN_C : SHEET_IN_ASSEMBLY, error);
    }
}

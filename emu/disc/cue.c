/* Only FILE, TRACK and INDEX matter here. The files of audio tracks are never opened, so they may be missing. */
#include "emu/disc/cue.h"

#include "emu/disc/volume.h"
#include "isa/base/encoding.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRACKS = 99, AUDIO_SECTOR_BYTES = 2352, GRAPHICS_SECTOR_BYTES = 2448, FRAMES_A_SECOND = 75 };

static const char blanks[] = " \t", line_ends[] = "\r\n", digits[] = "0123456789";

typedef struct {
    const char *file;
    bool is_data;
    uint32_t sector_bytes;
    uint64_t start, end; /* offsets in the file; the end is UINT64_MAX for its last track */
} cue_track;

typedef struct {
    cue_track tracks[MOST_TRACKS];
    size_t track_count, file_count;

    /* The current file, and its last index. The sectors after that have the size of its track's. */
    const char *file;
    uint64_t frame, offset;
    cue_track *indexed;
} cue_sheet;

/* As much as a sheet may be. The caller frees the text. */
static char *read_text(byte_source *source, aries_error *error)
{
    size_t size = source_bytes_at(source, 0, CUE_MOST_BYTES);
    char *bytes = malloc(size + 1);
    bool is_read = !bytes || source_read(source, 0, bytes, size, error);
    char *text = bytes && is_read ? encoding_decode(bytes, size, UNMARKED_IS_KEPT).text : NULL;
    if (is_read && !text)
        fail_with(error, "out of memory");
    free(bytes);
    return text;
}

/* What follows the keyword, or NULL if the text does not start with it. */
static char *after_keyword(char *text, const char *keyword)
{
    size_t length = strlen(keyword);
    text += strspn(text, blanks);
    if (any_case_compare(text, keyword, length) != 0 || (text[length] && !strchr(" \t\"", text[length])))
        return NULL;
    return text + length + strspn(text + length, blanks);
}

/* Assembly source starts with one of these words only to define it. */
static bool is_first_statement(char *line)
{
    static const char *const keywords[] = {"FILE",  "REM",       "CATALOG",    "CDTEXTFILE",
                                           "TITLE", "PERFORMER", "SONGWRITER", "TRACK"};
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        const char *operand = after_keyword(line, keywords[i]);
        if (operand && *operand != '=' && *operand != ':')
            return true;
    }
    return false;
}

/* A batch file or a note may start as a sheet does, so it has to name a file or a track too. */
static bool reads_as_sheet(char *text)
{
    char *rest = NULL;
    char *line = strtok_r(text, line_ends, &rest);
    while (line && strchr(";/#", line[strspn(line, blanks)]))
        line = strtok_r(NULL, line_ends, &rest);
    if (!line || !is_first_statement(line))
        return false;
    for (; line; line = strtok_r(NULL, line_ends, &rest)) {
        const char *file = after_keyword(line, "FILE");
        const char *track = after_keyword(line, "TRACK");
        if ((file && *file == '"') || (track && strspn(track, digits) > 0))
            return true;
    }
    return false;
}

bool cue_is_sheet(byte_source *source, bool *is_sheet, aries_error *error)
{
    char *text = read_text(source, error);
    if (!text)
        return false;
    *is_sheet = reads_as_sheet(text);
    free(text);
    return true;
}

/* A name without quotes may have spaces too, so it runs up to the file's type. */
static bool parse_file(cue_sheet *sheet, char *operands)
{
    bool is_quoted = *operands == '"' || *operands == '\'';
    char *end = operands + strlen(operands);
    while (end > operands && strchr(blanks, end[-1]))
        *--end = '\0';
    if (is_quoted) {
        end = strchr(operands + 1, *operands);
        end = *operands == '"' ? end : strrchr(operands + 1, *operands);
    } else if (strpbrk(operands, blanks)) {
        while (!strchr(blanks, end[-1]))
            end--;
        while (strchr(blanks, end[-1]))
            end--;
    }
    if (!end)
        return false;
    *end = '\0';
    sheet->file = operands + is_quoted;
    sheet->file_count++;
    sheet->frame = sheet->offset = 0;
    sheet->indexed = NULL;
    return *sheet->file;
}

static bool parse_track(cue_sheet *sheet, char *operands)
{
    char *type = operands + strspn(operands, digits);
    type += strspn(type, blanks);
    if (type == operands || !*type || !sheet->file || sheet->track_count == MOST_TRACKS)
        return false;
    bool has_graphics = after_keyword(type, "CDG");
    const char *slash = strchr(type, '/');
    unsigned long bytes = slash          ? strtoul(slash + 1, NULL, 10)
                          : has_graphics ? GRAPHICS_SECTOR_BYTES
                                         : AUDIO_SECTOR_BYTES;
    bool is_data = !has_graphics && !after_keyword(type, "AUDIO");
    sheet->tracks[sheet->track_count++] = (cue_track){sheet->file, is_data, (uint32_t)bytes, 0, UINT64_MAX};
    return bytes >= DISC_SECTOR_BYTES && bytes <= GRAPHICS_SECTOR_BYTES;
}

/* Index 0 is a pregap, and index 1 is where the track starts, which may be in the next file. */
static bool parse_index(cue_sheet *sheet, char *operands)
{
    uint64_t numbers[4]; /* the index, minutes, seconds and frames */
    for (int i = 0; i < 4; i++) {
        operands += strspn(operands, i < 2 ? blanks : ":");
        size_t length = strspn(operands, digits);
        if (length == 0 || length > 3)
            return false;
        numbers[i] = strtoul(operands, &operands, 10);
    }
    uint64_t frame = (numbers[1] * 60 + numbers[2]) * FRAMES_A_SECOND + numbers[3];
    if (sheet->track_count == 0 || frame < sheet->frame)
        return false;
    cue_track *track = &sheet->tracks[sheet->track_count - 1];
    sheet->offset += (frame - sheet->frame) * (sheet->indexed ? sheet->indexed : track)->sector_bytes;
    sheet->frame = frame;
    if (sheet->indexed && sheet->indexed != track)
        sheet->indexed->end = sheet->offset;
    sheet->indexed = track;
    if (numbers[0] == 1) {
        track->file = sheet->file;
        track->start = sheet->offset;
    }
    return true;
}

static bool parse(cue_sheet *sheet, char *text, aries_error *error)
{
    static const struct {
        const char *keyword, *example;
        bool (*parse)(cue_sheet *sheet, char *operands);
    } statements[] = {
        {"FILE", "FILE \"disc.bin\" BINARY", parse_file},
        {"TRACK", "TRACK 01 MODE1/2352, after a FILE and at most 99 times", parse_track},
        {"INDEX", "INDEX 01 00:00:00, after a TRACK and in order of time", parse_index},
    };
    for (int number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, line_ends);
        text = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
        *end = '\0';
        for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
            char *operands = after_keyword(line, statements[i].keyword);
            if (operands && !statements[i].parse(sheet, operands))
                return fail_with(error, "line %d of the cue sheet should be like %s", number, statements[i].example);
        }
    }
    return true;
}

static const char *last_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, "/\\"));)
        path = separator + 1;
    return path;
}

typedef struct {
    const char *name;
    cue_opener *open;
    void *context;
} sheet_folder;

/* Sheets keep the folder that they were made in, and the old name of an image that was renamed along with them. */
static byte_source *open_file(const cue_sheet *sheet, const char *file, const sheet_folder *folder, aries_error *error)
{
    const char *own = last_name(folder->name);
    const char *own_extension = strrchr(own, '.');
    const char *extension = strrchr(last_name(file), '.');
    char renamed[VOLUME_PATH_BYTES] = "";
    if (sheet->file_count == 1 && own_extension && extension)
        snprintf(renamed, sizeof renamed, "%.*s%s", (int)(own_extension - own), own, extension);
    const char *const paths[] = {file, last_name(file), renamed};
    error->message[0] = '\0';
    for (size_t i = 0; i < sizeof paths / sizeof *paths && !error->message[0]; i++) {
        char tidy[VOLUME_PATH_BYTES];
        byte_source *source =
            volume_tidy_path(paths[i], tidy) && *tidy ? folder->open(folder->context, tidy, error) : NULL;
        if (source)
            return source;
    }
    if (!error->message[0])
        fail_with(error, "there is no such file in the sheet's folder");
    return NULL;
}

/* Takes over the file. Leaves the error empty if the track only lacks a file system. */
static byte_source *image_in(byte_source *file, const cue_track *track, aries_error *error)
{
    uint64_t end = track->end < file->size ? track->end : file->size;
    byte_source *part = source_of_part(file, track->start, end > track->start ? end - track->start : 1, error);
    if (!part) {
        source_free(file);
        return NULL;
    }
    part->owned = file;
    file_kind kind = KIND_OTHER;
    if (identify_source(part, &kind, error) && identify_is_image(kind))
        return part;
    source_free(part);
    return NULL;
}

static byte_source *find_image(const cue_sheet *sheet, const sheet_folder *folder, aries_error *error)
{
    fail_with(error, "the cue sheet lists no data track, so its disc image holds no NUON program");
    for (size_t i = sheet->track_count; i-- > 0;) {
        const cue_track *track = &sheet->tracks[i];
        if (!track->is_data)
            continue;
        aries_error cause;
        byte_source *file = open_file(sheet, track->file, folder, &cause);
        byte_source *image = file ? image_in(file, track, &cause) : NULL;
        if (image)
            return image;
        fail_with(error, "the cue sheet's disc image %s: %s", track->file,
                  cause.message[0] ? cause.message : "its data track " IDENTIFY_NO_FILE_SYSTEM);
        if (cause.message[0])
            break;
    }
    return NULL;
}

byte_source *cue_open_track(byte_source *sheet, const char *name, cue_opener *open, void *context, aries_error *error)
{
    cue_sheet parsed = {0};
    bool is_small = sheet->size <= CUE_MOST_BYTES ||
                    fail_with(error, "too large: the limit on a cue sheet is %d KB", CUE_MOST_BYTES >> 10);
    char *text = is_small ? read_text(sheet, error) : NULL;
    source_free(sheet);
    byte_source *image =
        text && parse(&parsed, text, error) ? find_image(&parsed, &(sheet_folder){name, open, context}, error) : NULL;
    free(text);
    return image;
}

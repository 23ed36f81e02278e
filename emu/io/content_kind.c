/*
 * A file of a format that Aries writes is known by its first bytes, and any other by its name. So a damaged
 * "report.json" may be replaced by a report, and "notes" may not.
 */
#include "emu/io/content_kind.h"

#include "isa/asm/assembler.h"
#include "isa/object/image.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { HEAD_BYTES = 4096, ELF_AT_BYTE_ORDER = 5, ELF_BIG_ENDIAN = 2 };

/* A raw CD image is called .bin, as raw code is. */
static const uint8_t cd_sector_start[] = {0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0};

static const struct {
    const char *noun;
    const char *names; /* extensions, or whole names, with a space after each */
    const char *start; /* of the file */
    const char *mark;  /* somewhere near its start */
    bool is_binary;
} kinds[CONTENT_KINDS] = {
    [CONTENT_UNDECLARED] = {.noun = "this output"},
    [CONTENT_FREE_FORM] = {.noun = "this output"},
    [CONTENT_TEXT] = {.noun = "text"},
    [CONTENT_DATA] = {"other data", .is_binary = true},
    [CONTENT_SOURCE] = {"source code", .names = ".s .i .asm .inc .c .h .cc .cpp .hpp .ld .mk .sh .py makefile "},
    [CONTENT_DOCUMENT] = {"a document",
                          .names = ".md .ini .cfg .toml .yml .yaml .pdf .odt .docx .jpg .jpeg .gif .tga .bmp "},
    [CONTENT_DISC] = {"a disc or an archive", .names = ".iso .img .udf .cue .zip .7z .gz .tar ", .start = "PK\3\4",
                      .is_binary = true},
    [CONTENT_PROGRAM] = {"a program", .names = ".cof .coff .elf .o .run .cd .bin .hex ",
                         .start = "// entry point: ", .is_binary = true},
    [CONTENT_PICTURE] = {"a picture", .names = ".png ", .start = "\x89PNG", .is_binary = true},
    [CONTENT_SOUND] = {"a sound file", .names = ".wav ", .start = "RIFF", .is_binary = true},
    [CONTENT_FILM] = {"a video stream", .names = ".y4m ", .start = "YUV4MPEG2 ", .is_binary = true},
    [CONTENT_STATE] = {"a saved state", .names = ".state ", .start = "ARIESTAT", .is_binary = true},
    [CONTENT_FLASH] = {"a file of game saves", .names = ".flash .srm ", .start = "ARIESNVM", .is_binary = true},
    [CONTENT_JSON] = {"JSON", .names = ".json "},
    [CONTENT_PAGE] = {"a web page", .names = ".html .htm ", .start = "<!DOCTYPE html>"},
    [CONTENT_JUNIT] = {"test results", .start = "<?xml", .mark = "<testsuite"},
    [CONTENT_CALL_GRAPH] = {"a call graph", .names = ".callgrind ", .start = "# callgrind format"},
    [CONTENT_LISTING] = {"a listing", .names = ".lst ", .start = "address   bytes "},
    [CONTENT_INPUT_SCRIPT] = {"an input script", .names = ".input ", .start = "# To replay all of it"},
    [CONTENT_FRAME_LOG] = {"a frame log", .start = "frame,flips,"},
};

const char *content_kind_noun(content_kind kind)
{
    return kinds[kind].noun;
}

bool content_kind_is_binary(content_kind kind)
{
    return kinds[kind].is_binary;
}

static const char *after_spaces(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    return text;
}

/* A packet of assembly source may begin with a brace too, but no quotation mark follows it. */
static bool is_json(const char *text)
{
    text = after_spaces(text);
    return *text == '{' && *after_spaces(text + 1) == '"';
}

/* The host's own programs are ELF too, but little-endian. */
static bool is_program(const uint8_t *head, size_t size)
{
    return image_has_magic(head, size) && (head[0] != 0x7f || head[ELF_AT_BYTE_ORDER] == ELF_BIG_ENDIAN);
}

content_kind content_kind_of_bytes(const void *bytes, size_t size)
{
    char head[HEAD_BYTES + 1] = "";
    size = size < HEAD_BYTES ? size : HEAD_BYTES;
    if (size == 0)
        return CONTENT_TEXT;
    memcpy(head, bytes, size);
    for (content_kind kind = 0; kind < CONTENT_KINDS; kind++)
        if (kinds[kind].start && strncmp(head, kinds[kind].start, strlen(kinds[kind].start)) == 0 &&
            (!kinds[kind].mark || strstr(head, kinds[kind].mark)))
            return kind;
    if (memcmp(head, cd_sector_start, sizeof cd_sector_start) == 0)
        return CONTENT_DISC;
    if (!asm_is_text(bytes, size))
        return is_program((const uint8_t *)head, size) ? CONTENT_PROGRAM : CONTENT_DATA;
    return is_json(head) ? CONTENT_JSON : CONTENT_TEXT;
}

content_kind content_kind_of(const char *path)
{
    uint8_t head[HEAD_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file)
        return CONTENT_DATA;
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    return content_kind_of_bytes(head, size);
}

/* Returns `otherwise` if the name says nothing. */
static content_kind kind_named(const char *path, content_kind otherwise)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    const char *ending = dot ? dot : name;
    size_t length = strlen(ending);
    for (content_kind kind = 0; kind < CONTENT_KINDS; kind++)
        for (const char *word = kinds[kind].names; word && *word; word = strchr(word, ' ') + 1)
            if (strcspn(word, " ") == length && strncasecmp(word, ending, length) == 0)
                return kind;
    return otherwise;
}

static bool has_no_format(content_kind kind)
{
    return kind == CONTENT_TEXT || kind == CONTENT_DATA;
}

bool content_kind_may_replace(content_kind kind, const char *path, content_kind *other)
{
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0)
        return true;
    content_kind held = content_kind_of(path);
    if (kind == CONTENT_FREE_FORM) { /* an earlier one may begin like anything */
        bool is_precious = held == CONTENT_DISC || held == CONTENT_STATE || held == CONTENT_FLASH;
        *other = is_precious ? held : kind_named(path, kinds[held].is_binary ? held : CONTENT_TEXT);
        return has_no_format(*other) || *other == CONTENT_PROGRAM;
    }
    *other = has_no_format(held) ? kind_named(path, held) : held;
    return *other == kind || (kind == CONTENT_PROGRAM && *other == CONTENT_DATA) /* raw code */;
}

/*
 * A file that a console starts, nuon.run or else NUON.CD or its cd_app.cof, stands for its whole disc: the other
 * programs there are its own parts. Outside discs, contents decide. So an image is never searched from end to end if it
 * has such a file.
 */
#include "emu/disc/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char nuon_folder[] = "NUON/";

/* The worst first. Only the files of the best rank are offered. A cue sheet is needed only if its image is not found.
 */
typedef enum { RANK_NONE, RANK_UNREADABLE, RANK_ARCHIVE, RANK_CUE_SHEET, RANK_PROGRAM } file_rank;

typedef struct {
    const volume_entry *start; /* the file that starts the disc which this file is on, or NULL */
    file_rank rank;
} file_standing;

/* Damage can hide what a file is, so files are verified as they are ranked, up to this much in all. */
enum { MOST_VERIFIED_BYTES = 256 << 20 };

enum { LAST_LINE_BYTES = 32, LONGEST_SHOWN_NAME = 300 };

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static bool is_in_nuon_folder(const char *path)
{
    size_t folder = folder_length(path);
    size_t length = strlen(nuon_folder);
    return folder >= length && any_case_compare(path + folder - length, nuon_folder, length) == 0 &&
           (folder == length || path[folder - length - 1] == '/');
}

/* How much of the path is the top of the disc that this file would start. */
static size_t disc_length(const char *path)
{
    return folder_length(path) - (is_in_nuon_folder(path) ? strlen(nuon_folder) : 0);
}

/* 0 if a console would not start it. The higher goes first. */
static int start_order(const char *path)
{
    static const char *const names[] = {"cd_app.cof", "NUON.CD", "nuon.run"};
    for (int i = 0; i < (int)(sizeof names / sizeof *names); i++)
        if (any_case_compare(path + folder_length(path), names[i], SIZE_MAX) == 0)
            return 1 + 2 * i + is_in_nuon_folder(path);
    return 0;
}

static bool goes_before(const volume_entry *a, const volume_entry *b)
{
    size_t a_length = disc_length(a->path);
    size_t b_length = disc_length(b->path);
    return a_length != b_length ? a_length < b_length : start_order(a->path) > start_order(b->path);
}

static bool is_under(const disc_volume *volume, const volume_entry *entry, const char *prefix)
{
    return entry && entry < volume->entries + volume->count &&
           any_case_compare(entry->path, prefix, strlen(prefix)) == 0;
}

static void claim_disc(const disc_volume *volume, const volume_entry *start, file_standing *standings)
{
    char top[VOLUME_PATH_BYTES];
    snprintf(top, sizeof top, "%.*s", (int)disc_length(start->path), start->path);
    const volume_entry *holder = standings[start - volume->entries].start;
    if (holder && !goes_before(start, holder))
        return;
    for (const volume_entry *entry = volume_first_under(volume, top); is_under(volume, entry, top); entry++)
        standings[entry - volume->entries].start = start;
}

static file_rank rank_by_contents(disc_volume *volume, const volume_entry *entry, uint64_t *verified_bytes)
{
    if (!entry->path[folder_length(entry->path)])
        return RANK_NONE;
    bool is_verified = *verified_bytes + entry->size <= MOST_VERIFIED_BYTES;
    *verified_bytes += is_verified ? entry->size : 0;
    aries_error cause;
    file_kind kind = KIND_OTHER;
    byte_source *source = volume->open(volume, entry, &cause);
    bool is_read =
        source && (!is_verified || volume_verify(volume, entry, &cause)) && identify_source(source, &kind, &cause);
    source_free(source);
    if (!is_read) {
        volume_remark(volume, "%s cannot be read: %s", entry->path, cause.message);
        return RANK_UNREADABLE;
    }
    if (kind == KIND_CUE_SHEET)
        return RANK_CUE_SHEET;
    return kind == KIND_OTHER ? RANK_NONE : identify_is_archive(kind) ? RANK_ARCHIVE : RANK_PROGRAM;
}

/* Returns the best rank. */
static file_rank rank_all(disc_volume *volume, const char *prefix, file_standing *standings)
{
    const volume_entry *first = volume_first_under(volume, prefix);
    for (const volume_entry *entry = first; is_under(volume, entry, prefix); entry++)
        if (start_order(entry->path))
            claim_disc(volume, entry, standings);
    file_rank best = RANK_NONE;
    uint64_t verified_bytes = 0;
    for (const volume_entry *entry = first; is_under(volume, entry, prefix); entry++) {
        file_standing *standing = &standings[entry - volume->entries];
        if (standing->start)
            standing->rank = standing->start == entry ? RANK_PROGRAM : RANK_NONE;
        else
            standing->rank = rank_by_contents(volume, entry, &verified_bytes);
        best = standing->rank > best ? standing->rank : best;
    }
    return best;
}

void choice_append(char *text, size_t room, const char *more)
{
    size_t length = strlen(text);
    for (; *more && length + 1 < room; more++)
        text[length++] = (char)(*more == '\n' || *more == '\t' ? '?' : *more);
    text[length] = '\0';
}

/* The message leaves room for the volume's name to be put before it. */
static void offer(const disc_volume *volume, const file_standing *standings, file_rank best, size_t count,
                  const char *name, aries_error *error)
{
    char *text = error->message;
    size_t room = sizeof error->message - LAST_LINE_BYTES - strnlen(name, LONGEST_SHOWN_NAME);
    fail_with(error, "it holds %zu %s; choose one by giving its path:", count,
              best == RANK_ARCHIVE ? "archives" : "programs");
    for (size_t i = 0; i < volume->count; i++) {
        if (standings[i].rank != best)
            continue;
        char line[sizeof error->message];
        snprintf(line, sizeof line, "\n  %s/", name);
        choice_append(line, sizeof line, volume->entries[i].path);
        size_t length = strlen(text);
        if (length + strlen(line) >= room) {
            snprintf(text + length, LAST_LINE_BYTES, "\n  and %zu more", count);
            return;
        }
        memcpy(text + length, line, strlen(line) + 1);
        count--;
    }
}

const volume_entry *choice_make(disc_volume *volume, const char *prefix, const char *name, aries_error *error)
{
    file_standing *standings = calloc(volume->count + 1, sizeof *standings);
    if (!standings) {
        fail_with(error, "out of memory");
        return NULL;
    }
    file_rank best = rank_all(volume, prefix, standings);
    const volume_entry *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < volume->count && best != RANK_NONE; i++)
        if (standings[i].rank == best && count++ == 0)
            chosen = &volume->entries[i];
    if (!chosen) {
        fail_with(error, "no NUON program in this %s: it has no nuon.run, NUON.CD, COFF or ELF file, or disc image",
                  identify_name(*prefix ? KIND_FOLDER : volume->kind));
    } else if (count > 1 && best != RANK_UNREADABLE) { /* opening an unreadable one gives the cause */
        offer(volume, standings, best, count, name, error);
        chosen = NULL;
    }
    free(standings);
    return chosen;
}

void choice_files_folder(const disc_volume *volume, const volume_entry *program, char folder[VOLUME_PATH_BYTES])
{
    int length = (int)folder_length(program->path);
    char beside[VOLUME_PATH_BYTES + sizeof nuon_folder];
    snprintf(beside, sizeof beside, "%.*s%s", length, program->path, nuon_folder);
    const volume_entry *inside = is_in_nuon_folder(program->path) ? NULL : volume_first_under(volume, beside);
    snprintf(folder, VOLUME_PATH_BYTES, "%.*s", inside ? (int)strlen(beside) : length,
             (inside ? inside : program)->path);
}

size_t choice_top_length(const disc_volume *volume, const char *folder)
{
    return identify_is_image(volume->kind) && !is_in_nuon_folder(folder) ? 0 : disc_length(folder);
}

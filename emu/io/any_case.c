#include "emu/io/any_case.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utf8proc.h>

/* Frees `wanted`, which may be NULL. */
static bool find_in_any_case(utf8proc_uint8_t *wanted, char path[PATH_MAX])
{
    char *pattern = wanted ? calloc(strlen((char *)wanted) + 1, sizeof "[aA]") : NULL;
    if (!pattern) {
        free(wanted);
        return false;
    }
    char *end = pattern;
    for (const unsigned char *at = wanted; *at; at++) {
        if (isalpha(*at))
            end += sprintf(end, "[%c%c]", tolower(*at), toupper(*at));
        else
            end += sprintf(end, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    }
    glob_t found = {0};
    bool is_found = glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1 && strlen(found.gl_pathv[0]) < PATH_MAX;
    if (is_found)
        snprintf(path, PATH_MAX, "%s", found.gl_pathv[0]);
    globfree(&found);
    free(pattern);
    free(wanted);
    return is_found;
}

/* An accent may be part of its letter or follow it, as macOS has it. */
void any_case_find(char path[PATH_MAX])
{
    const utf8proc_uint8_t *typed = (const utf8proc_uint8_t *)path;
    if (access(path, F_OK) != 0 && !find_in_any_case((utf8proc_uint8_t *)strdup(path), path) &&
        !find_in_any_case(utf8proc_NFC(typed), path))
        find_in_any_case(utf8proc_NFD(typed), path);
}

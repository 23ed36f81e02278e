#include "emu/app/test/any_case.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void any_case_find(char *path)
{
    size_t length = strlen(path);
    char *pattern = access(path, F_OK) != 0 ? calloc(length + 1, sizeof "[aA]") : NULL;
    if (!pattern)
        return;
    char *end = pattern;
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if (isalpha(*at))
            end += sprintf(end, "[%c%c]", tolower(*at), toupper(*at));
        else
            end += sprintf(end, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
    }
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc == 1 && strlen(found.gl_pathv[0]) == length)
        memcpy(path, found.gl_pathv[0], length + 1);
    globfree(&found);
    free(pattern);
}

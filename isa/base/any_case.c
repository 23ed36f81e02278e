#include "isa/base/any_case.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unistd.h>

static int fold(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : (unsigned char)letter;
}

int any_case_compare(const char *a, const char *b, size_t length)
{
    for (; length > 0 && (*a || *b); a++, b++, length--)
        if (fold(*a) != fold(*b))
            return fold(*a) - fold(*b);
    return 0;
}

static bool is_same_in_unicode(const char *a, const char *b)
{
    UChar wide[2][NAME_MAX + 1];
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(wide[0], NAME_MAX, NULL, a, -1, &status);
    u_strFromUTF8(wide[1], NAME_MAX, NULL, b, -1, &status);
    return status == U_ZERO_ERROR && unorm_compare(wide[0], -1, wide[1], -1, U_COMPARE_IGNORE_CASE, &status) == 0 &&
           U_SUCCESS(status);
}

bool any_case_next(const char *folder, const char *wanted, case_rule rule, char spelling[NAME_MAX + 1])
{
    char next[NAME_MAX + 1] = "";
    DIR *listing = opendir(*folder ? folder : ".");
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strcmp(name, spelling) > 0 && (!*next || strcmp(name, next) < 0) &&
            (any_case_compare(name, wanted, SIZE_MAX) == 0 ||
             (rule == CASE_OF_UNICODE && is_same_in_unicode(name, wanted))))
            snprintf(next, sizeof next, "%s", name);
    }
    closedir(listing);
    if (*next)
        memcpy(spelling, next, sizeof next);
    return *next;
}

/* `path` has `length` bytes that are settled, and `rest` is what follows them. `found` gets the last file that fits. */
static int count_fitting(char path[PATH_MAX], size_t length, const char *rest, char found[PATH_MAX])
{
    size_t slashes = strspn(rest, "/");
    size_t name_length = strcspn(rest + slashes, "/");
    if (length + strlen(rest) >= PATH_MAX || name_length > NAME_MAX)
        return 0;
    memcpy(path + length, rest, slashes);
    path[length += slashes] = '\0';
    if (length > 0 && access(path, F_OK) != 0)
        return 0;
    if (name_length == 0)
        return snprintf(found, PATH_MAX, "%s", path) > 0;
    char wanted[NAME_MAX + 1] = "";
    char spelling[NAME_MAX + 1] = "";
    memcpy(wanted, rest + slashes, name_length);
    memcpy(path + length, wanted, name_length);
    rest += slashes + name_length;
    int count = count_fitting(path, length + name_length, rest, found);
    if (count > 0)
        return count;
    for (path[length] = '\0'; any_case_next(path, wanted, CASE_OF_UNICODE, spelling); path[length] = '\0') {
        if (strcmp(spelling, wanted) != 0 && length + strlen(spelling) < PATH_MAX)
            count += count_fitting(path, (size_t)(stpcpy(path + length, spelling) - path), rest, found);
    }
    return count;
}

int any_case_find(char path[PATH_MAX], size_t exact)
{
    char trial[PATH_MAX];
    char found[PATH_MAX];
    int count = count_fitting(memcpy(trial, path, exact), exact, path + exact, found);
    if (count == 1)
        snprintf(path, PATH_MAX, "%s", found);
    return count;
}

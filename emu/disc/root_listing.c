#include "emu/disc/root_listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[NAME_MAX + sizeof "/"];
} listed_name;

static int in_order(const void *one, const void *other)
{
    int order = any_case_compare(one, other, SIZE_MAX);
    return order ? order : strcmp(one, other);
}

/* What the guest could not open, such as a link that leads outside, is not listed. */
static bool list_entry(const file_host *host, const char *folder, const struct dirent *entry, listed_name *name)
{
    if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 || strchr(entry->d_name, '\\'))
        return false;
    bool is_folder = entry->d_type == DT_DIR;
    if (!is_folder && entry->d_type != DT_REG) {
        char path[FILE_PATH_BYTES];
        file_place place;
        if (snprintf(path, sizeof path, "%s%s%s", folder, *folder ? "/" : "", entry->d_name) >= (int)sizeof path ||
            file_host_find(host, path, &place) != 0 || !place.exists)
            return false;
        is_folder = S_ISDIR(place.status.st_mode);
    }
    snprintf(name->text, sizeof name->text, "%s%s", entry->d_name, is_folder ? "/" : "");
    return true;
}

static int name_on_host(const file_host *host, const char *folder, DIR *listing, uint32_t index,
                        char name[VOLUME_PATH_BYTES])
{
    listed_name *names = malloc(VOLUME_MOST_ENTRIES * sizeof *names);
    if (!names)
        return -ENOMEM;
    size_t count = 0;
    const struct dirent *entry = readdir(listing);
    for (; entry && count < VOLUME_MOST_ENTRIES; entry = readdir(listing))
        count += list_entry(host, folder, entry, &names[count]);
    qsort(names, count, sizeof *names, in_order);
    snprintf(name, VOLUME_PATH_BYTES, "%s", index < count ? names[index].text : "");
    free(names);
    return entry ? -EFBIG : 0;
}

int file_listing_name(const file_host *host, const char *folder, uint32_t index, char name[VOLUME_PATH_BYTES])
{
    file_place place;
    int error = file_host_find(host, folder, &place);
    if (error != 0)
        return error;
    if (!place.exists || !S_ISDIR(place.status.st_mode))
        return place.exists ? -ENOTDIR : -ENOENT;
    if (place.disc) {
        disc_name_in_folder(place.disc, place.area, place.inside, index, name);
        return 0;
    }
    DIR *listing = opendir(place.target);
    if (!listing)
        return -errno;
    error = name_on_host(host, folder, listing, index, name);
    closedir(listing);
    return error;
}

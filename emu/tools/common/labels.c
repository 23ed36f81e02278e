#include "emu/tools/common/labels.h"

#include "emu/machine/inspect.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *one, const void *other)
{
    return strcmp(((const image_symbol *)one)->name, ((const image_symbol *)other)->name);
}

bool labels_open(label_index *labels, const program_image *image)
{
    *labels = (label_index){.image = image};
    labels->by_address = image_sorted_labels(image, &labels->count);
    labels->by_name = image_sorted_labels(image, &labels->count);
    if (!labels->by_address || !labels->by_name) {
        labels_close(labels);
        return false;
    }
    qsort(labels->by_name, labels->count, sizeof *labels->by_name, compare_names);
    return true;
}

void labels_close(label_index *labels)
{
    free(labels->by_address);
    free(labels->by_name);
    *labels = (label_index){0};
}

static bool runs_at(const image_section *section, uint32_t address)
{
    return address - section->run_address < section->size;
}

static size_t sections_at(const program_image *image, uint32_t address)
{
    size_t count = 0;
    for (size_t i = 0; i < image->section_count; i++)
        count += runs_at(&image->sections[i], address);
    return count;
}

/* Where the file does not say whose a label is, it has to be in one section alone. */
static bool is_own(const label_index *labels, const image_symbol *label)
{
    return label->section ? label->section == labels->section + 1 : sections_at(labels->image, label->value) == 1;
}

static const image_symbol *first_at_or_above(const label_index *labels, uint32_t address)
{
    size_t low = 0;
    for (size_t high = labels->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (labels->by_address[middle].value < address)
            low = middle + 1;
        else
            high = middle;
    }
    return labels->by_address + low;
}

static const image_symbol *own_from(const label_index *labels, const image_symbol *label)
{
    const image_section *section = &labels->image->sections[labels->section];
    for (; label < labels->by_address + labels->count && runs_at(section, label->value); label++)
        if (is_own(labels, label))
            return label;
    return NULL;
}

const image_symbol *labels_from(const label_index *labels, uint32_t address)
{
    return own_from(labels, first_at_or_above(labels, address));
}

const image_symbol *labels_after(const label_index *labels, const image_symbol *label)
{
    return own_from(labels, label + 1);
}

const image_symbol *labels_before(const label_index *labels, uint32_t address)
{
    const image_section *section = &labels->image->sections[labels->section];
    for (const image_symbol *label = first_at_or_above(labels, address + 1);
         label > labels->by_address && runs_at(section, label[-1].value); label--)
        if (is_own(labels, label - 1))
            return labels_from(labels, label[-1].value);
    return NULL;
}

const char *labels_name(const label_index *labels, uint32_t address)
{
    unsigned entry = bios_entry_at(address);
    size_t sections = sections_at(labels->image, address);
    if (!sections && entry < BIOS_ENTRIES)
        return bios_entry_name(entry);
    bool is_here = runs_at(&labels->image->sections[labels->section], address);
    const image_symbol *end = labels->by_address + labels->count;
    for (const image_symbol *label = first_at_or_above(labels, address); label < end && label->value == address;
         label++)
        if (is_here ? is_own(labels, label) : sections == 1)
            return label->name;
    return NULL;
}

const image_symbol *labels_named(const label_index *labels, const char *name)
{
    const image_symbol wanted = {.name = (char *)name};
    return bsearch(&wanted, labels->by_name, labels->count, sizeof wanted, compare_names);
}

bool labels_is_unique(const label_index *labels, const image_symbol *label)
{
    const image_symbol *found = labels_named(labels, label->name);
    return found && (found == labels->by_name || compare_names(found - 1, label) != 0) &&
           (found + 1 == labels->by_name + labels->count || compare_names(found + 1, label) != 0);
}

/* The optimiser's options, from text and back. */
#include "emu/tools/optimise/optimiser.h"

/* Gives the first and last register of a scalar or a vector, and moves past it. */
static bool read_register(const char **text, unsigned *first, unsigned *last)
{
    const char *at = *text + strspn(*text, " ");
    unsigned lanes = g_ascii_tolower(*at) == 'v' ? 4 : g_ascii_tolower(*at) == 'r';
    if (!lanes || !g_ascii_isdigit(at[1]))
        return false;
    char *end = NULL;
    uint64_t number = g_ascii_strtoull(at + 1, &end, 10);
    *text = end + strspn(end, " ");
    *first = (unsigned)number * lanes;
    *last = *first + lanes - 1;
    return number < GENERAL_REGISTERS / lanes;
}

bool optimiser_read_registers(const char *text, place_set *registers)
{
    do {
        unsigned first = 0;
        unsigned last = 0;
        unsigned unused = 0;
        if (!read_register(&text, &first, &last) || (*text == '-' && (text++, !read_register(&text, &unused, &last))) ||
            last < first)
            return false;
        *registers |= PLACE(last + 1) - PLACE(first);
    } while (*text++ == ',');
    return text[-1] == '\0';
}

void optimiser_append_options(const optimiser_job *job, GString *text)
{
    place_set scratch = job->promises.scratch;
    const char *before = " --scratch ";
    EACH_BIT (first, scratch & ~(scratch << 1)) {
        unsigned last = (unsigned)first + first_bit(~(scratch >> first)) - 1;
        g_string_append_printf(text, last == first ? "%sr%u" : "%sr%u-r%u", before, (unsigned)first, last);
        before = ",";
    }
    g_string_append(text, job->promises.is_disjoint ? " --disjoint" : "");
    g_string_append(text, job->promises.is_local ? " --local" : "");
    if (job->most_bytes)
        g_string_append_printf(text, " --max-bytes %u", job->most_bytes);
}

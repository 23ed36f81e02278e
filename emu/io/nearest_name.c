/* By edit distance, in which swapping two letters is one edit, and case is none. */
#include "emu/io/nearest_name.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_LETTERS = 40 };

static bool is_same(char one, char other)
{
    return tolower((unsigned char)one) == tolower((unsigned char)other);
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

void nearest_name_offer(nearest_name *nearest, const char *name)
{
    const char *word = nearest->word;
    size_t rows = strnlen(word, MOST_LETTERS);
    size_t columns = strnlen(name, MOST_LETTERS);
    size_t edits[MOST_LETTERS + 1][MOST_LETTERS + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            edits[i][j] = i + j;
            if (i && j)
                edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1,
                                    edits[i - 1][j - 1] + !is_same(word[i - 1], name[j - 1]));
            if (i > 1 && j > 1 && is_same(word[i - 1], name[j - 2]) && is_same(word[i - 2], name[j - 1]))
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    if (!nearest->name || edits[rows][columns] < nearest->distance)
        *nearest = (nearest_name){word, name, edits[rows][columns]};
}

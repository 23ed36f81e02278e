/* Numbers as users write and read them. */
#ifndef EMU_IO_NUMBER_H
#define EMU_IO_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Decimal, or hex after 0x or $. False for anything else, and for a value over `most`. */
bool number_parse(const char *text, uint64_t most, uint64_t *value);

typedef struct {
    char text[sizeof "18,446,744,073,709,551,615"];
} number_text;

/* With a comma between thousands. */
number_text number_grouped(uint64_t value);

/* The value of an option or a key that may be absent. For a word, it is the index of that word. */
typedef struct {
    bool is_given;
    uint64_t value;
} given_number;

#endif

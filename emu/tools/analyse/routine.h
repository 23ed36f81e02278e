/* A source file, assembled, and one routine of it as packets that know their lines. */
#ifndef EMU_TOOLS_ANALYSE_ROUTINE_H
#define EMU_TOOLS_ANALYSE_ROUTINE_H

#include "emu/tools/analyse/bound.h"
#include "emu/tools/analyse/paths.h"
#include "isa/asm/assembler.h"

enum { ROUTINE_MOST_PACKETS = 2048 };

typedef struct {
    const char *name;
    program_image image;
    GArray *statements; /* of asm_statement */
    GStringChunk *strings;
    char *text; /* in UTF-8 if it was in a wider encoding; the statements' offsets are into this */
    size_t size;
    char *messages; /* the assembler's errors or warnings */
} outlined_source;

/* The result has to be freed either way. */
bool outlined_source_assemble(outlined_source *source, const asm_source *input, aries_error *error);
void outlined_source_free(outlined_source *source);

static inline const asm_statement *outlined_first(const outlined_source *source)
{
    return (const asm_statement *)(const void *)source->statements->data;
}

static inline const asm_statement *outlined_end(const outlined_source *source)
{
    return outlined_first(source) + source->statements->len;
}

bool statement_mentions(const asm_statement *statement, const char *name);

typedef struct {
    isa_packet packet;
    uint32_t address;
    const asm_statement *parts[PARTS];
    const asm_statement *first, *last; /* of its instructions and braces; NULL if the assembler added it */
    const asm_statement *label;        /* the last one before it, or NULL */
} routine_packet;

typedef struct {
    const outlined_source *source;
    const asm_statement *label;
    const image_section *section;
    int count;
    routine_packet *packets;
    packet_jump *jumps;
    uint32_t size; /* in bytes */
} source_routine;

/* The routine reaches from its label to the last packet that it can run before it leaves. */
bool routine_find(source_routine *routine, const outlined_source *source, const char *label, aries_error *error);

/* The same for a given number of bytes. */
bool routine_read(source_routine *routine, const outlined_source *source, const asm_statement *label, uint32_t size,
                  aries_error *error);
void routine_free(source_routine *routine);

/* The statement that stands for a packet in messages. */
const asm_statement *routine_statement(const source_routine *routine, int packet);

/* Sets the error to "file:line: cause", and returns false. */
__attribute__((format(printf, 3, 4))) bool statement_fail(const asm_statement *statement, aries_error *error,
                                                          const char *format, ...);

/* The packet after the loop that starts at `head`, if that has no other loop inside it; else 0. */
int routine_inner_loop_end(const source_routine *routine, int head);

/* The longest way, as paths_measure finds it. The caller frees the cycles. */
cycle_trace routine_trace(const source_routine *routine, int first, int end, bool repeats);

#endif

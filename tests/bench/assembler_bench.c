/* How the assembler's time grows with the length of the source. */
#include "emu/io/host_clock.h"
#include "isa/asm/assembler.h"

#include <stdlib.h>

enum { LINES = 100000, ROUTINE_LINES = 20 };

/* Each calls the next, so that every routine has a reference forwards as well as a branch back. */
static void write_routine(FILE *out, unsigned number)
{
    fprintf(out, "step%u = %u * 4 + 1\nroutine%u:\n", number, number % 1000, number);
    fprintf(out, " push v3,rz\n st_s #step%u,rc0\n mv_s #routine%u,r12\n", number, number / 2);
    fprintf(out, "`turn: { ld_s (r12),r4\n add #4,r12\n dec rc0 }\n{ mul r1,r2,>>#16,r2\n bra c0ne,`turn }\n");
    fprintf(out, "{ add r4,>>#%u,r0\n addr #1<<16,rx }\n eor #$%x,r5 ; a comment\n", number % 15, number * 2654435761U);
    fprintf(out, " cmp #%u,r0\n bra lt,`done,nop\n jsr routine%u,nop\n", number % 700, number + 1);
    fputs("`done: pop v3,rz\n nop\n rts nop\n\n", out);
}

/* Returns the seconds, or 0 on failure. */
static double time_lines(unsigned lines)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return 0;
    fputs(".cache\n.origin $80010000\n", out);
    for (unsigned number = 0; number < lines / ROUTINE_LINES; number++)
        write_routine(out, number);
    fprintf(out, "routine%u: rts nop\n", lines / ROUTINE_LINES);
    fclose(out);

    program_image image = {0};
    aries_error error;
    double start = host_clock_seconds();
    bool ok = asm_assemble(&(asm_source){.name = "generated", .text = text, .size = size}, &image, &error);
    double seconds = host_clock_seconds() - start;
    if (!ok)
        puts(error.message);
    image_free(&image);
    free(text);
    return ok ? seconds : 0;
}

int main(void)
{
    double shorter = time_lines(LINES);
    double longer = time_lines(10 * LINES);
    if (shorter <= 0 || longer <= 0)
        return EXIT_FAILURE;
    printf("The assembler: %d lines in %.2f s, and ten times as many in %.1f times as long\n\n", LINES, shorter,
           longer / shorter);
    return EXIT_SUCCESS;
}

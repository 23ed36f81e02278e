/* `sprite_figures FILE` writes the renderers' figures as JSON, and prints them. */
#include "tests/sprite/figures.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void print_list(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        printf("%-22s %5lld", json_string_value(json_object_get(entry, "name")),
               json_integer_value(json_object_get(entry, "bytes")));
        if (json_object_get(entry, "cycles_per_pixel"))
            printf(" %7.1f %7.1f", json_number_value(json_object_get(entry, "cycles_per_pixel")),
                   json_number_value(json_object_get(entry, "cycles_per_opaque_pixel")));
        printf("\n");
    }
}

int main(int argc, char **argv)
{
    json_t *figures = figures_measure();
    printf("%-22s %5s %7s %7s   (cycles a pixel)\n", "Renderer", "bytes", "worst", "opaque");
    print_list(json_object_get(figures, "renderers"));
    print_list(json_object_get(figures, "shapes"));
    print_list(json_object_get(figures, "variants"));
    printf("\nT T T N N N N N T T\n");
    const char *name;
    json_t *cycles;
    json_object_foreach(json_object_get(figures, "keyed_run"), name, cycles)
        printf("%-22s %5lld\n", name, json_integer_value(cycles));
    bool written = argc == 2 && json_dump_file(figures, argv[1], JSON_INDENT(2)) == 0;
    if (!written)
        (void)fprintf(stderr, "sprite_figures: cannot write %s\n", argc == 2 ? argv[1] : "without a file's name");
    json_decref(figures);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

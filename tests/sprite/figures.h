/* Times the renderers by running them on the stepper, a cycle at a time. Cycles lost to DMA are left out. */
#ifndef TESTS_SPRITE_FIGURES_H
#define TESTS_SPRITE_FIGURES_H

#include <jansson.h>

/* What build/sprite-figures.json holds. */
json_t *figures_measure(void);

#endif

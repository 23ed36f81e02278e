/* HTML and XML, in which names from files have to stay text. */
#ifndef EMU_IO_MARKUP_H
#define EMU_IO_MARKUP_H

#include <stdint.h>

#include <stdio.h>

/* Fit for an element or a quoted attribute. Line ends are kept. */
void markup_put_text(const char *text, FILE *file);

/* A page that needs no other file, up to the start of its body. */
void markup_begin_page(const char *title, const char *style, FILE *file);

void markup_put_base64(const uint8_t *bytes, size_t size, FILE *file);

/* A data URL. */
void markup_put_png(const uint8_t *bytes, size_t size, FILE *file);

#endif

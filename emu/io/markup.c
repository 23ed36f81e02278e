#include "emu/io/markup.h"

#include "isa/base/text.h"

#include <string.h>

void markup_put_text(const char *text, FILE *file)
{
    while (*text) {
        size_t length = strcspn(text, "<>&\"'");
        text_put_escaped(text, length, "\n", file);
        text += length;
        if (*text)
            fprintf(file, "&#%d;", *text++);
    }
}

void markup_begin_page(const char *title, const char *style, FILE *file)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<link rel=\"icon\" href=\"data:,\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n<title>",
          file);
    markup_put_text(title, file);
    fprintf(file,
            "</title>\n<style>\n"
            "body { font: 15px/1.45 system-ui, sans-serif; color: #1d2330; background: #fff; max-width: 1100px;"
            " margin: 2em auto; padding: 0 1em }\n"
            "h2 { margin-top: 1.8em; border-bottom: 1px solid #d5d9e0 }\n%s</style>\n<body>\n<h1>",
            style);
    markup_put_text(title, file);
    fputs("</h1>\n", file);
}

void markup_put_base64(const uint8_t *bytes, size_t size, FILE *file)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', file);
    }
}

void markup_put_png(const uint8_t *bytes, size_t size, FILE *file)
{
    fputs("data:image/png;base64,", file);
    markup_put_base64(bytes, size, file);
}

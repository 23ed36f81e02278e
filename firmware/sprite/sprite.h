/* The sprite library, for programs in C. docs/sprites.md is its manual. Fractions are 16.16. */
#ifndef SPRITE_H
#define SPRITE_H

enum {
    SPRITE_PLAIN,
    SPRITE_TINTED,
    SPRITE_KEYED,
    SPRITE_KEYED_TINTED,
    SPRITE_KEYED_TRANSLUCENT,
    SPRITE_EVERYTHING,
    SPRITE_BILINEAR,
    SPRITE_BILINEAR_TRANSLUCENT,
    SPRITE_LINE,
    SPRITE_BOX,
    SPRITE_KINDS
};

enum { SPRITE_MAIN, SPRITE_OVERLAY };

enum { SPRITE_MEMORY_EACH = 208 };

typedef struct sprite sprite;

/* What `aries image` writes. sprite_load fills in the last three. */
#define SPRITE_HAS_IMAGES 1
typedef struct {
    int width, height; /* of a frame */
    int frames, type;
    int is_keyed;
    unsigned long key;
    const void *pixels, *palette;
    int colours;
    void *base; /* in SDRAM, or 0 */
    long dmaflags;
    int frame_bytes;
} sprite_image;

/* Those that return an int give 0, or -1 if they refuse. */
int sprite_init(int mpe_bits, int slice_rows, void *memory, int capacity);
void sprite_release(void);
int sprite_set_target(int channel, void *base, long dmaflags, int width, int height);

int sprite_open_screen(int width, int height, int bits);
int sprite_flip(int fields);

int sprite_load(sprite_image *image);
void sprite_unload(sprite_image *image);
sprite *sprite_from_image(sprite_image *image);
int sprite_set_frame(sprite *subject, const sprite_image *image, int frame);

sprite *sprite_create(void *image, long dmaflags, int width, int height);
void sprite_delete(sprite *subject);
void sprite_add(sprite *subject, int depth);
void sprite_remove(sprite *subject);

void sprite_modify(sprite *subject, long x, long y, long angle, long scale_x, long scale_y);
void sprite_set_ends(sprite *subject, long x0, long y0, long x1, long y1);
void sprite_set_source(sprite *subject, int x, int y, int width, int height);
void sprite_set_clip(sprite *subject, int left, int top, int right, int bottom);
int sprite_set_style(sprite *subject, int kind, unsigned long colour, long red, long green, long blue,
                     long background_share, long sprite_share);

void sprite_draw(int clear, unsigned long colour);
void sprite_wait(void);
int sprite_blit(sprite *subject, int channel);

#endif

; Two frame buffers, an overlay for text, and an atlas of images, set up for the sprite library. This runs on MPE 3.
; The program defines SPRITES, RENDERERS (a bit for each MPE), OVERLAY_TOP, OVERLAY_ROWS and TEXT_KIND.
; Unless they say otherwise, these routines clobber what a BIOS call does.

PIXELS_32       = (3 << 14) | (1 << 11) | (4 << 4)
SCREEN_FLAGS    = PIXELS_32 | ((WIDTH / 8) << 16)
ATLAS_FLAGS     = PIXELS_32 | ((ATLAS_SIZE / 8) << 16)
READ_FLAG       = 1 << 13
SLICE_ROWS      = 16
FIELDS_A_PICTURE = 2
PIECE_PIXELS    = 32                    ; of an image, for one transfer
FROM_SDRAM      = 1
PAD_1_STATE     = 20                    ; in the BIOS's array of controllers
CLEAR           = 0                     ; on the overlay
WHITE           = $eb808000
FONT_BANDS      = 3                     ; the font lies at the atlas's top left corner

; open_stage. In: r0, the program's images.
open_stage:
        enter
        mv_s    r0,r12
        jsr     _MediaShutdownMPE,nop   ; frees MPE 0
        jsr     _ControllerInitialize,nop
        add     #PAD_1_STATE,r0
        set     pad_state,r0
        mv_s    #RENDERERS,r0
        mv_s    #SLICE_ROWS,r1
        mv_s    #sprite_memory,r2
        mv_s    #SPRITES + 1,r3
        jsr     _sprite_init,nop

.macro allocate variable,pixels
        mv_s    #4 * pixels,r0
        mv_s    #512,r1
        mv_s    #FROM_SDRAM,r2
        jsr     _MemAlloc,nop
        set     variable,r0
.mend
        allocate atlas,ATLAS_SIZE * ATLAS_SIZE
        allocate hidden_buffer,WIDTH * HEIGHT
        allocate shown_buffer,WIDTH * HEIGHT
        allocate overlay_buffer,WIDTH * OVERLAY_ROWS
        mv_s    r0,r1
        mv_s    #SPRITE_OVERLAY,r0
        mv_s    #SCREEN_FLAGS,r2
        mv_s    #WIDTH,r3
        mv_s    #OVERLAY_ROWS,r4
        jsr     _sprite_set_target,nop
        jsr     aim_at_hidden_buffer,nop
        mv_s    r12,r0
        jsr     upload_images,nop
        jsr     upload_font,nop
        jsr     new_sprite,nop
        set     stamp,r0
        jsr     clear_overlay,nop
        leave

; new_sprite. Out: r0, a sprite of the whole atlas.
new_sprite:
        get     atlas,r0
        mv_s    #ATLAS_FLAGS,r1
        mv_s    #ATLAS_SIZE,r2
        mv_s    #ATLAS_SIZE,r3
        jmp     _sprite_create,nop

; read_pad. Out: r0, pad 1's buttons and stick. Clobbers r11.
read_pad:
        get     pad_state,r0
{       rts
        ld_s    (r0),r0 }
        nop
        nop

; show_picture: waits for the drawing, and puts it on screen no sooner than two fields after the last.
show_picture:
        enter
        jsr     _sprite_wait,nop
`early: mv_s    #-1,r0
        jsr     _VidSync,nop
        get     last_flip,r1
        sub     r1,r0
        cmp     #FIELDS_A_PICTURE - 1,r0
        bra     ge,`due,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
        bra     `early,nop
`due:   get     hidden_buffer,r0
        get     shown_buffer,r1
        set     shown_buffer,r0
        set     hidden_buffer,r1
        mv_s    #0,r0
        mv_s    #main_channel,r1
        mv_s    #overlay_channel,r2
        mv_s    #0,r3
        jsr     _VidConfig,nop
        mv_s    #0,r0
        jsr     _VidSync,nop
        set     last_flip,r0
        jsr     aim_at_hidden_buffer,nop
        leave

aim_at_hidden_buffer:
        mv_s    #SPRITE_MAIN,r0
        get     hidden_buffer,r1
        mv_s    #SCREEN_FLAGS,r2
        mv_s    #WIDTH,r3
        mv_s    #HEIGHT,r4
        jmp     _sprite_set_target,nop

; upload_images: copies images into the atlas. Pixels in SDRAM are tiled, so they have to go through pixel DMA.
; In: r0, the first.
upload_images:
        enter
        push    v4
        copy    r0,r12
        mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,r13
`image:
.macro take_word register
{       ld_w    (r12),register
        add     #2,r12 }
        nop
        lsr     #16,register
.mend
        take_word r16
        take_word r17
        take_word r18
        take_word r19
        bra     eq,`done,nop
`row:   mv_s    #0,r14
`piece: sub     r14,r18,r15
        cmp     #PIECE_PIXELS,r15
        bra     le,`sized,nop
        mv_s    #PIECE_PIXELS,r15
`sized: asl     #16,r15,r0
        add     #READ_FLAG,r0
        copy    r12,r1
        copy    r13,r2
        jsr     _DMALinear,nop
        add     r16,r14,r2
        or      r15,>>#-16,r2
        add     #ONE,r17,r3
        copy    r13,r4
        jsr     write_to_atlas,nop
        add     r15,>>#-2,r12
        add     r15,r14
        cmp     r18,r14
        bra     lt,`piece,nop
        add     #1,r17
        sub     #1,r19
        bra     ne,`row,nop
        bra     `image,nop
`done:  pop     v4
        nop
        leave

; write_to_atlas. In: r2 and r3, the x and y fields; r4, the pixels in local RAM.
write_to_atlas:
        mv_s    #ATLAS_FLAGS,r0
        get     atlas,r1
        jmp     _DMABiLinear,nop

; upload_font: white, on the colour that is clear on the overlay.
upload_font:
        enter
        mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,r13
        mv_s    #font,r12
        mv_s    #0,r14
`row:   copy    r13,r1
        st_s    #FONT_ROW_BYTES,rc0
`dot:   ld_b    (r12),r0
{       add     #1,r12
        dec     rc0 }
        cmp     #INK << 24,r0
        mv_s    #WHITE,r0
        bra     eq,`inked,nop
        mv_s    #CLEAR,r0
`inked: st_s    r0,(r1)
{       bra     c0ne,`dot,nop
        add     #4,r1 }
        mv_s    #FONT_ROW_BYTES << 16,r2
        add     #ONE,r14,r3
        copy    r13,r4
        jsr     write_to_atlas,nop
        add     #1,r14
        cmp     #FONT_BANDS * GLYPH_HEIGHT,r14
        bra     lt,`row,nop
        leave

; select_glyph: points the sprite in r0 at the character in r1. One that the font lacks becomes a gap. Keeps r0.
select_glyph:
        mv_s    #font_order,r5
        mv_s    #-1,r6
`search:
{       ld_b    (r5),r7
        add     #1,r5 }
        add     #1,r6
        lsr     #24,r7
        bra     eq,`gap,nop
        cmp     r1,r7
        bra     ne,`search,nop
        mv_s    #-GLYPH_HEIGHT,r2
`band:  add     #GLYPH_HEIGHT,r2
        sub     #BAND_GLYPHS,r6
        bra     ge,`band,nop
        add     #BAND_GLYPHS,r6,r1
        mul     #GLYPH_WIDTH,r1,>>#0,r1
        mv_s    #GLYPH_WIDTH,r3
        mv_s    #GLYPH_HEIGHT,r4
        jmp     _sprite_set_source,nop
`gap:   mv_s    #0,r3
        jmp     _sprite_set_source,nop

clear_overlay:
        mv_s    #CLEAR,r0
        mv_s    #0,r1
        mv_s    #0,r2
        mv_s    #WIDTH * ONE,r3
        mv_s    #OVERLAY_ROWS * ONE,r4

; fill_overlay: blits a box. In: r0, its colour; r1 to r4, its corners.
fill_overlay:
        enter
        copy    r0,r13
        get     stamp,r12
        copy    r12,r0
        jsr     _sprite_set_ends,nop
        copy    r12,r0
        mv_s    #SPRITE_BOX,r1
        copy    r13,r2
        jsr     _sprite_set_style,nop
        copy    r12,r0
        mv_s    #SPRITE_OVERLAY,r1
        jsr     _sprite_blit,nop
        leave

; write_text: blits a string to the overlay. In: r0, the string; r1, r2, its top left corner.
write_text:
        enter
        copy    r0,r13
        asl     #16,r1,r14
        asl     #16,r2,r15
        get     stamp,r12
        copy    r12,r0
        mv_s    #TEXT_KIND,r1
        mv_s    #CLEAR,r2
        jsr     _sprite_set_style,nop
`next:  ld_b    (r13),r1
        add     #1,r13
        lsr     #24,r1
        bra     eq,`done,nop
        copy    r12,r0
        jsr     select_glyph,nop
        add     #GLYPH_WIDTH * ONE / 2,r14,r1
        add     #GLYPH_HEIGHT * ONE / 2,r15,r2
        mv_s    #0,r3
        mv_s    #ONE,r4
        mv_s    #ONE,r5
        jsr     _sprite_modify,nop
        copy    r12,r0
        mv_s    #SPRITE_OVERLAY,r1
        jsr     _sprite_blit,nop
        add     #GLYPH_WIDTH * ONE,r14
        bra     `next,nop
`done:  leave

; write_number: the same for the last r3 digits, up to 7, of the number in r0.
write_number:
        mv_s    #0,r4                   ; r4 and r5 are the string; the digits come last first, and push it along
        mv_s    #0,r5
`digit: mv_s    #$1999999a,r6           ; a tenth
        mul     r0,r6,>>#32,r6
        lsr     #8,r5
        sub     r6,>>#-3,r0
        sub     r6,>>#-1,r0
        add     #48,r0
        asl     #24,r4,r7
        or      r7,r5
        lsr     #8,r4
        asl     #24,r0
        or      r0,r4
        sub     #1,r3
{       bra     ne,`digit,nop
        copy    r6,r0 }
        mv_s    #digits,r0
        st_v    v1,(r0)
        bra     write_text,nop

; random. Out: r0, 32 bits by xorshift. Clobbers r1 and r11.
random: get     seed,r0
        eor     r0,>>#-13,r0
        lsr     #17,r0,r1
        eor     r1,r0
{       rts
        eor     r0,>>#-5,r0 }
        st_s    r0,(r11)
        nop

        .data
        .align.v
digits: .ds.s   4
seed:   .dc.s   $2545f491
atlas:  .dc.s   0
stamp:  .dc.s   0                       ; the sprite that draws on the overlay
pad_state:
        .dc.s   0
last_flip:
        .dc.s   0
hidden_buffer:
        .dc.s   0

; Two VidChannels. The overlay can only be doubled across, so it is a little narrower than the picture.
TWO_TAP_FILTER  = 2 << 8
main_channel:
        .dc.s   SCREEN_FLAGS
shown_buffer:
        .dc.s   0,0,0,0,0,0,0,WIDTH,HEIGHT,TWO_TAP_FILTER,0,0,0,0,0
overlay_channel:
        .dc.s   SCREEN_FLAGS
overlay_buffer:
        .dc.s   0,-1,2 * OVERLAY_TOP,2 * WIDTH,2 * OVERLAY_ROWS,0,0,WIDTH,OVERLAY_ROWS,0,0,0,0,0,0

        .include "font.s"

        .bss
        .align.v
sprite_memory:
        .ds.b   (SPRITES + 1) * SPRITE_MEMORY_EACH

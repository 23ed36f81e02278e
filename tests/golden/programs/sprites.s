; Draws one scene with each kind of sprite, a flip for each, in the order of their numbers, and then once more on the
; overlay. The scene has a sprite upright, one turned and enlarged, and one mirrored across the edge, all over a box.

        .include "../../../firmware/sprite/sprite.i"
        .include "common.i"
        .include "../../../firmware/sprite/sprite.s"

WIDTH           = 64
HEIGHT          = 40
SIZE            = 16
SPRITES         = 4
ALL_RENDERERS   = 7
SLICE_ROWS      = 8
PIXELS_32       = PIXEL_TRANSFER | (4 << 4)
SCREEN_FLAGS    = PIXELS_32 | ((WIDTH / 8) << 16)
IMAGE_FLAGS     = PIXELS_32 | ((SIZE / 8) << 16)
IMAGE           = FIRST_BUFFER
SKY             = $306ea800
STRIPE          = $90506000
INK             = $c0a03000             ; of lines and boxes
PLACE_BYTES     = 32

kind            = r16
buffer          = r17
place           = r18                   ; an entry of `places`
sprite          = r19

start:  jsr     _MediaShutdownMPE,nop
        mv_s    #IMAGE_FLAGS,r0
        mv_s    #IMAGE,r1
        mv_s    #disc,r2
        mv_s    #SIZE,r3
        mv_s    #SIZE,r4
        mv_s    #SIZE,r5
        jsr     upload,nop
        mv_s    #ALL_RENDERERS,r0
        mv_s    #SLICE_ROWS,r1
        mv_s    #sprite_memory,r2
        mv_s    #SPRITES,r3
        jsr     _sprite_init,nop
        mv_s    #places,place
`make:  mv_s    #IMAGE,r0
        mv_s    #IMAGE_FLAGS,r1
        mv_s    #SIZE,r2
        mv_s    #SIZE,r3
        jsr     _sprite_create,nop
        st_s    r0,(place)
        mv_s    #0,r1
        jsr     _sprite_add,nop
        add     #PLACE_BYTES,place
        cmp     #places + SPRITES * PLACE_BYTES,place
        bra     ne,`make,nop

        mv_s    #places,place
        mv_s    #SPRITE_BOX,kind
        mv_s    #STRIPE,r2
        jsr     arrange,nop
        mv_s    #0,kind
        mv_s    #FIRST_BUFFER,buffer
`kind:  jsr     draw_scene,nop
        mv_s    #main_channel + 4,r0
        st_s    buffer,(r0)
        show    #main_channel,#0
        add     #1,kind
        cmp     #SPRITE_KINDS,kind
        bra     ne,`kind,nop

        mv_s    #SPRITE_OVERLAY,r0
        jsr     aim_at_next_buffer,nop
        mv_s    #SPRITE_KEYED,kind
        mv_s    #places + 2 * PLACE_BYTES,place
        mv_s    #TRANSPARENT,r2
        jsr     arrange,nop
        copy    sprite,r0
        mv_s    #SPRITE_OVERLAY,r1
        jsr     _sprite_blit,nop
        jsr     _sprite_wait,nop
        mv_s    #overlay_channel + 4,r0
        st_s    buffer,(r0)
        show    #main_channel,#overlay_channel
`stay:  mv_s    #1,r0
        jsr     _VidSync,nop
        bra     `stay,nop

; aim_at_next_buffer. In: r0, the channel.
aim_at_next_buffer:
        add     #BUFFER_BYTES,buffer
        copy    buffer,r1
        mv_s    #SCREEN_FLAGS,r2
        mv_s    #WIDTH,r3
        mv_s    #HEIGHT,r4
        jmp     _sprite_set_target,nop

draw_scene:
        push    v3,rz
        mv_s    #SPRITE_MAIN,r0
        jsr     aim_at_next_buffer,nop
        mv_s    #places + PLACE_BYTES,place
`next:  cmp     #SPRITE_LINE,kind
        mv_s    #TRANSPARENT,r2
        bra     lt,`chosen,nop
        mv_s    #INK,r2
`chosen:
        jsr     arrange,nop
        add     #PLACE_BYTES,place
        cmp     #places + SPRITES * PLACE_BYTES,place
        bra     ne,`next,nop
        mv_s    #1,r0
        mv_s    #SKY,r1
        jsr     _sprite_draw,nop
        jsr     _sprite_wait,nop
        pop     v3,rz
        nop
        rts     nop

; arrange: gives the sprite of `place` that place, and `kind`. In: r2, its colour. Out: `sprite`.
arrange:
        push    v3,rz
        ld_s    (place),sprite
        copy    kind,r1
        copy    sprite,r0
        mv_s    #ONE,r3
        mv_s    #ONE / 2,r4
        mv_s    #ONE / 4,r5
        mv_s    #ONE / 2,r6
        mv_s    #ONE / 2,r7
        jsr     _sprite_set_style,nop
        ld_v    (place),v0
        add     #16,place,r4
        ld_v    (r4),v1
        cmp     #SPRITE_LINE,kind
        bra     ge,`ends,nop
        jsr     _sprite_modify,nop
        bra     `done,nop
`ends:  copy    r6,r3
        copy    r7,r4
        jsr     _sprite_set_ends,nop
`done:  pop     v3,rz
        nop
        rts     nop

        .include "upload.s"

        .data
        .align.v
; The sprite; its centre, or a line's first end; its angle and scales; and a line's other end.
.macro placed x,y,angle,scale_x,scale_y,end_x,end_y
        .dc.s   0,x * ONE,y * ONE,fix(angle,16),fix(scale_x,16),fix(scale_y,16),end_x * ONE,end_y * ONE
.mend
places: placed  0,14,0,1,1,63,22
        placed  10,12,0,1,1,2,3
        placed  34,21,0.1,1.75,1.75,20,36
        placed  60,32,0,-1,1,70,8

main_channel:
        channel SCREEN_FLAGS,0,WIDTH,HEIGHT
overlay_channel:
        channel SCREEN_FLAGS,0,WIDTH,HEIGHT

; A disc with a quarter cut out, shaded so that no two turns or mirrorings of it look alike.
disc:
y = 0
.while y < SIZE
x = 0
.while x < SIZE
.if (x - 7.5) * (x - 7.5) + (y - 7.5) * (y - 7.5) > 60 || (x > 8 && y < 7)
        .dc.s   TRANSPARENT
.else
        rgb     1 - y / 20,0.3 + x / 24,0.2 + 0.7 * (((x >> 2) + (y >> 2)) & 1)
.endif
x = x + 1
.end
y = y + 1
.end

        .bss
        .align.v
sprite_memory:
        .ds.b   SPRITES * SPRITE_MEMORY_EACH

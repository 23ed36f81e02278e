; A screen of two buffers: one on the main channel, and one that is the library's target. This runs on MPE 3.
; docs/sprites.md gives each call's arguments. All clobber what a BIOS call does.

WIDEST_SCREEN   = 720
TALLEST_SCREEN  = 576
SCREEN_QUANTUM  = 16                    ; its width is a multiple of this for 16-bit pixels, and of half for 32

; After `screen_image`, whose two frames are the buffers.
SCREEN_HIDDEN   = SPRITE_IMAGE_BYTES    ; the offset of that frame
SCREEN_SHOWN_AT = SCREEN_HIDDEN + 4     ; the field of the last flip

_sprite_open_screen::
        sub     #1,r0,r4
        cmp     #WIDEST_SCREEN,r4
        bra     hs,refuse,nop
        sub     #1,r1,r4
        cmp     #TALLEST_SCREEN,r4
        bra     hs,refuse,nop
        btst    #0,r1
        bra     ne,refuse,nop
        cmp     #32,r2
        mv_s    #SCREEN_QUANTUM / 2 - 1,r4
        bra     eq,`typed,nop
        cmp     #16,r2
        mv_s    #SCREEN_QUANTUM - 1,r4
        bra     ne,refuse,nop
`typed: ftst    r4,r0
        bra     ne,refuse,nop

        push    v3,rz
        push    v3
        push    v4
        copy    r0,r12
        copy    r1,r13
        lsr     #3,r2,r14               ; types 2 and 4
        mv_s    #screen_image,r0
        jsr     _sprite_unload,nop
        mv_s    #screen_image,r0
        set_field SPRITE_IMAGE_WIDTH,r12
        set_field SPRITE_IMAGE_HEIGHT,r13
        set_field SPRITE_IMAGE_TYPE,r14
        mv_s    #0,r1
        set_field SCREEN_HIDDEN,r1
        copy    r0,upload_image
        jsr     allocate_frames,nop
        pop     v4
        pop     v3
        nop
        jsr     aim_at_hidden,nop
        bra     return,nop

; aim_at_hidden. Out: r0, -1 if there is no screen, which leaves nothing to draw in.
aim_at_hidden:
        mv_s    #screen_image,r5
        get_field SPRITE_IMAGE_FLAGS,r5,r1
        push    v0,rz
        jsr     widen_pixels,nop
        copy    r1,r2
        get_field SPRITE_IMAGE_WIDTH,r5,r3
        get_field SPRITE_IMAGE_HEIGHT,r5,r4
        get_field SCREEN_HIDDEN,r5,r6
        get_field SPRITE_IMAGE_BASE,r5,r1
        cmp     #0,r1
        bra     ne,`aim,nop
        mv_s    #0,r4
`aim:   add     r6,r1
        mv_s    #SPRITE_MAIN,r0
        jsr     _sprite_set_target,nop
        pop     v0,rz
        nop
        mv_s    #screen_image,r5
        get_field SPRITE_IMAGE_BASE,r5,r1
        cmp     #0,r1
        bra     eq,refuse,nop
        bra     succeed,nop

_sprite_flip::
        mv_s    #screen_image,r1
        get_field SPRITE_IMAGE_BASE,r1,r2
        cmp     #0,r2
        bra     eq,refuse,nop
        push    v3,rz
        sub     #1,r0,r13               ; the fields that have to end before it is asked for
        copy    r1,r12
        jsr     _sprite_wait,nop
`early: mv_s    #-1,r0
        jsr     _VidSync,nop
        get_field SCREEN_SHOWN_AT,r12,r1
        sub     r1,r0
        cmp     r13,r0
        bra     ge,`due,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
        bra     `early,nop

`due:   get_field SCREEN_HIDDEN,r12,r13
        get_field SPRITE_IMAGE_BASE,r12,r0
        add     r13,r0
        get_field SPRITE_IMAGE_FLAGS,r12,r1
        get_field SPRITE_IMAGE_WIDTH,r12,r2
        get_field SPRITE_IMAGE_HEIGHT,r12,r3
        mv_s    #0,r4                   ; no vertical filter
        jsr     _VidSetup,nop
        mv_s    #0,r0                   ; until it is on screen, the other buffer is still being shown
        jsr     _VidSync,nop
        copy    r0,r1
        copy    r12,r0
        set_field SCREEN_SHOWN_AT,r1
        get_field SPRITE_IMAGE_FRAME_BYTES,r12,r1
        sub     r13,r1
        set_field SCREEN_HIDDEN,r1
        jsr     aim_at_hidden,nop
        bra     return,nop

        .data
        .align.s
screen_image:
        .dc.s   0,0,2
        .ds.b   SCREEN_SHOWN_AT + 4 - SPRITE_IMAGE_TYPE

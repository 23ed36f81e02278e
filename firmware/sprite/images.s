; Putting the images that `aries image` makes in SDRAM, and making sprites of them. This runs on MPE 3.
; docs/sprites.md gives each call's arguments. All clobber what a BIOS call does.

; Each frame is a bitmap of its own, in whole tiles of 32 bytes by 16 rows (BIOS manual, pp. 37-38).
TILE_WORDS      = 8
TILE_ROWS       = 16
TILE_BITS       = 9
SDRAM_TILES     = 8 << 20 >> TILE_BITS
TILED_PIXELS    = (3 << 14) | (1 << 11) ; in a DMA command's flags
TILED_WIDTH_AT  = 16                    ; in eights of pixels
IN_SDRAM        = 1                     ; for _MemAlloc
UPLOAD_WORDS    = 32                    ; in one transfer
TYPE_16_BITS    = 2
TYPE_32_BITS    = 4
PIXELS_A_WORD   = $02130                ; its logarithm, in a hex digit for each type

upload_image    = r12
upload_from     = r13
upload_base     = r14
upload_frames   = r15
upload_flags    = r16
upload_shift    = r17                   ; from words to pixels
upload_row_words = r18
upload_rows     = r19
upload_row      = r20
upload_word     = r21
upload_count    = r22
upload_scratch  = r23

_sprite_load::
        get_field SPRITE_IMAGE_BASE,r0,r1
        cmp     #0,r1
        bra     ne,succeed,nop
        push    v6,rz
        push    v3
        push    v4
        push    v5
        copy    r0,upload_image
        jsr     allocate_frames,nop
        cmp     #0,upload_base
        mv_s    #-1,r0
        bra     eq,`done,nop
        jsr     _DCacheSync,nop         ; the program may have made the pixels, and DMA does not see the cache
        mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,upload_scratch
        get_field SPRITE_IMAGE_PIXELS,upload_image,upload_from
`frame: mv_s    #0,upload_row
`row:   jsr     copy_row,nop
        add     #1,upload_row
        cmp     upload_rows,upload_row
        bra     lt,`row,nop
        get_field SPRITE_IMAGE_FRAME_BYTES,upload_image,r0
        add     r0,upload_base
        sub     #1,upload_frames
        bra     ne,`frame,nop
        mv_s    #0,r0
`done:  pop     v5
        pop     v4
        pop     v3
        pop     v6,rz
        nop
        rts     nop

; allocate_frames: fills in where the image goes. Out: upload_base, or 0 if it cannot go anywhere; and what copy_row needs.
allocate_frames:
        mv_s    #0,upload_base
        get_field SPRITE_IMAGE_WIDTH,upload_image,r4
        get_field SPRITE_IMAGE_HEIGHT,upload_image,upload_rows
        get_field SPRITE_IMAGE_FRAMES,upload_image,upload_frames
        get_field SPRITE_IMAGE_TYPE,upload_image,r5
        sub     #1,r4                   ; the last column
        sub     #1,upload_rows,r0
        or      r4,r0
        cmp     #LARGEST_SOURCE,r0
        rts     hs,nop
        sub     #1,upload_frames,r0
        cmp     #SDRAM_TILES,r0
        rts     hs,nop
        sub     #1,r5,r0
        cmp     #TYPE_32_BITS,r0
        rts     hs,nop

        asl     #2,r5,r0
        mv_s    #PIXELS_A_WORD,upload_shift
        bits    #1,>>r0,upload_shift
        ls      >>upload_shift,r4,r4
        add     #1,r4,upload_row_words
        add     #TILE_WORDS,r4
        and     #-TILE_WORDS,r4         ; the words in a row of the bitmap
        sub     upload_shift,#3 - TILED_WIDTH_AT,r0
        ls      >>r0,r4,upload_flags
        or      r5,>>#-4,upload_flags
        or      #TILED_PIXELS,upload_flags
        add     #TILE_ROWS - 1,upload_rows,r6
        and     #-TILE_ROWS,r6
        mul     r4,r6,>>#-2,r6
        copy    upload_image,r0
        set_field SPRITE_IMAGE_FLAGS,upload_flags
        set_field SPRITE_IMAGE_FRAME_BYTES,r6
        mul     upload_frames,r6,>>#TILE_BITS,r6
        nop
        cmp     #SDRAM_TILES,r6
        rts     hi,nop

        push    v0,rz
        asl     #TILE_BITS,r6,r0
        mv_s    #1 << TILE_BITS,r1
        mv_s    #IN_SDRAM,r2
        jsr     _MemAlloc,nop
        copy    r0,upload_base
        copy    upload_image,r0
        set_field SPRITE_IMAGE_BASE,upload_base
        bra     return_to_caller,nop

; copy_row: pixels in SDRAM are tiled, so they have to go through pixel DMA. Moves upload_from on to the next row.
copy_row:
        push    v0,rz
        mv_s    #0,upload_word
`piece: sub     upload_word,upload_row_words,upload_count
        at_most #UPLOAD_WORDS,upload_count
        asl     #16,upload_count,r0
        or      #DMA_READ,r0
        copy    upload_from,r1
        copy    upload_scratch,r2
        jsr     _DMALinear,nop
        copy    upload_word,r2
        or      upload_count,>>#-16,r2
        sub     upload_shift,#0,r0
        ls      >>r0,r2,r2
        add     #WHOLE,upload_row,r3
        copy    upload_flags,r0
        copy    upload_base,r1
        copy    upload_scratch,r4
        jsr     _DMABiLinear,nop
        add     upload_count,>>#-2,upload_from
        add     upload_count,upload_word
        cmp     upload_row_words,upload_word
        bra     lt,`piece,nop
        bra     return_to_caller,nop

_sprite_unload::
        push    v3,rz
        copy    r0,upload_image
        jsr     _sprite_wait,nop
        get_field SPRITE_IMAGE_BASE,upload_image,r2
        copy    upload_image,r0
        mv_s    #0,r1
        set_field SPRITE_IMAGE_BASE,r1
        copy    r2,r0
        jsr     ne,_MemFree,nop
        bra     return,nop

_sprite_from_image::
        push    v3,rz
        copy    r0,upload_image
        get_field SPRITE_IMAGE_TYPE,upload_image,r13
        btst    #0,r13                  ; the odd types have palettes
        bra     ne,`none,nop
        jsr     _sprite_load,nop
        cmp     #0,r0
        bra     ne,`none,nop
        get_field SPRITE_IMAGE_FLAGS,upload_image,r1
        jsr     widen_pixels,nop
        get_field SPRITE_IMAGE_BASE,upload_image,r0
        get_field SPRITE_IMAGE_WIDTH,upload_image,r2
        get_field SPRITE_IMAGE_HEIGHT,upload_image,r3
        jsr     _sprite_create,nop
        copy    r0,r13
        bra     eq,return,nop
        get_field SPRITE_IMAGE_IS_KEYED,upload_image,r1
        cmp     #0,r1
        bra     eq,return,nop
        mv_s    #SPRITE_KEYED,r1
        get_field SPRITE_IMAGE_KEY,upload_image,r2
        mv_s    #0,r3
        sub_sv  v1,v1
        jsr     _sprite_set_style,nop
        copy    r13,r0
        bra     return,nop
`none:  mv_s    #0,r0
        bra     return,nop

; widen_pixels: makes the flags in r1 ones that the renderers can use, with 32 bits in local RAM. Clobbers r11.
widen_pixels:
        and     #PIXEL_TYPE_BITS,r1,r11
        cmp     #TYPE_16_BITS << 4,r11
        rts     ne,nop
        add     #PIXELS_32_TO_16 - (TYPE_16_BITS << 4),r1
        rts     nop

_sprite_set_frame::
        get_field SPRITE_IMAGE_FRAMES,r1,r3
        cmp     r3,r2
        bra     hs,refuse,nop
        get_field SPRITE_IMAGE_BASE,r1,r3
        cmp     #0,r3
        bra     eq,refuse,nop
        get_field SPRITE_IMAGE_FRAME_BYTES,r1,r4
        mul     r2,r4,>>#0,r4
        nop
        add     r4,r3
        set_field AT_IMAGE,r3
        bra     succeed,nop

; Making and changing sprites, and keeping the display list in order. This runs on MPE 3.
; docs/sprites.md gives each call's arguments. All clobber r0-r11 at most.

TURN_BITS       = 10                    ; angles are rounded to a 1,024th of a turn
LARGEST_SOURCE  = 1024
LARGEST_PLACE   = 2047                  ; that a DMA command can name

; Stores `value` at an offset in the sprite at r0. Clobbers r11.
.macro set_field offset,value
        add     #offset,r0,r11
        st_s    value,(r11)
.mend

.macro get_field offset,sprite,value
        add     #offset,sprite,value
        ld_s    (value),value
        nop
.mend

.macro clamp low,high,value
        at_least #low,value
        at_most #high,value
.mend

; Puts `low` beside `high`, as two words.
.macro pack_words high,low
        asl     #16,high
        bits    #15,>>#0,low
        or      low,high
.mend

_sprite_create::
{       mv_s    #free_sprites,r10
        copy    r0,r6 }
        ld_s    (r10),r0
        or      #DMA_READ,r1,r7
        cmp     #0,r0
        rts     eq,nop
        get_field AT_NEXT,r0,r8
        st_s    r8,(r10)
        mv_s    #WHOLE,r4
        mv_s    #WHOLE,r5
        add     #AT_SCALE_X,r0,r11
        st_v    v1,(r11)
        mv_s    #_spr_p_start,r4
        mv_s    #0,r5
        mv_s    #0,r6
        mv_s    #UNITY >> 16,r7
        st_v    v1,(r0)
        sub_sv  v1,v1
        add     #AT_COLOUR,r0,r11
        st_v    v1,(r11)
        add     #AT_NEXT,r0,r11
        st_v    v1,(r11)
        set_field AT_CLIP,r4
        mv_s    #(LARGEST_PLACE << 16) | LARGEST_PLACE,r4
        set_field AT_CLIP + 4,r4
        mv_s    r3,r4
        mv_s    r2,r3
        mv_s    #0,r1
        mv_s    #0,r2

; Keeps r0, which _sprite_create returns.
_sprite_set_source::
        or      r1,r2,r5                ; a rectangle that DMA cannot reach is made empty
        or      r3,r5
        or      r4,r5
        cmp     #LARGEST_PLACE,r5
        bra     hi,`empty,nop
        cmp     #LARGEST_SOURCE,r3
        bra     gt,`empty,nop
        cmp     #LARGEST_SOURCE,r4
        bra     gt,`empty,nop
        add     r1,r3,r5
        cmp     #LARGEST_PLACE + 1,r5
        bra     gt,`empty,nop
        add     r2,r4,r5
        cmp     #LARGEST_PLACE + 1,r5
        bra     le,`store,nop
`empty: mv_s    #0,r3
        mv_s    #0,r4
`store: pack_words r1,r2
        pack_words r3,r4
        set_field AT_SOURCE,r1
        set_field AT_SOURCE + 4,r3
        rts     nop

_sprite_set_clip::
        clamp   0,LARGEST_PLACE,r1
        clamp   0,LARGEST_PLACE,r2
        clamp   0,LARGEST_PLACE,r3
        clamp   0,LARGEST_PLACE,r4
        pack_words r1,r2
        pack_words r3,r4
        set_field AT_CLIP,r1
        set_field AT_CLIP + 4,r3
        rts     nop

_sprite_set_ends::
        mv_s    r4,r5
        mv_s    r3,r4

_sprite_modify::
        add     #1 << (15 - TURN_BITS),r3
        bits    #TURN_BITS - 1,>>#16 - TURN_BITS,r3
        asl     #2,r3
        add     #_sprite_turns,r3
        ld_s    (r3),r3
        set_field AT_X,r1
        set_field AT_Y,r2
        set_field AT_TURN,r3
        set_field AT_SCALE_X,r4
        set_field AT_SCALE_Y,r5
        rts     nop

_sprite_set_style::
        cmp     #SPRITE_KINDS,r1
        bra     hs,refuse,nop
        set_field AT_COLOUR,r2
        clamp   0,2 * WHOLE - 4,r3
        clamp   0,2 * WHOLE - 4,r4
        clamp   0,2 * WHOLE - 4,r5
        clamp   -WHOLE,WHOLE,r6
        clamp   -WHOLE,WHOLE,r7
        asl     #4,r1
        add     #kinds,r1
        mv_s    r3,r2
        at_least r4,r2
        at_least r5,r2
        cmp     #WHOLE,r2
        bra     gt,`chosen,nop
        add     #KIND_BYTES / 2,r1
`chosen:
{       ld_s    (r1),r8
        add     #4,r1 }
        ld_s    (r1),r9
        st_s    r8,(r0)
        btst    #STYLE_OVER,r9
        bra     ne,`store,nop
        mv_s    #0,r6
        mv_s    #WHOLE,r7
`store: asr     #2,r3                   ; from 16.16 to 2.14
        asr     #2,r4
        asr     #2,r5
        asr     #2,r6
        asr     #2,r7
        lsr     #16,r9
        pack_words r6,r7
        pack_words r3,r4
        pack_words r5,r9
        set_field AT_BLEND,r6
        set_field AT_TINT,r3
        set_field AT_TINT + 4,r5
succeed:
        mv_s    #0,r0
        rts     nop

refuse: mv_s    #-1,r0
        rts     nop

; The list is a ring through `list`, deepest first. The search starts from the near end, where new sprites mostly go.
_sprite_add::
        ld_s    rz,r10
        jsr     _sprite_remove,nop
        set_field AT_DEPTH,r1
        mv_s    #list,r3
`search:
        mv_s    r3,r2
        get_field AT_PREVIOUS,r2,r3
        cmp     #list,r3
        bra     eq,`found,nop
        get_field AT_DEPTH,r3,r4
        cmp     r1,r4
        bra     lt,`search,nop
`found: set_field AT_NEXT,r2
        set_field AT_PREVIOUS,r3
        add     #AT_PREVIOUS,r2
        st_s    r0,(r2)
        add     #AT_NEXT,r3
        st_s    r0,(r3)
        jmp     (r10),nop

; Keeps r0, r1 and r10.
_sprite_remove::
        get_field AT_PREVIOUS,r0,r3
        cmp     #0,r3
        rts     eq,nop
        get_field AT_NEXT,r0,r2
        add     #AT_PREVIOUS,r2,r4
        st_s    r3,(r4)
        add     #AT_NEXT,r3
        st_s    r2,(r3)
        mv_s    #0,r3
        set_field AT_PREVIOUS,r3
        rts     nop

_sprite_delete::
        ld_s    rz,r10
        jsr     _sprite_remove,nop
        mv_s    #free_sprites,r1
        ld_s    (r1),r2
        st_s    r0,(r1)
        set_field AT_NEXT,r2
        jmp     (r10),nop

        .data
        .align.v
list:   .ds.b   SPRITE_BYTES
free_sprites:
        .dc.s   0

_sprite_turns::
turn = 0
.while turn < (1 << TURN_BITS)
angle = 2 * pi() * turn / (1 << TURN_BITS)
        .dc.w   integer(floor(16384 * sin(angle) + 0.5)),integer(floor(16384 * cos(angle) + 0.5))
turn = turn + 1
.end

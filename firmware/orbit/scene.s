; Turns the state of the game into the display list. Each picture takes its sprites afresh from a pool, back to front.

STARS           = 44
COURSE_DASHES   = 9
DASH_PICTURES   = 3                     ; of flight, in each dash and each gap
GAUGE_LEFT      = 128
GAUGE_Y         = HEIGHT - 10

        .text

make_sprites:
        enter
        mv_s    #pool,r12
`make:  jsr     new_sprite,nop
        st_s    r0,(r12)
        add     #4,r12
        cmp     #pool + 4 * SPRITES,r12
        bra     ne,`make,nop
        leave

; take_sprite: puts the pool's next sprite at the front of the list, unclipped. Out: r12, the sprite. Keeps r0-r10.
take_sprite:
        push    v0
        push    v1
        push    v2,rz
        get     pool_next,r0
        ld_s    (r0),r12
        add     #4,r0
        st_s    r0,(r11)
        copy    r12,r0
        mv_s    #0,r1
        jsr     _sprite_add,nop
        copy    r12,r0
        mv_s    #0,r2
        mv_s    #WIDTH,r3
        mv_s    #HEIGHT,r4
        jsr     _sprite_set_clip,nop
        pop     v2,rz
        pop     v1
        pop     v0
        nop
        rts     nop

; put: adds a sprite. In: r0, a look; r1, r2, its place; r3, its angle; r4, its scale. Out: r0, the sprite.
put:    mv_s    #ONE,r5

; put_faded: the same, with its share of a blend multiplied by r5.
put_faded:
        enter
        jsr     take_sprite,nop
        copy    r0,r13
        copy    r5,r14
        copy    r12,r0
        copy    r4,r5
        jsr     _sprite_modify,nop
        ld_sv   (r13),v1
        add     #16,r13
        lsr     #16,r4,r1
        lsr     #16,r5,r2
        lsr     #16,r6,r3
        lsr     #16,r7,r4
        copy    r12,r0
        jsr     _sprite_set_source,nop
        ld_v    (r13),v0
        add     #16,r13
        ld_v    (r13),v1
        copy    r12,r0
        mul     r14,r7,>>#16,r7
        nop
        jsr     _sprite_set_style,nop
        copy    r12,r0
        leave

; put_shape: adds a line or box. In: r0, the kind; r1 to r4, the ends; r5, the colour.
put_shape:
        enter
        jsr     take_sprite,nop
        copy    r0,r13
        copy    r5,r14
        copy    r12,r0
        jsr     _sprite_set_ends,nop
        copy    r12,r0
        copy    r13,r1
        copy    r14,r2
        jsr     _sprite_set_style,nop
        leave

; put_text: adds a string, centred. In: r0, its length and then its characters; r2, its y; r4, its scale; r5, a tint.
put_text:
        enter
        push    v4
        copy    r2,r14
        copy    r4,r15
        copy    r5,r16
        ld_b    (r0),r17
        add     #1,r0,r18
        lsr     #24,r17
        sub     r17,#1,r13
        mul     r15,r13,>>#0,r13
        nop
        mul     #GLYPH_WIDTH,r13,>>#1,r13
        nop
        add     #CENTRE_X,r13
`glyph: jsr     take_sprite,nop
        ld_b    (r18),r1
        add     #1,r18
        lsr     #24,r1
        copy    r12,r0
        jsr     select_glyph,nop
        copy    r13,r1
        copy    r14,r2
        mv_s    #0,r3
        copy    r15,r4
        copy    r15,r5
        jsr     _sprite_modify,nop
        ld_v    (r16),v1
        copy    r12,r0
        copy    r7,r3
        mv_s    #SPRITE_KEYED_TINTED,r1
        mv_s    #CLEAR,r2
        jsr     _sprite_set_style,nop
        add     r15,>>#-2,r13
        add     r15,>>#-1,r13
        sub     #1,r17
        bra     ne,`glyph,nop
        pop     v4
        nop
        leave

.macro place look,x,y,scale
        mv_s    #look,r0
        mv_s    x,r1
        mv_s    y,r2
        mv_s    #fix(scale,16),r4
.mend

; Sets r3 to an angle that goes round once in so many seconds.
.macro spin seconds
        mv_s    #integer(256 * ONE / (seconds * PICTURES_A_SECOND)),r3
        mul     clock,r3,>>#8,r3
        nop
.mend

.macro say text,y,scale,tint
        mv_s    #text,r0
        mv_s    #fix(y,16),r2
        mv_s    #scale * ONE,r4
        mv_s    #tint,r5
        jsr     put_text,nop
.mend

compose:
        enter
        mv_s    #pool,r0
        set     pool_next,r0
        place   sky_look,#CENTRE_X,#CENTRE_Y,9
        spin    240
        jsr     put,nop
        jsr     put_stars,nop
        jsr     is_in_flight,nop
        jsr     lo,put_course,nop
        jsr     put_bodies,nop
        jsr     is_in_flight,nop
        jsr     lo,put_flight,nop
        jsr     put_sparks,nop

        place   rose_nebula,#62 * ONE,#72 * ONE,1.75
        spin    70
        jsr     put,nop
        place   teal_nebula,#262 * ONE,#176 * ONE,1.75
        spin    (-55)
        jsr     put,nop
        place   amber_nebula,#256 * ONE,#56 * ONE,1.1
        spin    45
        jsr     put,nop
        jsr     put_messages,nop

        get     pool_next,r12
`spare: cmp     #pool + 4 * SPRITES,r12
        bra     eq,`done,nop
        ld_s    (r12),r0
        add     #4,r12
        jsr     _sprite_remove,nop
        bra     `spare,nop
`done:  leave

; Their places come from a fixed sequence, and each twinkles in its own time.
put_stars:
        enter
        mv_s    #STARS,r12
        mv_s    #1,r13
.macro scatter size,place
        mv_s    #1664525,r6
        mul     r6,r13,>>#0,r13
        mv_s    #size,r6
        add     #1013904223,r13
        lsr     #16,r13,place
        mul     r6,place,>>#0,place
.mend
`star:  scatter WIDTH,r1
        scatter HEIGHT,r2
        asl     #12,r13,r5
        asl     #26,clock,r0
        add     r0,r5
        abs     r5
        lsr     #24,r5
        add     #80,r5
        asl     #24,r5
        add     #$7e8600,r5
        mv_s    #SPRITE_BOX,r0
        copy    r1,r3
        copy    r2,r4
        jsr     put_shape,nop
        sub     #1,r12
        bra     ne,`star,nop
        leave

; A planet is turned so that its lit side faces the sun.
put_bodies:
        enter
        place   corona_look,#CENTRE_X,#CENTRE_Y,3.6
        spin    20
        jsr     put,nop
        mv_s    #bodies,r12
`body:  add     #AT_PARENT,r12,r0
        ld_v    (r0),v2
        nop
        cmp     #bodies,r8
        bra     ne,`orbit,nop
        copy    r12,r8
`orbit: add     #AT_ORBIT,r8
        ld_v    (r8),v1
        ld_v    (r12),v0
        mul     clock,r6,>>#0,r6
        copy    r1,r2
        copy    r0,r1
        add     r6,r7,r3
        copy    r9,r0
        copy    r10,r4
        jsr     put,nop
        add     #BODY_BYTES,r12
        cmp     #bodies_end,r12
        bra     ne,`body,nop
        leave

; Dashes along the way that the probe will fall, up to anything that it would hit.
put_course:
        cmp     #0,age
        rts     lt,nop
        enter
        push    v4
        mv_s    #COURSE_DASHES,r12
`dash:  jsr     coast_a_while,nop
        bra     ne,`done,nop
        copy    probe_x,r14
        copy    probe_y,r15
        jsr     coast_a_while,nop
        bra     ne,`done,nop
        mv_s    #SPRITE_LINE,r0
        copy    r14,r1
        copy    r15,r2
        copy    probe_x,r3
        copy    probe_y,r4
        asl     #27,r12,r5
        add     #$48709000,r5
        jsr     put_shape,nop
        sub     #1,r12
        bra     ne,`dash,nop
`done:  pop     v4
        nop
        leave

; coast_a_while: moves `probe` on. Out: `ne` if it hit something.
coast_a_while:
        enter
        mv_s    #DASH_PICTURES,r12
        mv_v    probe,v0
`step:  jsr     coast,nop
        cmp     #0,r10
        bra     ne,`done,nop
        sub     #1,r12
        bra     ne,`step,nop
`done:  mv_v    v0,probe
        leave

; The beacon, the probe and its gauge.
put_flight:
        enter
        mv_s    #beacon,r0
        ld_v    (r0),v3
        asl     #11,clock,r0
        jsr     direction,nop
        asr     #17,r0,r14
        place   beacon_halo,r12,r13,0.9
        add     r14,r4
        mv_s    #0,r3
        jsr     put,nop
        place   beacon_look,r12,r13,1
        spin    3
        jsr     put,nop

        cmp     #0,age
        bra     lt,`gauge,nop
        place   probe_look,probe_x,probe_y,1
        copy    heading,r3
        jsr     put,nop
        sub     age,#SHIELDED_PICTURES,r5
        bra     le,`gauge,nop
        place   shield_look,probe_x,probe_y,1.3
        asl     #10,r5
        mv_s    #0,r3
        jsr     put_faded,nop

`gauge: mv_s    #SPRITE_BOX,r0
        mv_s    #(GAUGE_LEFT - 1) * ONE,r1
        mv_s    #(GAUGE_Y - 3) * ONE,r2
        mv_s    #(GAUGE_LEFT + 64) * ONE,r3
        mv_s    #(GAUGE_Y + 2) * ONE,r4
        mv_s    #$307c8c00,r5
        jsr     put_shape,nop
        place   gauge_look,#(GAUGE_LEFT + 32) * ONE,#GAUGE_Y * ONE,1
        cmp     #FULL_TANK / 4,fuel
        bra     ge,`tinted,nop
        mv_s    #low_gauge_look,r0
`tinted:
        mv_s    #0,r3
        jsr     put,nop
        mv_s    #integer(64 * ONE / FULL_TANK) + 1,r3
        mul     fuel,r3,>>#16,r3
        mv_s    #0,r1
        mv_s    #0,r2
        add     #GAUGE_LEFT,r3
        mv_s    #HEIGHT,r4
        jsr     _sprite_set_clip,nop
        leave

put_messages:
        enter
        cmp     #PLAYING,mode
        bra     eq,`done,nop
        cmp     #TITLE,mode
        bra     ne,`over,nop
        place   title_look,#CENTRE_X,#62 * ONE,1.75
        mv_s    #0,r3
        jsr     put,nop
        say     instructions,186.5,1,ice
`over:  cmp     #GAME_OVER,mode
        bra     ne,`invite,nop
        say     game_over,70.5,3,ember
`invite:
        btst    #4,timer
        bra     ne,`done,nop
        say     invitation,212.5,1,gold
`done:  leave

        .data
; Tints for text: green, blue, a spare, and red.
        .align.v
ice:    .dc.s   fix(0.85,16),ONE,0,fix(0.6,16)
gold:   .dc.s   fix(0.85,16),fix(0.3,16),0,ONE
ember:  .dc.s   fix(0.4,16),fix(0.25,16),0,ONE
pool_next:
        .dc.s   0

.macro message text
        .dc.b   `end - `start
`start: .ascii  text
`end:
.mend
instructions:
        message "left and right turn. a fires the engine."
invitation:
        message "press start"
game_over:
        message "game over"

        .bss
        .align.s
pool:   .ds.s   SPRITES

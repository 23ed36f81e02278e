; Star Catcher: fly the ship with the pad, and catch the falling stars.
;
; This code runs on MPE 3, the core that the BIOS starts. The sprite library draws with the other three.
; A call takes its arguments in r0, r1 and so on, and returns its result in r0. It may change r0 to r11 and r29.
; A branch that ends in ",nop" takes effect at once. Without that, the next two instructions run first.

        .include "sprite.s"             ; the library, which comes before our own labels. It leaves us in .text.
        .include "sprite.i"             ; its constants
        .include "bios.i"               ; the addresses of the BIOS's calls

ONE             = 1 << 16               ; positions and scales have 16 bits of fraction
WIDTH           = 320
HEIGHT          = 240
MARGIN          = 24                    ; a television hides the edges
SKY             = $20789400             ; a colour is Y, Cr, Cb and alpha
SPRITES         = 16                    ; the most that there can be
SHIP_SPEED      = 3                     ; pixels in each picture
STAR_SPEED      = 2
REACH           = 18                    ; how near a star has to be

; The bits of the buttons, in the word that the BIOS keeps for a pad
PAD_RIGHT       = 24
PAD_UP          = 25
PAD_LEFT        = 26
PAD_DOWN        = 27
PAD_1           = 20                    ; where that word is, among the controllers

; Calls keep r12 to r28, so the game lives there.
ship            = r16                   ; sprites
star            = r17
tens            = r18
units           = r19
ship_x          = r20                   ; in whole pixels
ship_y          = r21
star_x          = r22
star_y          = r23
score           = r24
clock           = r25                   ; counts pictures
loudness        = r26
pad             = r27                   ; the address of its buttons

; A call puts its return address in rz, so a routine that makes calls has to save that. This saves r12 to r14 too.
.macro begin
        push    v3,rz
.mend

.macro end
        pop     v3,rz
        nop                             ; what is loaded arrives one instruction late
        rts     nop
.mend

        .start  main
main:   jsr     set_up,nop
`next:  jsr     move_ship,nop
        jsr     move_star,nop
        jsr     show_score,nop
        mv_s    #1,r0                   ; clear the screen, and draw every sprite
        mv_s    #SKY,r1
        jsr     _sprite_draw,nop
        mv_s    #1,r0                   ; show a picture in every field, 60 times a second
        jsr     _sprite_flip,nop
        jsr     play_sound,nop
        add     #1,clock
        bra     `next,nop

set_up: begin
        jsr     _MediaShutdownMPE,nop   ; frees MPE 0, which would read the disc
        mv_s    #0b111,r0               ; draw with MPEs 0 to 2,
        mv_s    #16,r1                  ; in slices of 16 rows
        mv_s    #sprite_memory,r2
        mv_s    #SPRITES,r3
        jsr     _sprite_init,nop
        mv_s    #WIDTH,r0
        mv_s    #HEIGHT,r1
        mv_s    #32,r2                  ; bits in a pixel
        jsr     _sprite_open_screen,nop

        mv_s    #_star_image,r0         ; the last to be added is in front
        jsr     add_sprite,nop
        copy    r0,star
        mv_s    #_ship_image,r0
        jsr     add_sprite,nop
        copy    r0,ship
        mv_s    #_digits_image,r0
        jsr     add_sprite,nop
        copy    r0,tens
        mv_s    #_digits_image,r0
        jsr     add_sprite,nop
        copy    r0,units

        jsr     _ControllerInitialize,nop
        add     #PAD_1,r0,pad
        jsr     open_sound,nop
        mv_s    #WIDTH / 2,ship_x
        mv_s    #HEIGHT - 2 * MARGIN,ship_y
        mv_s    #WIDTH - MARGIN,star_x
        mv_s    #0,star_y
        mv_s    #0,score
        mv_s    #0,clock
        mv_s    #0,loudness
        end

; add_sprite: loads an image, and puts a sprite of it on the screen. In: r0, the image. Out: r0, the sprite.
add_sprite:
        begin
        jsr     _sprite_from_image,nop
        copy    r0,r12
        mv_s    #0,r1                   ; its depth
        jsr     _sprite_add,nop
        copy    r12,r0
        end

; place: moves a sprite. In: r0, the sprite; r1 and r2, its centre in whole pixels; r3, its angle.
place:  asl     #16,r1
        asl     #16,r2
        mv_s    #ONE,r4                 ; its scale each way
        mv_s    #ONE,r5
        jmp     _sprite_modify,nop

; Adds `step` to `position` if the button is down, unless that would pass `limit`. The buttons are in r0.
.macro steer button,position,step,passed,limit
        btst    #button,r0
        bra     eq,`done,nop
        add     #step,position
        cmp     #limit,position
        bra     passed,`stop,nop
        bra     `done,nop
`stop:  mv_s    #limit,position
`done:
.mend

move_ship:
        begin
        ld_s    (pad),r0
        nop
        steer   PAD_LEFT,ship_x,-SHIP_SPEED,lt,MARGIN
        steer   PAD_RIGHT,ship_x,SHIP_SPEED,gt,WIDTH - MARGIN
        steer   PAD_UP,ship_y,-SHIP_SPEED,lt,MARGIN
        steer   PAD_DOWN,ship_y,SHIP_SPEED,gt,HEIGHT - MARGIN

        copy    ship,r0
        copy    ship_x,r1
        copy    ship_y,r2
        mv_s    #0,r3
        jsr     place,nop
        copy    ship,r0                 ; the flame flickers: each frame of the sheet lasts four pictures
        mv_s    #_ship_image,r1
        lsr     #2,clock,r2
        and     #SHIP_FRAMES - 1,r2
        jsr     _sprite_set_frame,nop
        end

move_star:
        begin
        add     #STAR_SPEED,star_y
        cmp     #HEIGHT + STAR_HEIGHT,star_y
        bra     ge,`again,nop
        sub     ship_x,star_x,r0
        abs     r0
        cmp     #REACH,r0
        bra     ge,`show,nop
        sub     ship_y,star_y,r0
        abs     r0
        cmp     #REACH,r0
        bra     ge,`show,nop

        add     #1,score                ; caught
        mv_s    #LOUDEST,loudness
`again: mv_s    #-STAR_HEIGHT,star_y    ; the next one falls from a place that is hard to guess
        mul     #13,star_x,>>#0,star_x
        nop                             ; a product arrives one instruction late too
        add     clock,star_x
        and     #255,star_x
        add     #(WIDTH - 256) / 2,star_x

`show:  copy    star,r0
        copy    star_x,r1
        copy    star_y,r2
        asl     #9,clock,r3             ; ONE is a whole rotation, so this takes 128 pictures
        jsr     place,nop
        end

show_score:
        begin
        copy    score,r12               ; there is no instruction that divides, so subtract tens
        mv_s    #0,r13
`ten:   cmp     #10,r12
        bra     lt,`split,nop
        sub     #10,r12
        add     #1,r13
        bra     `ten,nop
`split: cmp     #10,r13                 ; it starts again after 99
        bra     lt,`show,nop
        mv_s    #0,r13
        copy    r12,score

`show:  copy    tens,r0
        mv_s    #MARGIN,r1
        copy    r13,r2
        jsr     show_digit,nop
        copy    units,r0
        mv_s    #MARGIN + DIGITS_WIDTH,r1
        copy    r12,r2
        jsr     show_digit,nop
        end

; show_digit. In: r0, the sprite; r1, its x; r2, the digit.
show_digit:
        begin
        copy    r0,r12
        copy    r2,r13
        mv_s    #MARGIN,r2
        mv_s    #0,r3
        jsr     place,nop
        copy    r12,r0
        mv_s    #_digits_image,r1
        copy    r13,r2
        jsr     _sprite_set_frame,nop
        end

        .include "sound.s"

; The Makefile makes these from the PNG files in art/.
        .include "build/ship.s"
        .include "build/star.s"
        .include "build/digits.s"

        .bss
        .align.v
sprite_memory:
        .ds.b   SPRITES * SPRITE_MEMORY_EACH

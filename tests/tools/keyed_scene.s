; Moves keyed sprites a step with each picture, however long that takes. FLAW=1 spoils one pixel of the third.
        .include "../../firmware/bios.i"
        .include "../../firmware/sprite/sprite.i"
.ifndef FLAW
FLAW    = 0
.endif
WIDTH   = 64
HEIGHT  = 48
SIZE    = 16
SPRITES = 8
ONE     = 1 << 16
PIXELS  = 3 << 14 | 4 << 4
DIRECT  = 1 << 27
FLAGS   = (WIDTH / 8) << 16 | PIXELS
IMAGE   = $40000000
KEY     = 0                             ; as SDRAM starts

hidden  = r16
pictures = r17
handle  = r18
count   = r19

.macro fill flags,base,x,y,width,height,colour
        mv_s    #flags | DIRECT,r0
        mv_s    base,r1
        mv_s    #width << 16 | x,r2
        mv_s    #height << 16 | y,r3
        mv_s    #colour,r4
        jsr     _DMABiLinear,nop
.mend

.macro call routine,a,b,c,d,e
        mv_s    a,r0
        mv_s    b,r1
        mv_s    c,r2
        mv_s    d,r3
        mv_s    e,r4
        jsr     routine,nop
.mend

        .linkbase $80010000
        .cache
        .text
        .start  start
        .include "../../firmware/sprite/sprite.s"

start:  fill    (SIZE / 8) << 16 | PIXELS,#IMAGE,0,0,SIZE,SIZE,KEY
        fill    (SIZE / 8) << 16 | PIXELS,#IMAGE,3,1,9,14,$51f05a00
        call    _sprite_init,#2,#HEIGHT,#memory,#SPRITES,#0
        mv_s    #SPRITES,count
make:   call    _sprite_create,#IMAGE,#(SIZE / 8) << 16 | PIXELS,#SIZE,#SIZE,#0
        copy    r0,handle
        call    _sprite_set_style,handle,#SPRITE_KEYED,#KEY,#0,#0
        asl     #19,count,r20
        call    _sprite_add,handle,#0,#0,#0,#0
        mv_s    #ONE,r5
        call    _sprite_modify,handle,r20,#12 * ONE,#0,#ONE
        sub     #1,count
        bra     ne,make,nop
        mv_s    #$40100000,hidden
        mv_s    #0,pictures

picture:
        add     #1,pictures
        asl     #18,pictures,r20
        mv_s    #ONE,r5
        call    _sprite_modify,handle,r20,#32 * ONE,#0,#ONE
        call    _sprite_set_target,#SPRITE_MAIN,hidden,#FLAGS,#WIDTH,#HEIGHT
        call    _sprite_draw,#1,#$286fa000,#0,#0,#0
        jsr     _sprite_wait,nop
        cmp     #FLAW * 3,pictures
        bra     ne,show,nop
        fill    FLAGS,hidden,60,45,1,1,$296fa000
show:   call    _VidSetup,hidden,#FLAGS,#WIDTH,#HEIGHT,#0
        call    _VidSync,#1,#0,#0,#0,#0
        eor     #$80000,hidden
        bra     picture,nop

        .bss
        .align.v
memory: .ds.b   SPRITES * SPRITE_MEMORY_EACH

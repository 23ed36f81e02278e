; A small game loop for the examples in profiling.md. MPE 3 clears the screen, MPE 1 then stands in for a renderer, and
; every 200th picture has a chore that makes it late.

        .include "bios.i"

WIDTH   = 360
HEIGHT  = 240
FLAGS   = (WIDTH / 8) << 16 | 3 << 14 | 4 << 4
DIRECT  = 1 << 27
SCREEN  = $40100000                     ; and another, SWAP further on
SWAP    = $00080000
WORKER  = 1
WORKER_CODE = $20300000

hidden  = r12
row     = r13
countdown = r14

.macro call_for_worker routine
        mv_s    #WORKER,r0
        mv_s    #WORKER_CODE,r1
        jsr     routine,nop
.mend

; Reads every 64th byte of a table.
.macro walk table,bytes
        mv_s    #table,r0
        st_s    #bytes / 64,rc0
`next:  ld_s    (r0),r1
        add     #64,r0
        dec     rc0
        bra     c0ne,`next,nop
        rts     nop
.mend

        .cache
        .text
start:  mv_s    #draw_sprites,r2
        mv_s    #32,r3
        call_for_worker _MPELoad
        mv_s    #SCREEN,hidden
        mv_s    #200,countdown
picture:
        jsr     steer_ship,nop
        jsr     move_rocks,nop
        jsr     clear_screen,nop
        call_for_worker _MPERun
        call_for_worker _MPEWait
        sub     #1,countdown
        jsr     eq,sort_scores,nop

        copy    hidden,r0
        mv_s    #FLAGS,r1
        mv_s    #WIDTH,r2
        mv_s    #HEIGHT,r3
        mv_s    #0,r4
        jsr     _VidSetup,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
        eor     #SWAP,hidden
        bra     picture,nop

steer_ship:
        walk    ship,1024
move_rocks:
        walk    rocks,16384

clear_screen:
        push    v0,rz
        mv_s    #HEIGHT - 1,row
`row:   mv_s    #FLAGS | DIRECT,r0
        copy    hidden,r1
        mv_s    #WIDTH << 16,r2
        add     #1 << 16,row,r3
        mv_s    #$1060a000,r4
        add     row,>>#-15,r4
        jsr     _DMABiLinear,nop
        sub     #1,row
        bra     ge,`row,nop
        pop     v0,rz
        nop
        rts     nop

sort_scores:
        mv_s    #200,countdown
        mv_s    #500000,r0
`swap:  sub     #1,r0
        bra     ne,`swap,nop
        rts     nop

        .align.v
draw_sprites:
        st_s    #20000,rc0
`pixel: dec     rc0
        bra     c0ne,`pixel,nop
        halt
        nop
        nop

        .bss
        .align  64
ship:   .ds.b   1024
rocks:  .ds.b   16384

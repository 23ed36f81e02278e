; The example of pixels.md and races.md. MPE 1 draws a blue bar, and MPE 3 a red box that is meant to cover it.
; -D WAITS=1 mends the bug, and -D BOX_X=260 adds another.

        .include "bios.i"

.ifndef WAITS
WAITS   = 0
.endif
.ifndef BOX_X
BOX_X   = 110
.endif

SCREEN  = $40000000
FLAGS   = (320 / 8) << 16 | 3 << 14 | 1 << 11 | 4 << 4   ; 32-bit pixels, clustered
FILL    = FLAGS | 1 << 27
GREY    = $50808000
RED     = $60d06800
BLUE    = $7058c800

.macro box x,y,width,height,colour
        mv_s    #(width) << 16 | (x),r2
        mv_s    #(height) << 16 | (y),r3
        mv_s    #colour,r4
        jsr     fill,nop
.mend

        .cache
        .text
start:  mv_s    #SCREEN,r0
        mv_s    #FLAGS,r1
        mv_s    #320,r2
        mv_s    #240,r3
        mv_s    #0,r4
        jsr     _VidSetup,nop
clear:  box     0,0,320,240,GREY

        mv_s    #1,r0
        mv_s    #$20300000,r1
        mv_s    #_worker_start,r2
        mv_s    #_worker_size,r3
        jsr     _MPELoad,nop
        mv_s    #1,r0
        mv_s    #$20300000,r1
        jsr     _MPERun,nop
.if WAITS
        mv_s    #1,r0
        jsr     _MPEWait,nop
.endif
draw_box:
        box     BOX_X,70,100,100,RED
rest:   bra     rest,nop

fill:   mv_s    #FILL,r0
        mv_s    #SCREEN,r1
        jmp     _DMABiLinear,nop

        .nocache
        .overlay worker
        .origin $20300000
COMMAND = $20100000
draw_bar:
        st_s    #FILL,COMMAND
        st_s    #SCREEN,COMMAND + 4
        st_s    #240 << 16 | 40,COMMAND + 8
        st_s    #BLUE,COMMAND + 16
        mv_s    #1 << 16 | 100,r1       ; a row at a time
`row:   st_s    r1,COMMAND + 12
        st_s    #COMMAND,mdmacptr
`wait:  ld_s    mdmactl,r0
        nop
        and     #31,r0
        bra     ne,`wait,nop
        add     #1,r1
        cmp     #1 << 16 | 140,r1
        bra     ne,`row,nop
        halt
        nop
        nop

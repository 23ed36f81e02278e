; A program that shows a picture and waits for each field, as the BIOS's own handlers run.
        .include "../../../firmware/bios.i"

PICTURE         = 3 << 14 | 4 << 4 | (360 / 8) << 16

        .cache
        .origin $80010000
        mv_s    #$40000000,r0
        mv_s    #PICTURE,r1
        mv_s    #360,r2
        mv_s    #240,r3
        mv_s    #0,r4
        jsr     _VidSetup,nop
wait:   mv_s    #1,r0
        jsr     _VidSync,nop
        bra     wait,nop

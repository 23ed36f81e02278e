; What the programs of this folder share. They run on MPE 3, under the BIOS.

        .include "../../../firmware/bios.i"
        .include "../../../firmware/common/art.i"

ONE             = 1 << 16
PIXEL_TRANSFER  = (3 << 14) | (1 << 11)
READ_FLAG       = 1 << 13
FIRST_BUFFER    = $40000000
BUFFER_BYTES    = $10000

; A VidChannel that shows the whole buffer in the middle of the screen, at twice its size.
.macro channel flags,base,width,height
        .dc.s   flags,base,-1,-1,2 * width,2 * height,0,0,width,height,0,0,0,0,0,0
.mend

; Shows two VidChannels, of which either may be 0, and waits for the flip.
.macro show main,overlay
        mv_s    #0,r0
        mv_s    main,r1
        mv_s    overlay,r2
        mv_s    #0,r3
        jsr     _VidConfig,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
.mend

        .cache
        .text
        .origin $80010000
        .start  start

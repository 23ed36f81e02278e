; The subject of the tests of `aries test`. It shows a ramp that brightens at each flip, prints a line, and exits.
; A test changes it by setting these before including it.
;
;   WRONG_PIXEL   levels of luma that are added to the pixel at (5, 3)
;   SLOWER        adds one cycle to the loop `shade`
;   LAG           more fields between flips
;   TONE          a sample that it plays
;   EXIT_CODE
;   FAULTS, HANGS in place of exiting

        .include "common.i"

.macro usually name,value
.ifndef name
name = value
.endif
.mend
        usually WRONG_PIXEL,0
        usually LAG,0
        usually EXIT_CODE,0

WIDTH           = 16
HEIGHT          = 4
PICTURES        = 3
FLAGS           = PIXEL_TRANSFER | ((WIDTH / 8) << 16) | (4 << 4)
SOUND           = FIRST_BUFFER + 4 * BUFFER_BYTES

picture         = r16
buffer          = r17
scratch         = r18

start:  mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,scratch
.ifdef TONE
        mv_s    #TONE,r0
        mv_s    #SOUND,r1
        st_s    r0,(r1)
        jsr     _DCacheSync,nop
        mv_s    #0,r0
        jsr     _AudioMute,nop
        mv_s    #SOUND,r0
        jsr     _AudioSetDMABuffer,nop
        mv_s    #$21,r0
        jsr     _AudioSetChannelMode,nop
.endif
        mv_s    #0,picture
next_picture:
        and     #1,picture,buffer
        asl     #16,buffer
        add     #FIRST_BUFFER,buffer
        jsr     paint,nop
        mv_s    #FLAGS,r0
        copy    buffer,r1
        mv_s    #WIDTH << 16,r2
        mv_s    #HEIGHT << 16,r3
        copy    scratch,r4
        jsr     _DMABiLinear,nop
        mv_s    #screen + 4,r0
        st_s    buffer,(r0)
        show    #screen,#0
.if LAG
        mv_s    #LAG,r0
        jsr     _VidSync,nop
.endif
        add     #1,picture
        cmp     #PICTURES,picture
        bra     ne,next_picture,nop

        mv_s    #farewell,r0
        sub     #16,r31
        st_v    v0,(r31)
        jsr     kprintf,nop
.ifdef FAULTS
        mv_s    #$30000000,r0
        ld_s    (r0),r0
        nop
.endif
.ifdef HANGS
hang:   bra     hang,nop
.endif
        mv_s    #EXIT_CODE,r0
        jmp     _BiosExit,nop

; paint: fills the scratch area with the picture's pixels.
paint:  asl     #28,picture,r0
        add     #$30708000,r0
        copy    scratch,r1
        st_s    #WIDTH * HEIGHT,rc0
shade:
{       st_s    r0,(r1)
        add     #4,r1
        dec     rc0 }
.ifdef SLOWER
        nop
.endif
        add     #1 << 24,r0
        bra     c0ne,shade,nop
        add     #4 * (3 * WIDTH + 5),scratch,r1
        ld_s    (r1),r0
        rts
        add     #WRONG_PIXEL << 24,r0
        st_s    r0,(r1)

        .data
        .align.v
screen: channel FLAGS,0,WIDTH,HEIGHT
farewell:
        .asciiz "three ramps\012"

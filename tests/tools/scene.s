; The subject of the tests of verdicts. It draws strips of changing colours, and can be changed by setting these before
; including it.
;
;   PICTURES      how many it draws; 0 for no end
;   WORK          iterations of a delay loop, of 3 cycles, before each is shown; CORES 3 shares them among three MPEs
;   SINGLE        it draws in the buffer on screen; with 2, it does not wait between pictures
;   HASTY         it shows each buffer first, and draws in it after the delay
;   HIDDEN        it shows nothing
;   PALETTE       it is shown in the overlay, with a palette that starts from this colour
;   LEFT          where on the screen it is shown
;   STEP          by which the colour changes from one picture to the next
;   BORDER        the border's colour
;   NUMBER, TONE  what it prints at the end, and a sample that it plays
;   HELPER_FAULTS MPE 1 faults at the end; with 1, _MPEWait collects that
;   ENDING        0 to exit with EXIT_CODE, 1 to hang, 2 to fault, 3 to wait for one field after another

        .include "../golden/programs/common.i"

.macro usually name,value
.ifndef name
name = value
.endif
.mend
        usually PICTURES,3
        usually WORK,1
        usually CORES,1
        usually LEFT,100
        usually STEP,$10000000
        usually ENDING,0
        usually EXIT_CODE,0

WIDTH           = 16
HEIGHT          = 4
.ifdef PALETTE
FLAGS           = PIXEL_TRANSFER | ((WIDTH / 8) << 16) | (3 << 4)
.else
FLAGS           = PIXEL_TRANSFER | ((WIDTH / 8) << 16) | (4 << 4)
.endif
SOUND           = FIRST_BUFFER + 4 * BUFFER_BYTES
JOB             = $20300000

picture         = r16
buffer          = r17
scratch         = r18
colour          = r19

.macro call routine,first,second
        mv_s    first,r0
        mv_s    second,r1
        jsr     routine,nop
.mend

.macro launch mpe,code
        mv_s    code,r2
        mv_s    #64,r3
        call    _MPELoad,mpe,#JOB
        call    _MPERun,mpe,#JOB
.mend

.macro delay
        mv_s    #WORK / CORES,r0
        cmp     #0,r0
`again: bra     gt,`again
        sub     #1,r0
        nop
.mend

.macro present
        mv_s    #screen + 4,r0
        st_s    buffer,(r0)
.ifndef HIDDEN
.ifdef PALETTE
        show    #0,#screen
.else
        show    #screen,#0
.endif
.endif
.mend

start:  call    _MemLocalScratch,#0,#0
        copy    r0,scratch
.ifdef PALETTE
        mv_s    #palette,r2
        call    _VidSetCLUTRange,#0,#256
.endif
.ifdef BORDER
        call    _VidSetBorderColor,#BORDER,#0
.endif
.ifdef TONE
        mv_s    #TONE,r0
        mv_s    #SOUND,r1
        st_s    r0,(r1)
        jsr     _DCacheSync,nop
        call    _AudioMute,#0,#0
        call    _AudioSetDMABuffer,#SOUND,#0
        call    _AudioSetChannelMode,#$21,#0
.endif
        mv_s    #0,picture
        mv_s    #$30708000,colour
        mv_s    #FIRST_BUFFER,buffer
.ifdef SINGLE
        present
.endif

next_picture:
.ifdef HASTY
        present
        delay
        jsr     render,nop
        bra     shown,nop
.endif
        jsr     render,nop
.if CORES > 1
        launch  #1,#job
        launch  #2,#job
.endif
        delay
.if CORES > 1
        call    _MPEWait,#1,#0
        call    _MPEWait,#2,#0
.endif
.ifdef SINGLE
.if SINGLE == 1
        present
.endif
.else
        present
.endif
shown:
.ifndef SINGLE
        eor     #BUFFER_BYTES,buffer
.endif
        add     #1,picture
        cmp     #PICTURES,picture
        bra     ne,next_picture,nop
.ifndef HIDDEN
        call    _VidSync,#1,#0
.endif

.ifdef NUMBER
        mv_s    #format,r0
        mv_s    #NUMBER,r1
        sub     #16,r31
        st_v    v0,(r31)
        jsr     kprintf,nop
.endif
.ifdef HELPER_FAULTS
        launch  #1,#bad_job
.if HELPER_FAULTS == 1
        call    _MPEWait,#1,#0
.endif
.endif
ending:
.if ENDING == 1
        bra     ending,nop
.endif
.if ENDING == 2
        mv_s    #$70000000,r0
        ld_s    (r0),r0
        nop
.endif
.if ENDING == 3
        call    _VidSync,#1,#0
        bra     ending,nop
.endif
        mv_s    #EXIT_CODE,r0
        jmp     _BiosExit,nop

; render: fills the scratch area with a ramp, marks two pixels, and sends it to the buffer.
render:
; The renderer starts here.
        copy    colour,r0
        copy    scratch,r1
        st_s    #WIDTH * HEIGHT,rc0
shade:  st_s    r0,(r1)
        add     #4,r1
        dec     rc0
        add     #$01000000,r0
        bra     c0ne,shade,nop
        mv_s    #$c0406000,r0
        st_s    r0,(scratch)
        add     #4 * WIDTH + 8,scratch,r1
        eor     #$50201000,r0
        st_s    r0,(r1)
        add     #STEP,colour
; The renderer ends here.
        mv_s    #FLAGS,r0
        copy    buffer,r1
        mv_s    #WIDTH << 16,r2
        mv_s    #HEIGHT << 16,r3
        copy    scratch,r4
        jmp     _DMABiLinear,nop

        .data
        .align.v
screen: .dc.s   FLAGS,0,LEFT,100,2 * WIDTH,2 * HEIGHT,0,0,WIDTH,HEIGHT,0,0,0,0,0,0
format: .asciiz "Test #%d passed\012"
.ifdef PALETTE
        .align.s
palette:
.macro sixteen base
        .dc.s   base,base + $100,base + $200,base + $300,base + $400,base + $500,base + $600,base + $700
        .dc.s   base + $800,base + $900,base + $a00,base + $b00,base + $c00,base + $d00,base + $e00,base + $f00
.mend
.macro sixty_four base
        sixteen base
        sixteen base + $1000
        sixteen base + $2000
        sixteen base + $3000
.mend
        sixty_four PALETTE
        sixty_four PALETTE + $100000
        sixty_four PALETTE + $200000
        sixty_four PALETTE + $300000
.endif

        .segment jobs
        .nocache
        .align.v
job:    delay
        halt
        nop
        nop
        .align  16,nop
bad_job:
        mv_s    #$70000000,r0
        ld_s    (r0),r0
        nop
        halt
        nop
        nop
        .ds.b   64

; Fades coloured bands to black, over and over, a strip at a time. The file that includes this one supplies `fade`.

; The BIOS calls that it uses. Aries comes with a file, bios.i, that names them all.
_VidSync         = $80000000 + 8 * 22
_VidSetup        = $80000000 + 8 * 23
_MemLocalScratch = $80000000 + 8 * 45
_DMABiLinear     = $80000000 + 8 * 50

WIDTH   = 360
HEIGHT  = 240
STRIP   = 60                            ; pixels
FLAGS   = (WIDTH / 8) << 16 | 3 << 14 | 4 << 4
READ    = 1 << 13
DIRECT  = 1 << 27
IMAGE   = $40000000
SCREEN  = $40100000                     ; and another, SWAP further on
SWAP    = $00080000

strip   = r12                           ; in local RAM
level   = r13                           ; as 2.30
hidden  = r14
x       = r15
y       = r16

.macro transfer flags,base
        mv_s    #flags,r0
        mv_s    base,r1
        add     #STRIP << 16,x,r2
        add     #1 << 16,y,r3
        mv_s    strip,r4
        jsr     _DMABiLinear,nop
.mend

        .cache
        .text
start:  mv_s    #0,r0
        jsr     _MemLocalScratch,nop
        copy    r0,strip
        st_s    #1 << 28 | 4 << 20,linpixctl ; 32 bits, with signed chroma
        mv_s    #HEIGHT - 1,y
band:   mv_s    #FLAGS | DIRECT,r0
        mv_s    #IMAGE,r1
        mv_s    #WIDTH << 16,r2
        add     #1 << 16,y,r3
        mv_s    #$a040c000,r4
        add     y,>>#-16,r4
        jsr     _DMABiLinear,nop
        sub     #1,y
        bra     ge,band,nop
        mv_s    #SCREEN,hidden

bright: mv_s    #1 << 30,level
picture:
        mv_s    #HEIGHT - 1,y
row:    mv_s    #WIDTH - STRIP,x
next_strip:
        transfer FLAGS | READ,#IMAGE
        jsr     fade,nop
        transfer FLAGS,hidden
        sub     #STRIP,x
        bra     ge,next_strip,nop
        sub     #1,y
        bra     ge,row,nop

        copy    hidden,r0
        mv_s    #FLAGS,r1
        mv_s    #WIDTH,r2
        mv_s    #HEIGHT,r3
        mv_s    #0,r4
        jsr     _VidSetup,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
        eor     #SWAP,hidden
        sub     #1 << 25,level
        bra     ge,picture,nop
        bra     bright,nop

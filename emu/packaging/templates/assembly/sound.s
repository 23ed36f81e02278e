; A bell. The chip plays a ring of samples in SDRAM over and over, and after each picture we refill that ring with a
; square wave that is a little quieter.

LOUDEST         = 8000                  ; samples run from -32768 to 32767
RING_BYTES      = 1024
RING_MODE       = 1 << 5 | 1            ; a ring of 1 KB, with 16 bits for the left and 16 for the right
RATE_16_KHZ     = 1 << 10
WAVE_SAMPLES    = 16                    ; in one cycle, which makes the pitch 1,000 Hz

        .text
open_sound:
        begin
        mv_s    #RING_BYTES,r0
        mv_s    #RING_BYTES,r1          ; its alignment
        mv_s    #1,r2                   ; in SDRAM
        jsr     _MemAlloc,nop
        mv_s    #ring,r1
        st_s    r0,(r1)
        jsr     _AudioSetDMABuffer,nop
        mv_s    #0,loudness
        jsr     play_sound,nop
        mv_s    #RATE_16_KHZ,r0
        jsr     _AudioSetSampleRate,nop
        mv_s    #RING_MODE,r0
        jsr     _AudioSetChannelMode,nop
        mv_s    #0,r0
        jsr     _AudioMute,nop
        end

play_sound:
        begin
        mv_s    #0,r0                   ; DMA copies from the core's own memory, so make one cycle there
        jsr     _MemLocalScratch,nop
        copy    r0,r12
        mv_s    #0,r1
`sample:
        copy    loudness,r2
        btst    #3,r1                   ; the second half is below zero
        bra     eq,`store,nop
        neg     r2
`store: and     #$ffff,r2
        or      r2,>>#-16,r2            ; the same on both sides
        st_s    r2,(r0)
        add     #4,r0
        add     #1,r1
        cmp     #WAVE_SAMPLES,r1
        bra     lt,`sample,nop

        mv_s    #ring,r0
        ld_s    (r0),r13
        nop
        add     #RING_BYTES,r13,r14
`cycle: mv_s    #WAVE_SAMPLES << 16,r0  ; write that many 32-bit words
        copy    r13,r1
        copy    r12,r2
        jsr     _DMALinear,nop
        add     #4 * WAVE_SAMPLES,r13
        cmp     r14,r13
        bra     ne,`cycle,nop

        mul     #7,loudness,>>#3,loudness
        end

        .data
        .align.s
ring:   .dc.s   0

; Three voices, mixed in the audio interrupt. A voice holds a level, and whenever its phase wraps it multiplies that
; and adds 1: by -1 for a square wave, or by a random number generator's factor for noise.

SAMPLE_RATE     = 16000
RATE_FIELD      = 1 << 10
RING_BYTES      = 2048
RING_MODE       = 2 << 5 | 1 << 9 | 1 << 8 | 1  ; 2 KB of 16-bit pairs, with an interrupt at each half
PIECE           = $20100c00                     ; the program's own 128 bytes of data RAM
PIECE_FRAMES    = 32
AUDIO_INTERRUPT = 27
VOICE_BYTES     = 32
SQUARE          = -1
NOISE           = 69069
AUDIBLE         = 1 << 20

; A voice's start: where it plays, its wraps a second and how many it gains each second, its volume in 256ths, and the
; shift by which that fades in each piece.
.macro effect voice,factor,wraps,slide,loudness,fading
        .dc.s   0,(wraps) * ($40000000 / SAMPLE_RATE * 4),(loudness) << 23,$7fff0000
        .dc.s   (slide) * ($40000000 / SAMPLE_RATE * 4 * PIECE_FRAMES / SAMPLE_RATE),fading,factor,voices + voice * VOICE_BYTES
.mend

        .text

open_sound:
        enter
        mv_s    #RING_BYTES,r0
        mv_s    r0,r1
        mv_s    #FROM_SDRAM,r2
        jsr     _MemAlloc,nop
        set     next_half,r0
        jsr     _AudioSetDMABuffer,nop
        jsr     fill_half,nop           ; a new base interrupts as if it had wrapped, which fills the other half
        mv_s    #AUDIO_INTERRUPT,r0
        mv_s    #fill_half,r1
        jsr     _IntSetVectorX,nop
        mv_s    #RATE_FIELD,r0
        jsr     _AudioSetSampleRate,nop
        mv_s    #RING_MODE,r0
        jsr     _AudioSetChannelMode,nop
        mv_s    #0,r0
        jsr     _AudioMute,nop
        leave

; play. In: r11, an effect. Clobbers v2 alone.
play:   push    v1
{       ld_v    (r11),v1
        add     #16,r11 }
        ld_v    (r11),v2
        nop
        add     #16,r11
{       st_v    v2,(r11)
        sub     #16,r11 }
        st_v    v1,(r11)
{       pop     v1
        rts     nop }

; fill_half: the audio interrupt's routine. Fills the half of the ring that has just been played.
fill_half:
        enter
        st_s    #1 << AUDIO_INTERRUPT,intclr
        get     next_half,r12
        eor     #RING_BYTES / 2,r12,r0
        st_s    r0,(r11)
`piece: mv_s    #PIECE,r13
        sub_sv  v0,v0
`clear:
{       st_v    v0,(r13)
        add     #16,r13 }
        cmp     #PIECE + 4 * PIECE_FRAMES,r13
        bra     ne,`clear,nop
        mv_s    #voices,r14
`voice: jsr     mix_voice,nop
        add     #VOICE_BYTES,r14
        cmp     #voices_end,r14
        bra     ne,`voice,nop
        mv_s    #PIECE_FRAMES << 16,r0
        mv_s    r12,r1
        mv_s    #PIECE,r2
        jsr     _DMALinear,nop
        add     #4 * PIECE_FRAMES,r12
        ftst    #RING_BYTES / 2 - 1,r12
        bra     ne,`piece,nop
        leave

; mix_voice: adds a piece of the voice at r14. Clobbers v0 to v2.
voice_phase     = r4
voice_step      = r5
voice_volume    = r6
voice_level     = r7
voice_slide     = r8
voice_fading    = r9
voice_factor    = r10

mix_voice:
{       ld_v    (r14),v1
        add     #16,r14,r0 }
        ld_v    (r0),v2
        cmp     #AUDIBLE,voice_volume
        rts     lt,nop
        mv_s    #PIECE,r1
`level: mv_s    voice_level,r2
        mul     voice_volume,r2,>>#47,r2
        nop
        add     r2,>>#-16,r2            ; the same on the left and on the right
`frame: cmp     #PIECE + 4 * PIECE_FRAMES,r1
        bra     eq,`fade,nop
        ld_s    (r1),r3
        nop
        add     r2,r3
{       st_s    r3,(r1)
        add     #4,r1 }
        add     voice_step,voice_phase
        bra     cc,`frame,nop
        mul     voice_factor,voice_level,>>#0,voice_level
        nop
        add     #1,voice_level
        bra     `level,nop
`fade:  add     voice_slide,voice_step
        as      >>voice_fading,voice_volume,r0
        sub     r0,voice_volume
{       st_v    v1,(r14)
        rts     nop }

        .data
        .align.v
engine_sound:
        effect  0,NOISE,900,0,40,5
blast_sound:
        effect  1,NOISE,2600,-1500,130,7
beacon_sound:
        effect  2,SQUARE,1760,4000,36,6
launch_sound:
        effect  2,SQUARE,440,1500,30,7
voices: .ds.b   3 * VOICE_BYTES
voices_end:
next_half:
        .dc.s   0

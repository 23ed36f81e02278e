; The bug that debugging.md looks for: DMA reads a word whose new value is still in the data cache.

_DCacheSync      = $80000000 + 8 * 10
_MemLocalScratch = $80000000 + 8 * 45
_DMALinear       = $80000000 + 8 * 49
READ_ONE_WORD    = 1 << 16 | 1 << 13

scratch = r12                           ; in local RAM
caller  = r13

.macro fetch_by_dma
        mv_s    #READ_ONE_WORD,r0
        mv_s    #shared_word,r1
        copy    scratch,r2
        jsr     _DMALinear,nop
.mend

        .cache
        .text
start:  mv_s    #0,r0
        ld_s    rz,caller
        jsr     _MemLocalScratch,nop
        copy    r0,scratch

        mv_s    #shared_word,r1
        mv_s    #$2222,r0
        st_s    r0,(r1)
        fetch_by_dma                    ; wrong: this gets $1111

        jsr     _DCacheSync,nop
        fetch_by_dma                    ; right: this gets $2222

        mv_s    #0,r0                   ; the exit code
        jmp     (caller),nop

        .data
        .align  32
shared_word:
        .dc.s   $1111

; Code such as the SDK's C compiler makes: one instruction to a packet, short branches, calls, a stack and pointers.
; MPEs 0 and 3 run 10 KB of it through 4 KB caches, over 8 KB of data. MPEs 1 and 2 run 2 KB of it in local RAM.
        .include "common.i"

stack           = r30
globals         = r27

; The code is made from these pseudo-random numbers.
seed            = 1

.macro draw range
seed            = (seed * 75 + 74) - floor((seed * 75 + 74) / 65537) * 65537
drawn           = seed - floor(seed / (range)) * (range)
.mend

.macro statement
        draw    8
kind            = drawn
        draw    12
.if kind < 2
        add     #4 * drawn,stack,r4
        ld_s    (r4),r5
        nop
        add     r5,r0
.endif
.if kind == 2
        add     #4 * drawn,stack,r4
        st_s    r0,(r4)
.endif
.if kind == 3
        and     #$fc,r1,r4
        add     r12,r4
        ld_s    (r4),r6
        add     #drawn + 1,r1
        eor     r6,>>#drawn,r2
.endif
.if kind == 4
        add     #16 * drawn,r12,r4
        st_s    r2,(r4)
        lsr     #1,r0,r3
.endif
.if kind == 5
        mul     r1,r0,>>acshift,r3
        add     #drawn + 3,r1
        sub     r3,>>#drawn,r2
.endif
.if kind > 5
        btst    #drawn,r13
        bra     eq,`otherwise,nop
        add     r2,r0
        mv_s    r0,r7
`otherwise:
        or      r7,>>#3,r1
.endif
.mend

; A function, and a loop that calls it. Its data is `span` bytes from a place that depends on the function.
.macro function span
        draw    span / 256
        add     #256 * drawn,globals,r12
        mv_s    #40,r13
`again: jsr     `body,nop
        sub     #1,r13
        bra     gt,`again,nop
        bra     `over,nop
`body:  sub     #64,stack
statements      = 0
.while statements < 14
        statement
statements      = statements + 1
.end
        rts
        add     #64,stack
        nop
`over:
.mend

.macro functions count,span
made            = 0
.while made < count
        function span
made            = made + 1
.end
.mend

; `fork` gives the others only the first 1,000 bytes of code.
.macro share_code
shared          = 1000
.while shared < 3072
        share_with 1
        share_with 2
        share_with 3
shared          = shared + 512
.end
.mend

.macro share_with mpe
        command `copy,128 * LONGS,CODE_RAM + mpe * MPE_SPACE + shared,CODE_RAM + shared
        other_dma `copy
.mend

        share_code
        fork
        mv_s    #DATA_RAM + $1000,stack
        mv_s    #DATA_RAM + $400,globals
        ftst    #1,id
        bra     eq,is_even,nop
        eor     #3,id
is_even:
        cmp     #0,id
        bra     eq,use_caches,nop
local_loop:
        functions 10,2048
        bra     local_loop,nop

use_caches:
        ld_s    configa,globals
        st_s    #$021,icachectl
        and     #$300,globals
        lsl     #8,globals
        add     #SYSTEM_RAM + $100000,globals
        add     #$4000,globals,stack
        st_s    #$201,dcachectl
        jmp     cached_loop,nop

        .cache
        .segment cached
        .origin SYSTEM_RAM + $10000
cached_loop:
        functions 48,8192
        jmp     cached_loop,nop

; Makes the calls that a test has listed at SCRIPT, then exits. Each entry is 16 longs: the routine, or 0 at the end;
; three spare; the address of its first argument; seven more arguments; and room for its result.
; The exit code is 1 if a call changed a register that the C convention keeps.

SCRIPT          = $80100000
ENTRY_BYTES     = 64
AT_RESULT       = 48
PATTERN         = $5a000000

        .include "firmware/bios.i"
        .cache
        .text
        .origin $80010000
        .start  start
        .include "firmware/sprite/sprite.s"

start:  jsr     _MediaShutdownMPE,nop
        mv_s    #SCRIPT,r30
        mv_s    #PATTERN,r12
        add     #1,r12,r13
        add     #2,r12,r14
        add     #3,r12,r15
        mv_v    v3,v4
        mv_v    v3,v5
        mv_v    v3,v6
next_call:
        ld_s    (r30),r10
        add     #16,r30,r11
        cmp     #0,r10
        mv_s    #0,r0
        jmp     eq,_BiosExit,nop
        ld_v    (r11),v0
        add     #16,r11
        ld_v    (r11),v1
        ld_s    (r0),r0
        jsr     (r10),nop
        add     #AT_RESULT,r30,r1
        st_s    r0,(r1)
        add     #ENTRY_BYTES,r30
        mv_s    #0,r1
.macro check_vector vector
        eor     #PATTERN,vector[0],r0
        or      r0,r1
        eor     #PATTERN + 1,vector[1],r0
        or      r0,r1
        eor     #PATTERN + 2,vector[2],r0
        or      r0,r1
        eor     #PATTERN + 3,vector[3],r0
        or      r0,r1
.mend
        check_vector v3
        check_vector v4
        check_vector v5
        check_vector v6
        bra     eq,next_call,nop
        mv_s    #1,r0
        jmp     _BiosExit,nop

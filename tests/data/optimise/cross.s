; A cross product, as straight code.
        .include "../cases/naive/harness.i"

routine:
        ld_v    (r0),v1
        ld_v    (r1),v2
        nop
        copy    r5,r12
        mul     r10,r12,>>#16,r12
        copy    r6,r13
        mul     r9,r13,>>#16,r13
        nop
        sub     r13,r12
        copy    r6,r13
        mul     r8,r13,>>#16,r13
        copy    r4,r14
        mul     r10,r14,>>#16,r14
        nop
        sub     r14,r13
        copy    r4,r14
        mul     r9,r14,>>#16,r14
        copy    r5,r15
        mul     r8,r15,>>#16,r15
        nop
        sub     r15,r14
        mv_s    r2,r15
        st_v    v3,result
        rts     nop

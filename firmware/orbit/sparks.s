; Exhaust, explosions and sparkles: glows that drift, grow and fade. A new spark replaces the oldest.

SPARKS          = 32
SPARK_BYTES     = 32                    ; its place and speed; then its look, scale, growth and strength
BURST_SPARKS    = 12
FADE            = ONE / 24

        .text

; add_spark. In: v0, its place and speed; r4, one of the types below. Keeps v0.
add_spark:
        get     newest_spark,r8
        ld_v    (r4),v1
        add     #SPARK_BYTES,r8
        and     #SPARKS * SPARK_BYTES - 1,r8
        st_s    r8,(r11)
        add     #sparks,r8
{       rts
        st_v    v0,(r8)
        add     #16,r8 }
        st_v    v1,(r8)
        nop

; burst: throws sparks all round. In: r0 and r1, the place; r4, the type.
burst:  enter
        mv_v    v0,v3
        mv_s    r4,r14
        mv_s    #BURST_SPARKS,r15
`spark: jsr     random,nop
        lsr     #14,r0,r2               ; up to 4 pixels a picture
        mv_s    r2,r3
        jsr     direction,nop
        mul     r0,r2,>>#30,r2
        mul     r1,r3,>>#30,r3
        copy    r12,r0
        copy    r13,r1
        copy    r14,r4
        jsr     add_spark,nop
        sub     #1,r15
        bra     ne,`spark,nop
        leave

move_sparks:
        mv_s    #sparks,r8
`spark: add     #16,r8,r9
        ld_v    (r9),v1
        ld_v    (r8),v0
        sub     #FADE,r7
        bra     mi,`spent,nop
        add     r2,r0
        add     r3,r1
        sub     r2,>>#4,r2
        sub     r3,>>#4,r3
        add     r6,r5
        st_v    v0,(r8)
        bra     `store,nop
`spent: mv_s    #0,r7
`store: st_v    v1,(r9)
        add     #SPARK_BYTES,r8
        cmp     #sparks + SPARKS * SPARK_BYTES,r8
        bra     ne,`spark,nop
        rts     nop

put_sparks:
        enter
        mv_s    #sparks,r12
`spark: ld_v    (r12),v2
        add     #16,r12
        ld_v    (r12),v1
        add     #16,r12
        cmp     #0,r7
        bra     eq,`next,nop
        copy    r4,r0
        copy    r8,r1
        copy    r9,r2
        mv_s    #0,r3
        copy    r5,r4
        copy    r7,r5
        jsr     put_faded,nop
`next:  cmp     #sparks + SPARKS * SPARK_BYTES,r12
        bra     ne,`spark,nop
        leave

        .data
        .align.v
exhaust:
        .dc.s   exhaust_look,fix(0.3,16),fix(0.015,16),ONE / 2
fire:   .dc.s   fire_look,fix(0.5,16),fix(0.025,16),ONE
sparkles:
        .dc.s   sparkle_look,fix(0.9,16),-fix(0.02,16),ONE
newest_spark:
        .dc.s   0

        .bss
        .align.v
sparks: .ds.b   SPARKS * SPARK_BYTES

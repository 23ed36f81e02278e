; Lists the spans of a block: the part of each of its rows that lies within the sprite.

SATURATED       = 1 << 30               ; `sat #31` stops at minus this, which makes a maximum without a branch

; v0 is the span being made, v1 to v4 the AXIS and EDGE of u and v, v5 BLOCK_START and v6 BLOCK.
span_u          = r0
span_v          = r1
span_x          = r2
span_y          = r3
before_u        = r4                    ; pixels at the start of the row with u out of range,
across_u        = r5
down_u          = r6
mirror_u        = r7                    ;   the limit of u; then what gives the numerator of the row's other end
change_u        = r8                    ;   the sign; then the numerator's step from row to row
after_u         = r9                    ; and at its end
before_v        = r12
across_v        = r13
down_v          = r14
mirror_v        = r15
change_v        = r16
after_v         = r17
row_u           = r20
row_v           = r21
numerator_u     = r22
numerator_v     = r23
first_x         = r24
row_y           = r25
width           = r26
height          = r27
entry           = r28
floor_level     = r29

.macro prepare_edge across,down,limit,change,scratch
{       copy    across,scratch
        mul     down,change,>>acshift,change }
        abs     scratch
{       mul     width,scratch,>>acshift,span_u
        sub     limit,scratch }
        sub     #1,scratch
        add     span_u,scratch,limit
.mend

plan_block:
        ld_s    uvbase,r0
        ld_s    BLOCK_CONTROL,r1
{       ld_v    BLOCK,v6
        eor     #SOURCE_BYTES,r0 }
{       st_s    r0,uvbase
        and     #~(1 << EDGE_BIT),r1,r2 }
{       st_s    r2,uvctl
        add     #WHOLE,row_y }
        ld_v    AXIS_U,v1
        ld_v    AXIS_V,v3
{       ld_v    BLOCK_START,v5
        btst    #EDGE_BIT,r1 }
        st_s    height,rc0
{       bra     ne,`edges,nop
        mv_s    #SPANS,entry }

{       asl     #16,width,span_x
        mv_s    row_u,span_u }
{       or      first_x,span_x
        mv_s    row_v,span_v }
{       mv_s    row_y,span_y
        dec     rc0 }
`whole:
{       bra     c0ne,`whole
        st_v    v0,(entry)
        add     #SPAN_BYTES,entry }
{       add     down_u,span_u
        addm    down_v,span_v,span_v }
{       add     #1,span_y
        dec     rc0 }
        bra     `listed,nop

`edges: ld_v    EDGE_U,v2
        ld_v    EDGE_V,v4
        prepare_edge across_u,down_u,mirror_u,change_u,after_u
        prepare_edge across_v,down_v,mirror_v,change_v,after_v
{       mv_s    #SATURATED,floor_level
        copy    numerator_u,before_u }
`row:
{       mul     v2[2],before_u,>>v2[3],before_u
        sub     numerator_u,mirror_u,after_u
        mv_s    numerator_v,before_v }
{       mul     v2[2],after_u,>>v2[3],after_u
        sub     numerator_v,mirror_v,after_v
        dec     rc0 }
{       mul     v4[2],before_v,>>v4[3],before_v
        sub     floor_level,before_u }
{       mul     v4[2],after_v,>>v4[3],after_v
        sub     floor_level,after_u }
        sat     #31,before_u,before_u
{       sat     #31,after_u,after_u
        subm    before_v,before_u,before_u }
{       sat     #31,before_u,before_u
        subm    after_v,after_u,after_u }
{       sat     #31,after_u,after_u
        addm    floor_level,before_v,before_v }
{       add     before_v,before_u       ; the greatest of 0 and the two counts
        addm    floor_level,after_v,after_v }
{       mul     before_u,across_u,>>acshift,span_u
        add     after_v,after_u }
{       mul     before_u,across_v,>>acshift,span_v
        sub     before_u,width,height }
{       sub     after_u,height
        mv_s    row_y,span_y }
{       bra     le,`next
        add     row_u,span_u
        addm    row_v,span_v,span_v }
{       add     first_x,before_u,span_x
        addm    down_u,row_u,row_u }
{       or      height,>>#-16,span_x
        addm    down_v,row_v,row_v }
{       st_v    v0,(entry)
        add     #SPAN_BYTES,entry }
`next:
{       bra     c0ne,`row
        add     change_u,numerator_u }
{       add     change_v,numerator_v
        mv_s    numerator_u,before_u }
        add     #1,row_y

`listed:
{       ld_w    RECORD + AT_STYLE,r4
        sub_sv  v0,v0 }
        st_v    v0,(entry)
        btst    #STYLE_OVER,r4
        bra     ne,paint_over,nop
{       bra     next_block,nop
        mv_s    #1,planned }

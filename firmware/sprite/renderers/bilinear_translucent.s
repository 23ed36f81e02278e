; bilinear_translucent: filters, and mixes with the background. A pixel is transparent if any of its four texels is,
; so that the key's colour never bleeds in.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_bilinear_translucent:
; aries optimise --scratch r0-r23,r28-r29 --disjoint --max-bytes 256
; aries optimise: `pixel: 39 to 45 cycles an iteration before, 14 to 19 after, and the bound is 12.
; aries optimise: 162 bytes before, and 240 after.
{       ld_s    RECORD + AT_COLOUR,blend_key
        lsr     #16,strip,r0 }
        ld_w    RECORD + AT_BLEND,share
        ld_w    RECORD + AT_BLEND + 2,v4[3]
        st_s    r0,rc0
        nop
        ld_s    (uv),v5[0]
{       ld_p    (uv),v0
        addr    #WHOLE,ru }
        ld_p    (uv),v1
{       ld_s    (uv),v5[1]
        addr    #WHOLE,rv }
{       ld_p    (uv),v3
        sub_p   v0,v1,v1 }
{       ld_s    (uv),v5[2]
        addr    #-WHOLE,ru }
{       ld_p    (uv),v2
        mul_p   ru,v1,>>#30,v1 }
`pixel:
{       ld_s    (uv),v5[3]
        cmp     blend_key,v5[0]
        addr    #-WHOLE,rv
        dec     rc0 }
        sub_p   v2,v3,v3
{       ld_p    (out),v4
        add_p   v1,v0,v0
        mul_p   ru,v3,>>#30,v3 }
        sub_p   v0,v2,v2
{       ld_sv   BLEND_OFFSET,v1
        add_p   v3,v2,v2
        mul_p   share,v4,>>#30,v4
        addr    step_u,ru }
{       mul_p   rv,v2,>>#30,v2
        addr    step_v,rv
        bra     c0eq,`pixel_exit,nop }
{       ld_s    (uv),v5[0]
        add_p   v1,v4,v4 }
{       ld_p    (uv),v0
        add_p   v2,v0,v3
        addr    #WHOLE,ru }
{       ld_p    (uv),v1
        cmp     blend_key,v5[1]
        mul_p   v4[3],v3,>>#30,v2
        bra     eq,`next }
{       ld_s    (uv),v5[1]
        cmp     blend_key,v5[2]
        bra     eq,`next_2 }
{       add_p   v4,v2,v2
        addr    #WHOLE,rv
        bra     eq,`next_3 }
        cmp     blend_key,v5[3]
        bra     eq,`next_4
        nop
        nop
        st_p    v2,(out)
`next:
`next_2:
`next_3:
`next_4:
{       ld_p    (uv),v3
        add     #4,out
        bra     `pixel }
{       ld_s    (uv),v5[2]
        sub_p   v0,v1,v1
        addr    #-WHOLE,ru }
{       ld_p    (uv),v2
        mul_p   ru,v1,>>#30,v1 }
`pixel_exit:
        add_p   v2,v0,v0
{       cmp     blend_key,v5[1]
        mul_p   v4[3],v0,>>#30,v0
        bra     eq,`next_5 }
{       add_p   v1,v4,v4
        bra     eq,`next_6 }
        add_p   v4,v0,v0
        cmp     blend_key,v5[2]
{       cmp     blend_key,v5[3]
        bra     eq,`next_7,nop }
        bra     eq,`next_8,nop
        st_p    v0,(out)
`next_5:
`next_6:
`next_7:
`next_8:
{       add     #4,out
        rts     nop }

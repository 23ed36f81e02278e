; The loops that filter. v0 to v3 take the four texels around a pixel: top left, top right, bottom left, bottom right.

HALF_A_LEVEL    = UNITY / 512

; 13 cycles a pixel.
.macro bilinear_whole_span
        count_pixels
        link_whole_span
        mv_s    #HALF_A_LEVEL,v4[0]
{       mv_s    #0,v0[3]
        copy    v4[0],v4[1] }
        mv_s    v4[0],v4[2]
`pixel:
{       ld_p    (uv),v0
        addr    #WHOLE,ru }
{       ld_p    (uv),v1
        addr    #WHOLE,rv }
{       ld_p    (uv),v3
        addr    #-WHOLE,ru }
{       ld_p    (uv),v2
        sub_p   v0,v1,v1
        addr    #-WHOLE,rv }
{       mul_p   ru,v1,>>#30,v1
        dec     rc0 }
        sub_p   v2,v3,v3
{       mul_p   ru,v3,>>#30,v3
        add_p   v1,v0,v0
        addr    step_u,ru }
        sub_p   v0,v2,v2
        add_p   v3,v2,v2
{       mul_p   rv,v2,>>#30,v2
        add_p   v4,v0,v0
        addr    step_v,rv }
        bra     c0ne,`pixel
        add_p   v2,v0,v0
{       st_pz   v0,(out)
        add     #4,out }
        rts     nop
.mend

; 23 cycles a pixel. One is transparent if any of its four texels is, so that the key's colour never bleeds in.
.macro bilinear_keyed_blend
        count_pixels
        ld_s    RECORD + AT_COLOUR,link
        ld_w    RECORD + AT_BLEND,next_row
        ld_w    RECORD + AT_BLEND + 2,v4[3]
`pixel: ld_s    (uv),v5[0]
{       ld_p    (uv),v0
        addr    #WHOLE,ru }
        ld_s    (uv),v5[1]
{       ld_p    (uv),v1
        addr    #WHOLE,rv }
        ld_s    (uv),v5[2]
{       ld_p    (uv),v3
        sub_p   v0,v1,v1
        addr    #-WHOLE,ru }
{       ld_s    (uv),v5[3]
        mul_p   ru,v1,>>#30,v1
        dec     rc0 }
{       ld_p    (uv),v2
        cmp     link,v5[0]
        addr    #-WHOLE,rv }
{       bra     eq,`next,nop
        cmp     link,v5[1] }
{       bra     eq,`next,nop
        sub_p   v2,v3,v3 }
{       mul_p   ru,v3,>>#30,v3
        add_p   v1,v0,v0
        ld_p    (out),v4 }
        sub_p   v0,v2,v2
{       mul_p   next_row,v4,>>#30,v4
        add_p   v3,v2,v2
        ld_sv   BLEND_OFFSET,v1 }
{       mul_p   rv,v2,>>#30,v2
        cmp     link,v5[2] }
{       bra     eq,`next,nop
        cmp     link,v5[3] }
{       bra     eq,`next,nop
        add_p   v2,v0,v0 }
{       mul_p   v4[3],v0,>>#30,v0
        add_p   v1,v4,v4 }
        nop
        add_p   v4,v0,v0
        st_p    v0,(out)
`next:  bra     c0ne,`pixel
{       add     #4,out
        addr    step_u,ru }
        addr    step_v,rv
        rts     nop
.mend

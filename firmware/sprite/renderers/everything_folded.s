; everything_folded: tints the opaque texels with one matrix, and mixes them with the background.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_everything_folded:
; aries optimise --scratch r0-r23,r28-r29 --disjoint --max-bytes 256
; aries optimise: `pixel: 27 to 28 cycles an iteration before, 6 to 7 after, and the bound is 4.
; aries optimise: 100 bytes before, and 142 after.
matrix_row_v1   = v1
matrix_row_v5   = v5
{       mv_s    #UNITY,texel[3]
        lsr     #16,strip,r0 }
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
        st_s    r0,rc0
        nop
{       ld_sv   FROM_RGB,matrix_row
        dec     rc0 }
        ld_sv   FROM_RGB+8,matrix_row_v1
        ld_sv   FROM_RGB+16,matrix_row_v5
        ld_p    (uv),texel
        ld_s    (uv),raw
{       dotp    matrix_row_v5,texel,>>#30,result[2]
        bra     c0eq,`pixel_exit }
{       ld_p    (out),background
        dotp    matrix_row_v1,texel,>>#30,result[1]
        addr    step_v,rv }
{       cmp     blend_key,raw
        dotp    matrix_row,texel,>>#30,result[0] }
`pixel:
{       mul_p   share,background,>>#30,background
        addr    step_u,ru
        bra     eq,`transparent_2 }
        ld_p    (uv),texel
{       add_p   background,result,result
        dec     rc0 }
        st_p    result,(out)
`transparent_2:
{       ld_s    (uv),raw
        add     #4,out
        dotp    matrix_row_v5,texel,>>#30,result[2]
        bra     c0ne,`pixel }
{       ld_p    (out),background
        dotp    matrix_row_v1,texel,>>#30,result[1]
        addr    step_v,rv }
{       cmp     blend_key,raw
        dotp    matrix_row,texel,>>#30,result[0] }
; aries optimise: Finish the iterations that are under way.
`pixel_exit:
{       mul_p   share,background,>>#30,background
        bra     eq,`transparent_3 }
        nop
        add_p   background,result,result
        st_p    result,(out)
`transparent_3:
{       add     #4,out
        rts }
        nop
        addr    step_u,ru

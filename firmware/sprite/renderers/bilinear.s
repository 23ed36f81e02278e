; bilinear: filters the four texels around each pixel.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_bilinear:
; aries optimise --scratch r0-r23 --disjoint --max-bytes 256
; aries optimise: `pixel: 26 cycles an iteration before, 10 after, and the bound is 7.
; aries optimise: 106 bytes before, and 162 after.
{       mv_s    #HALF_A_LEVEL,v4[0]
        add     #1,next_row }
{       st_s    strip,(link)
        lsr     #16,strip,r0 }
{       st_s    r0,rc0
        copy    v4[0],v4[2] }
{       mv_s    v4[0],v4[1]
        add     #4,link }
        mv_s    #0,v0[3]
{       ld_p    (uv),v5
        addr    #WHOLE,ru }
{       ld_p    (uv),v1
        addr    #WHOLE,rv }
{       ld_p    (uv),v3
        addr    #-WHOLE,ru }
{       ld_p    (uv),v2
        sub_p   v5,v1,v1 }
        mul_p   ru,v1,>>#30,v1
`pixel:
        sub_p   v2,v3,v3
{       add_p   v1,v5,v0
        mul_p   ru,v3,>>#30,v3
        addr    #-WHOLE,rv
        dec     rc0 }
{       sub_p   v0,v2,v2
        addr    step_u,ru
        bra     c0eq,`pixel_exit,nop }
        add_p   v3,v2,v2
{       mul_p   rv,v2,>>#30,v2
        addr    step_v,rv }
{       ld_p    (uv),v5                 ; top left
        addr    #WHOLE,ru }
{       ld_p    (uv),v1                 ; top right
        add_p   v2,v0,v0
        addr    #WHOLE,rv }
{       ld_p    (uv),v3                 ; bottom right
        add_p   v4,v0,v0
        addr    #-WHOLE,ru
        bra     `pixel }
{       ld_p    (uv),v2                 ; bottom left
        sub_p   v5,v1,v1 }
{       st_pz   v0,(out)
        add     #4,out
        mul_p   ru,v1,>>#30,v1 }
`pixel_exit:
        add_p   v3,v2,v2
        mul_p   rv,v2,>>#30,v2
        nop
{       add_p   v2,v0,v0
        rts }
        add_p   v4,v0,v0
{       st_pz   v0,(out)
        add     #4,out
        addr    step_v,rv }

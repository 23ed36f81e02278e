; keyed_translucent: mixes the opaque texels with the background.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_keyed_translucent:
; aries optimise --scratch r0-r23,r28-r29 --disjoint --max-bytes 256
; aries optimise: `pixel: 20 to 21 cycles an iteration before, 5 to 6 after, and the bound is 3.
; aries optimise: 80 bytes before, and 110 after.
out_r23         = r23
{       ld_sv   BLEND_OFFSET,v1
        lsr     #16,strip,r0 }
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
        ld_w    RECORD + AT_BLEND + 2,r16
        st_s    r0,rc0
        nop
{       ld_s    (uv),raw
        dec     rc0 }
{       ld_p    (uv),texel
        addr    step_u,ru }
        nop
`pixel:
{       ld_p    (out),background
        copy    out,out_r23
        mul_p   r16,texel,>>#30,result }
{       cmp     blend_key,raw
        addr    step_v,rv
        bra     c0eq,`pixel_exit,nop }
{       ld_s    (uv),raw
        add_p   v1,result,result
        mul_p   share,background,>>#30,background
        bra     eq,`pixel }
{       ld_p    (uv),texel
        add     #4,out
        addr    step_u,ru
        dec     rc0
        bra     `pixel }
        add_p   background,result,result
        st_p    result,(out_r23)
; aries optimise: Finish the iterations that are under way.
`pixel_exit:
{       add     #4,out
        mul_p   share,background,>>#30,background
        bra     eq,`transparent_2 }
        add_p   v1,result,result
        add_p   background,result,result
        st_p    result,(out_r23)
`transparent_2:
        rts     nop

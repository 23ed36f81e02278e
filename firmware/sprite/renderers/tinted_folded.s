; tinted_folded: tints every texel, with one matrix.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_tinted_folded:
; aries optimise --scratch r0-r23 --disjoint --max-bytes 256
; aries optimise: `pixel: 19 cycles an iteration before, 4 after, and the bound is 3.
; aries optimise: 74 bytes before, and 94 after.
matrix_row_v3   = v3
matrix_row_v1   = v1
{       st_s    strip,(link)
        lsr     #16,strip,r0 }
{       st_s    r0,rc0
        add     #1,next_row }
{       mv_s    #UNITY,texel[3]
        add     #4,link
        dec     rc0 }
        mv_s    #4,result[3]
        ld_sv   FROM_RGB,matrix_row
        ld_sv   FROM_RGB+8,matrix_row_v3
        ld_sv   FROM_RGB+16,matrix_row_v1
{       ld_p    (uv),texel
        addr    step_u,ru }
        nop
        dotp    matrix_row_v1,texel,>>#30,result[2]
`pixel:
{       dotp    matrix_row_v3,texel,>>#30,result[1]
        addr    step_v,rv
        bra     c0eq,`pixel_exit,nop }
{       ld_p    (uv),texel
        dotp    matrix_row,texel,>>#30,result[0]
        bra     `pixel }
        nop
{       st_pz   result,(out)
        add     #4,out
        dotp    matrix_row_v1,texel,>>#30,result[2]
        addr    step_u,ru
        dec     rc0 }
`pixel_exit:
{       dotp    matrix_row,texel,>>#30,result[0]
        rts }
        nop
{       st_pz   result,(out)
        add     #4,out }

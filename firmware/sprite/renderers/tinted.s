; tinted: tints every texel, through RGB.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

render_tinted:
; aries optimise --scratch r0-r23 --disjoint --max-bytes 256
; aries optimise: `pixel: 31 cycles an iteration before, 8 after, and the bound is 6.
; aries optimise: 122 bytes before, and 152 after.
matrix_row_v3   = v3
matrix_row_v5   = v5
{       st_s    strip,(link)
        lsr     #16,strip,r0 }
{       st_s    r0,rc0
        add     #1,next_row }
{       mv_s    #UNITY,texel[3]
        add     #4,link }
        mv_s    #UNITY,rgb[3]
        mv_s    #4,result[3]
        ld_sv   TO_RGB,matrix_row
{       ld_p    (uv),texel
        addr    step_u,ru }
{       ld_sv   TO_RGB+16,matrix_row_v3
        addr    step_v,rv }
{       ld_sv   TO_RGB+8,matrix_row_v5
        dotp    matrix_row,texel,>>#30,rgb[0] }
        dotp    matrix_row_v3,texel,>>#30,rgb[2]
`pixel:
{       ld_sv   FROM_RGB+8,matrix_row_v5
        sat     #RED_BITS,rgb[0],rgb[0]
        dotp    matrix_row_v5,texel,>>#30,rgb[1] }
        sat     #BLUE_BITS,rgb[2],rgb[2]
{       ld_sv   FROM_RGB+16,matrix_row_v3
        sat     #GREEN_BITS,rgb[1],rgb[1]
        dec     rc0 }
{       ld_sv   FROM_RGB,matrix_row_v5
        dotp    matrix_row_v5,rgb,>>#30,result[1]
        bra     c0eq,`pixel_exit,nop }
{       ld_p    (uv),texel
        dotp    matrix_row_v3,rgb,>>#30,result[2] }
{       ld_sv   TO_RGB+16,matrix_row_v3
        dotp    matrix_row_v5,rgb,>>#30,result[0]
        bra     `pixel }
{       ld_sv   TO_RGB+8,matrix_row_v5
        dotp    matrix_row,texel,>>#30,rgb[0]
        addr    step_u,ru }
{       st_pz   result,(out)
        add     #4,out
        dotp    matrix_row_v3,texel,>>#30,rgb[2]
        addr    step_v,rv }
`pixel_exit:
        dotp    matrix_row_v5,rgb,>>#30,result[0]
{       dotp    matrix_row_v3,rgb,>>#30,result[2]
        rts }
        nop
{       st_pz   result,(out)
        add     #4,out }

; The keyed loops that tint, packed by hand. A mode says what becomes of a pixel.

KEYED_CHAIN     = 1                     ; the chain steps over transparent ones
KEYED_BLEND     = 2                     ; the others are mixed with the background

run_start       = r14                   ; `out`, when the last link was made

.macro test_key mode
.if mode == KEYED_BLEND
        cmp     blend_key,raw
.endif
.if mode == KEYED_CHAIN
        cmp     chain_key,raw
.endif
.mend

; Loads the first texel, and leaves `eq` if it is transparent.
.macro start_span mode
        count_pixels
        mv_s    #UNITY,texel[3]
        mv_s    #4,four
.if mode == KEYED_CHAIN
        and     #$ffff,strip,chain_position
{       ld_s    RECORD + AT_COLOUR,chain_key
        copy    out,run_start }
.endif
.if mode == KEYED_BLEND
        ld_s    RECORD + AT_COLOUR,blend_key
        ld_w    RECORD + AT_BLEND,share
.endif
        ld_s    (uv),raw
{       ld_p    (uv),texel
        addr    step_u,ru }
{       test_key mode
        addr    step_v,rv }
.mend

; The last packet of a turn.
.macro store_result mode
{
.if mode == KEYED_BLEND
        st_p    result,(out)
.else
        st_pz   result,(out)
.endif
        addm    four,out,out
        test_key mode }
.mend

; Steps over a transparent pixel. The loop falls into it at the end too, which closes the last run. `reload` is the
; matrix row that the first packet of a turn has replaced in v4, or 0.
.macro skip_pixel mode,loop,reload
.if mode == KEYED_CHAIN
{       sub     run_start,out,r8
        mv_s    chain_position,r9 }
{       bra     eq,`closed,nop
        add     r8,>>#-14,r9 }
{       st_s    r9,(link)
        add     r8,>>#2,chain_position
        addm    four,link,link }
{       bset    #SAME_ROW_BIT,chain_position
        mv_s    out,run_start }
`closed:
.endif
{       ld_s    (uv),raw
.if mode == KEYED_CHAIN
        add     #1,chain_position
.else
        add     #4,out
.endif
        dec     rc0 }
{       bra     c0ne,loop
        ld_p    (uv),texel
        addr    step_u,ru }
{
.if reload
        ld_sv   reload,v4
.endif
        addr    step_v,rv }
        test_key mode
.if mode == KEYED_CHAIN
        mv_s    chain_position,position
        return_from_keyed_span
.else
        rts     nop
.endif
.mend

; To RGB, clamped, and back: 10 cycles a pixel, or 11 with a blend, whose share is already in the second matrix.
; Six rows do not fit in the registers, so they stream through v4 and v5.
.macro tint_in_full mode
        mv_s    #UNITY,v1[3]
        ld_sv   TO_RGB,v4
        ld_sv   TO_RGB + 8,v5
        start_span mode
`pixel:
{       bra     eq,`skip,nop
        dotp    v4,texel,>>#30,v1[0]
        ld_sv   TO_RGB + 16,v4 }
{       dotp    v5,texel,>>#30,v1[1]
.if mode == KEYED_BLEND
        ld_p    (out),background
.endif
        dec     rc0 }
{       dotp    v4,texel,>>#30,v1[2]
        sat     #RED_BITS,v1[0],v1[0]
        ld_sv   FROM_RGB,v5 }
{       sat     #GREEN_BITS,v1[1],v1[1]
.if mode == KEYED_BLEND
        mul_p   share,background,>>#30,background
.endif
        ld_sv   FROM_RGB + 8,v4 }
{       sat     #BLUE_BITS,v1[2],v1[2]
        ld_s    (uv),raw }
{       dotp    v5,v1,>>#30,result[0]
        ld_sv   FROM_RGB + 16,v5 }
{       dotp    v4,v1,>>#30,result[1]
        ld_sv   TO_RGB,v4 }
{       dotp    v5,v1,>>#30,result[2]
.if mode != KEYED_BLEND
        bra     c0ne,`pixel
.endif
        ld_p    (uv),texel
        addr    step_u,ru }
{       ld_sv   TO_RGB + 8,v5
.if mode == KEYED_BLEND
        bra     c0ne,`pixel
.endif
        addr    step_v,rv }
.if mode == KEYED_BLEND
        add_p   background,result,result
.endif
        store_result mode
`skip:  skip_pixel mode,`pixel,TO_RGB
.mend

; One matrix, with a chain: 5 cycles a pixel.
.macro tint_folded
        ld_sv   FROM_RGB,v1
        ld_sv   FROM_RGB + 8,v4
        ld_sv   FROM_RGB + 16,v5
        start_span KEYED_CHAIN
`pixel:
{       bra     eq,`skip,nop
        dotp    v1,texel,>>#30,result[0] }
{       dotp    v4,texel,>>#30,result[1]
        ld_s    (uv),raw
        dec     rc0 }
{       dotp    v5,texel,>>#30,result[2]
        bra     c0ne,`pixel
        ld_p    (uv),texel
        addr    step_u,ru }
        addr    step_v,rv
        store_result KEYED_CHAIN
`skip:  skip_pixel KEYED_CHAIN,`pixel,0
.mend

; `everything` as one would first write it, an instruction at a time. It gives the same pixels as tint_in_full.
.macro everything_untuned
        count_pixels
        mv_s    #UNITY,texel[3]
        mv_s    #UNITY,v1[3]
`pixel: ld_s    RECORD + AT_COLOUR,blend_key
        ld_s    (uv),raw
        nop
        cmp     blend_key,raw
        bra     eq,`next,nop
        ld_p    (uv),texel
        apply_row TO_RGB,texel,v1[0]
        apply_row TO_RGB + 8,texel,v1[1]
        apply_row TO_RGB + 16,texel,v1[2]
        sat     #RED_BITS,v1[0],v1[0]
        sat     #GREEN_BITS,v1[1],v1[1]
        sat     #BLUE_BITS,v1[2],v1[2]
        apply_row FROM_RGB,v1,result[0]
        apply_row FROM_RGB + 8,v1,result[1]
        apply_row FROM_RGB + 16,v1,result[2]
        ld_w    RECORD + AT_BLEND,share
        ld_p    (out),background
        nop
        mul_p   share,background,>>#30,background
        nop
        add_p   background,result,result
        st_p    result,(out)
`next:  add     #4,out
        addr    step_u,ru
        addr    step_v,rv
        dec     rc0
        bra     c0ne,`pixel,nop
        rts     nop
.mend

.macro apply_row at,vector,element
        ld_sv   at,v4
        nop
        dotp    v4,vector,>>#30,element
.mend

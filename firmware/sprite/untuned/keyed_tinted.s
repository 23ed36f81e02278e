; keyed_tinted: tints the opaque texels through RGB, and builds their chain. The tint needs five vectors, so this keeps
; less of the chain in registers than steps.i does.

.ifndef RENDERER
        .include "../untuned/steps.i"
.endif

has_pixels      = raw                   ; 1 if the run has any, else 0

.macro close_run
        st_s    chain_run,(link)
        lsr     #16,chain_run,has_pixels
        sat     #2,has_pixels,has_pixels
        add     has_pixels,>>#-2,link
.mend

render_keyed_tinted:
        count_pixels
        ld_s    RECORD + AT_COLOUR,chain_key
        and     #$ffff,strip,chain_run
        bset    #SAME_ROW_BIT,chain_run
        sub     #WHOLE,chain_run,chain_position
        st_s    link,DISCARD
        mv_s    #UNITY,texel[3]
        mv_s    #UNITY,rgb[3]
        mv_s    #4,result[3]
`pixel: ld_s    (uv),raw
        ld_p    (uv),texel
        next_texel
        tint_in_full
        st_pz   result,(out)
        add     #1,chain_position
        cmp     chain_key,raw
        bra     ne,`drawn,nop
        close_run
        mv_s    chain_position,chain_run ; these two take back the steps that follow
        sub     #4,out
`drawn: add     #WHOLE,chain_run
        end_pixel `pixel
        ld_s    DISCARD,r0
        close_run
        step_down_at r0

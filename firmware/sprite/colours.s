; The matrices of a tint and the offset of a blend, worked out once for each sprite. Colours are BT.601, studio range.

BLACK_LEVEL     = 1.0 / 16
LUMA_RANGE      = 219.0 / 256
CHROMA_RANGE    = 224.0 / 256
ROUNDING        = UNITY / 512           ; st_p drops what is under a level

; R, G and B are centred on 0, so that `sat` can clamp them, and scaled down, so that the matrices fit in 2.14.
RED_SCALE       = 0.5
GREEN_SCALE     = 0.5
BLUE_SCALE      = 0.25

.macro set_fraction value,register
        mv_s    #integer(floor((value) * 16384 + 0.5)) << 16,register
.mend

; A row for a pixel whose fourth element is 1.
.macro to_rgb_row vector,tint,scale,of_cr,of_cb
        set_fraction scale / LUMA_RANGE,vector[0]
        set_fraction scale * of_cr / CHROMA_RANGE,vector[1]
        set_fraction scale * of_cb / CHROMA_RANGE,vector[2]
        set_fraction -scale * BLACK_LEVEL / LUMA_RANGE,vector[3]
        mul_sv  tint,vector,>>#30,vector
        nop
        sub     #fix(scale / 2,30),vector[3]
.mend

.macro from_rgb_row at,extent,of_red,of_green,of_blue,offset
        set_fraction extent * of_red / RED_SCALE,r16
        set_fraction extent * of_green / GREEN_SCALE,r17
        set_fraction extent * of_blue / BLUE_SCALE,r18
        set_fraction extent * (of_red + of_green + of_blue) / 2,r19
        mul_sv  sprite_share,v4,>>#30,v4
        nop
        add     offset,r19
        st_sv   v4,at
.mend

style           = r15
sprite_share    = r24
luma_offset     = r25

; prepare_colours. Clobbers v0-v6.
prepare_colours:
        ld_sv   RECORD + AT_TINT,v3
        ld_w    RECORD + AT_BLEND,luma_offset
{       ld_w    RECORD + AT_BLEND + 2,sprite_share
        ftst    #(1 << STYLE_OVER) | (1 << STYLE_TINTED),style }
{       rts     eq,nop
        sub     luma_offset,#UNITY,luma_offset }
        lsr     #4,luma_offset          ; shares are of the light above black
        add     #ROUNDING,luma_offset
        btst    #STYLE_TINTED,style
        bra     ne,`tint,nop
        asr     #4,sprite_share,r0
{       rts
        sub     r0,luma_offset,r0
        mv_s    #ROUNDING,r1 }
        mv_s    r1,r2
        st_sv   v0,BLEND_OFFSET

`tint:  to_rgb_row v0,r12,RED_SCALE,1.402,0
        to_rgb_row v1,r13,GREEN_SCALE,(-0.714136),(-0.344136)
        to_rgb_row v2,r14,BLUE_SCALE,0,1.772
        st_sv   v0,TO_RGB
        st_sv   v1,TO_RGB + 8
        st_sv   v2,TO_RGB + 16
        from_rgb_row FROM_RGB,LUMA_RANGE,0.299,0.587,0.114,luma_offset
        from_rgb_row FROM_RGB + 8,CHROMA_RANGE,0.5,(-0.418688),(-0.081312),#ROUNDING
        from_rgb_row FROM_RGB + 16,CHROMA_RANGE,(-0.168736),(-0.331264),0.5,#ROUNDING
        btst    #STYLE_FOLDED,style
        rts     eq,nop

; With nothing to clamp in between, the product of the two matrices replaces the second.
        mv_s    #FROM_RGB,r24
`fold:  ld_sv   (r24),v3
        nop
        mul_sv  r12,v0,>>#30,v4
        mul_sv  r13,v1,>>#30,v5
        add     r15,r19
{       mul_sv  r14,v2,>>#30,v3
        add_sv  v5,v4 }
        cmp     #FROM_RGB + 16,r24
{       bra     ne,`fold
        add_sv  v3,v4 }
        st_sv   v4,(r24)
        add     #8,r24
        rts     nop

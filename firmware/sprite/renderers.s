; The renderers, each an overlay of at most RENDERER_BYTES, and the table from which a sprite's kind chooses one.
; Those in renderers/ that start with a line from aries optimise are what it made of their namesakes in untuned/.

.macro renderer_in name,file
        .overlay name
        .origin RENDERER
        .include file
.mend

        .include "renderers/names.i"

.if TUNED_RENDERERS
        .include "renderers/common.i"
        .include "renderers/coloured.i"
        renderer_in spr_p,"renderers/plain.s"
        renderer_in spr_t,"renderers/tinted.s"
        renderer_in spr_tf,"renderers/tinted_folded.s"

        .overlay spr_kt
        .origin RENDERER
render_keyed_tinted:
        tint_in_full KEYED_CHAIN

        .overlay spr_ktf
        .origin RENDERER
render_keyed_tinted_folded:
        tint_folded

        renderer_in spr_ko,"renderers/keyed_translucent.s"

        .overlay spr_e
        .origin RENDERER
render_everything:
.if TUNED_TRANSLUCENCY
        tint_in_full KEYED_BLEND
.else
        everything_untuned
.endif

        renderer_in spr_ef,"renderers/everything_folded.s"
        renderer_in spr_b,"renderers/bilinear.s"
        renderer_in spr_bko,"renderers/bilinear_translucent.s"

        .overlay spr_k
        .origin RENDERER
.if KEYED_LOOP == KEYED_TUNED
        .include "renderers/keyed.s"
.else
        .include "renderers/keyed_diary.s"
.endif
.else
        .include "untuned/steps.i"
        renderer_in spr_p,"untuned/plain.s"
        renderer_in spr_t,"untuned/tinted.s"
        renderer_in spr_tf,"untuned/tinted_folded.s"
        renderer_in spr_kt,"untuned/keyed_tinted.s"
        renderer_in spr_ktf,"untuned/keyed_tinted_folded.s"
        renderer_in spr_ko,"untuned/keyed_translucent.s"
        renderer_in spr_e,"untuned/everything.s"
        renderer_in spr_ef,"untuned/everything_folded.s"
        renderer_in spr_b,"untuned/bilinear.s"
        renderer_in spr_bko,"untuned/bilinear_translucent.s"
        renderer_in spr_k,"untuned/keyed.s"
.endif

        .overlay spr_line
        .origin RENDERER
        .include "renderers/line.s"

        .overlay spr_box
        .origin RENDERER
render_box:
        jmp     fill_bounds,nop

; Each is fetched as RENDERER_BYTES, so this keeps the last from taking in memory that is not the library's.
        .overlay spr_end
        .origin RENDERER
        .ds.b   RENDERER_BYTES

; For each kind: its renderer and style; then the same where no tint is over 1.
KIND_BYTES      = 16
OVER            = 1 << STYLE_OVER
TINTED          = 1 << STYLE_TINTED
FOLDED          = TINTED | (1 << STYLE_FOLDED)
FILTERED        = 1 << STYLE_BILINEAR
SHAPED          = 1 << STYLE_SHAPE

.macro kind start,style
        .dc.s   start,style,start,style
.mend

        .data
        .align.v
kinds:  kind    _spr_p_start,0
        .dc.s   _spr_t_start,TINTED,_spr_tf_start,FOLDED
        kind    _spr_k_start,(KEYED_LOOP == KEYED_OVER_BACKGROUND) * OVER
        .dc.s   _spr_kt_start,TINTED,_spr_ktf_start,FOLDED
        kind    _spr_ko_start,OVER
.if TUNED_TRANSLUCENCY
        .dc.s   _spr_e_start,OVER | TINTED,_spr_ef_start,OVER | FOLDED
.else
        kind    _spr_e_start,OVER | TINTED
.endif
        kind    _spr_b_start,FILTERED
        kind    _spr_bko_start,OVER | FILTERED
        kind    _spr_line_start,SHAPED
        kind    _spr_box_start,SHAPED

; The renderers, each an overlay of at most RENDERER_BYTES, and the table from which a sprite's kind chooses one.

        .include "renderers/common.i"
        .include "renderers/coloured.i"
        .include "renderers/bilinear.i"

.macro renderer name
        .overlay name
        .origin RENDERER
.mend

        renderer sprite_plain
        .include "renderers/plain.s"

        renderer sprite_tinted
render_tinted:
        tint_in_full WHOLE_SPAN
        renderer sprite_tinted_folded
render_tinted_folded:
        tint_folded WHOLE_SPAN

        renderer sprite_keyed_tinted
render_keyed_tinted:
        tint_in_full KEYED_CHAIN
        renderer sprite_keyed_tinted_folded
render_keyed_tinted_folded:
        tint_folded KEYED_CHAIN

        renderer sprite_keyed_translucent
render_keyed_translucent:
        blend_only

        renderer sprite_everything
render_everything:
.if TUNED_TRANSLUCENCY
        tint_in_full KEYED_BLEND
.else
        everything_untuned
.endif
        renderer sprite_everything_folded
render_everything_folded:
        tint_folded KEYED_BLEND

        renderer sprite_bilinear
render_bilinear:
        bilinear_whole_span
        renderer sprite_bilinear_translucent
render_bilinear_translucent:
        bilinear_keyed_blend

        renderer sprite_keyed
.if KEYED_LOOP == KEYED_TUNED
        .include "renderers/keyed.s"
.else
        .include "renderers/keyed_diary.s"
.endif

        renderer sprite_line
        .include "renderers/line.s"
        renderer sprite_box
render_box:
        jmp     fill_bounds,nop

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
kinds:  kind    _sprite_plain_start,0
        .dc.s   _sprite_tinted_start,TINTED,_sprite_tinted_folded_start,FOLDED
        kind    _sprite_keyed_start,(KEYED_LOOP == KEYED_OVER_BACKGROUND) * OVER
        .dc.s   _sprite_keyed_tinted_start,TINTED,_sprite_keyed_tinted_folded_start,FOLDED
        kind    _sprite_keyed_translucent_start,OVER
.if TUNED_TRANSLUCENCY
        .dc.s   _sprite_everything_start,OVER | TINTED,_sprite_everything_folded_start,OVER | FOLDED
.else
        kind    _sprite_everything_start,OVER | TINTED
.endif
        kind    _sprite_bilinear_start,FILTERED
        kind    _sprite_bilinear_translucent_start,OVER | FILTERED
        kind    _sprite_line_start,SHAPED
        kind    _sprite_box_start,SHAPED

; The sprite library; docs/sprites.md is its manual. Link with libsprite.a, which is made of this, or include it
; before a program's own labels, which would otherwise stand in for its private ones of the same name.

; The SDK's linker supplies these, and keeps only eight letters of an overlay's name.
        .import _spr_work_start,_spr_work_size,_spr_line_start,_spr_box_start,_spr_b_start,_spr_bko_start
        .import _spr_p_start,_spr_t_start,_spr_tf_start,_spr_k_start,_spr_kt_start,_spr_ktf_start,_spr_ko_start
        .import _spr_e_start,_spr_ef_start

        .module sprite
        .include "../bios.i"
        .include "sprite.i"
        .include "layout.i"

        .cache
        .text
        .include "sprites.s"
        .text
        .include "drawing.s"
.if SPRITE_IMAGES
        .text
        .include "images.s"
        .text
        .include "screen.s"
.endif

; What follows is stored in system RAM, and assembled for where it runs in a rendering MPE.

        .nocache
        .overlay spr_work
        .origin CODE_RAM
        .include "transfers.i"
        .include "job.s"
        .include "geometry.s"
        .include "colours.s"
        .include "blocks.s"
        .include "spans.s"
        .include "painters.s"

        .include "renderers.s"
        .module
        .cache
        .text

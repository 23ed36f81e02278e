; The sprite library; docs/sprites.md is its manual. Assemble it alone with the SDK's llama and link it, or include it
; before a program's own labels, which would otherwise stand in for its private ones of the same name.

        .module sprite
        .include "../bios.i"
        .include "sprite.i"
        .include "layout.i"

        .cache
        .text
        .include "sprites.s"
        .text
        .include "drawing.s"

; What follows is stored in system RAM, and assembled for where it runs in a rendering MPE.

        .nocache
        .overlay sprite_worker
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

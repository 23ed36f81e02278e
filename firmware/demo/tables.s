; The tables of which each worker gets a copy.

; Each pair is the two ends of a blend, as Y, Cr, Cb and an unused byte.
sky_colours:    .dc.s   $187e9200, $70cc9000    ; night, to rose at the horizon
sun_colours:    .dc.s   $d8903000, $7ee07800    ; yellow, to pink
star_colours:   .dc.s   $e6808400, $50989800    ; fading towards the horizon
title_colours:  .dc.s   $e6788400, $8840b800    ; white, to blue
ground_colours: .dc.s   $147f8c00, $60b89800    ; dark, to haze
ink_colours:    .dc.s   $00808000, $b828ac00    ; added to the ground: nothing, to cyan

; A line of the title in each long, a bit for each block.
title:
        .dc.s   $0e78e7cf               ;  ###  ####   ###  #####  ####
        .dc.s   $11444410               ; #   # #   #   #   #     #
        .dc.s   $11444410               ; #   # #   #   #   #     #
        .dc.s   $1f78478e               ; ##### ####    #   ####   ###
        .dc.s   $11504401               ; #   # # #     #   #         #
        .dc.s   $11484401               ; #   # #  #    #   #         #
        .dc.s   $1144e7de               ; #   # #   #  ###  ##### ####

        .align.v
glow:   .ds.s   GLOW_ENTRIES            ; filled in by build_glow

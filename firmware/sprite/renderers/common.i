; What the renderers share. layout.i says how they are called.

position        = r15                   ; the x field of the next link, for keyed kinds

.macro count_pixels
        lsr     #16,strip,r0
        st_s    r0,rc0
.mend

; For loops that take two pixels a turn. An odd count leaves `ne`.
.macro count_pairs
        add     #WHOLE,strip,r0
        lsr     #17,r0
{       st_s    r0,rc0
        btst    #16,strip }
.mend

; For kinds that draw every pixel of the span.
.macro link_whole_span
{       st_s    strip,(link)
        add     #4,link }
        add     #1,next_row
.mend

; For keyed kinds, which set SAME_ROW_BIT in `position` once they have made a link.
.macro return_from_keyed_span
{       rts
        bits    #0,>>#SAME_ROW_BIT,position }
        add     position,next_row
        nop
.mend

; What the renderers share. layout.i says how they are called.

even            = r1                    ; the two pixels of an unrolled loop
odd             = r2
four            = r11
position        = r15                   ; the x field of the next link, for keyed kinds

.macro count_pixels
        lsr     #16,strip,r0
        st_s    r0,rc0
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

; The results as text, on the screen in two columns and on standard output. This runs on MPE 3.

pen_x           = r16
pen_y           = r17
margin          = r18                   ; where a line of this column starts
cursor          = r19                   ; in `text`
entry           = r20
result_at       = r21

BLACK           = $10808000
WHITE           = $d8808000
LEFT_MARGIN     = 28
RIGHT_MARGIN    = 172
TOP             = 22
LINE_HEIGHT     = 11
HEADING_LINES   = 2
COLUMN_LINES    = 16
NEW_LINE        = 10
DIGIT_0         = 48
STANDARD_OUTPUT = 1

.macro add_text string
        mv_s    #string,r0
        jsr     append,nop
.mend

; clear_screen. Clobbers what a BIOS call does.
clear_screen:
        push    v3,rz
        mv_s    #HEIGHT,r12
clear_row:
        sub     #1,r12
        mv_s    #WIDTH << 16,r2
        add     #1 << 16,r12,r3
        mv_s    #BLACK,r4
        jsr     fill,nop
        cmp     #0,r12
        bra     ne,clear_row,nop
        bra     return,nop

; fill: paints columns r2 of rows r3, each a length and a position, in colour r4. Clobbers what a BIOS call does.
fill:   mv_s    #PICTURE | DIRECT,r0
        mv_s    #FRAME_BUFFER,r1
        jmp     _DMABiLinear,nop

; show_results. Clobbers what a BIOS call does, and r16 to r21.
show_results:
        push    v3,rz
        mv_s    #text,cursor
        add_text heading
        mv_s    #names,entry
        mv_s    #results,result_at
next_result:
        mv_s    #PROBE,r0
        copy    result_at,r1
        jsr     _MPEReadRegister,nop
        jsr     add_result,nop
        add     #4,result_at
        cmp     #results_end,result_at
        bra     ne,next_result,nop

        jsr     draw_text,nop
        mv_s    #STANDARD_OUTPUT,r0
        mv_s    #text,r1
        sub     r1,cursor,r2
        mv_s    #packet,r3              ; for the error number
        jsr     _FileWrite,nop
        bra     return,nop

; add_result: adds the line for the name at `entry` and the value in r0, and steps to the next name. A value that is
; unknown makes it a comment. Clobbers r0 to r5.
add_result:
        push    v3,rz
        copy    r0,r12
        cmp     #UNKNOWN,r12
        bra     ne,add_name,nop
        add_text comment
add_name:
        copy    entry,r0
        jsr     append,nop
        copy    r0,entry
        add_text equals
        cmp     #UNKNOWN,r12
        bra     ne,add_number,nop
        add_text question
        bra     end_line,nop
add_number:
        abs     r12
        bra     cc,add_digits,nop
        add_text minus
add_digits:
        mv_s    #1,r13
wider:  copy    r13,r14
        mul     #10,r14,>>#0,r14
        nop
        cmp     r14,r12
        bra     lt,next_digit,nop
        copy    r14,r13
        bra     wider,nop
next_digit:                             ; of r12, in the place that is worth r13
        mv_s    #DIGIT_0 - 1,r1
count_digit:
        add     #1,r1
        sub     r13,r12
        bra     ge,count_digit,nop
        add     r13,r12
        jsr     append_character,nop
        mv_s    #$1999999a,r0           ; a tenth
        mul     r0,r13,>>#32,r13
        nop
        cmp     #0,r13
        bra     ne,next_digit,nop
end_line:
        mv_s    #NEW_LINE,r1
        jsr     append_character,nop
        bra     return,nop

; append: adds the string at r0 to the text. Out: r0, the address past its end. Clobbers r1 to r5.
append: ld_s    rz,r5
append_next:
        ld_b    (r0),r1
        add     #1,r0
        lsr     #24,r1
        jmp     eq,(r5),nop
        jsr     append_character,nop
        bra     append_next,nop

; append_character: adds r1. There is no store of a byte, and the text starts as zeros. Clobbers r1 to r4.
append_character:
        and     #-4,cursor,r2
        ld_s    (r2),r3
        sub     r2,cursor,r4
        asl     #3,r4
        asl     #24,r1
        ls      >>r4,r1,r1
        or      r1,r3
        st_s    r3,(r2)
        add     #1,cursor
        rts     nop

; draw_text. Clobbers what a BIOS call does, the pen and `margin`.
draw_text:
        push    v3,rz
        mv_s    #text,r12
        mv_s    #LEFT_MARGIN,margin
        mv_s    #TOP,pen_y
start_line:
        copy    margin,pen_x
next_character:
        ld_b    (r12),r0
        add     #1,r12
        lsr     #24,r0
        bra     eq,return,nop
        cmp     #NEW_LINE,r0
        bra     eq,next_line,nop
        jsr     draw_character,nop
        add     #GLYPH_WIDTH,pen_x
        bra     next_character,nop
next_line:
        add     #LINE_HEIGHT,pen_y
        cmp     #TOP + (HEADING_LINES + COLUMN_LINES) * LINE_HEIGHT,pen_y
        bra     ne,start_line,nop
        mv_s    #RIGHT_MARGIN,margin
        mv_s    #TOP + HEADING_LINES * LINE_HEIGHT,pen_y
        bra     start_line,nop

; draw_character: draws r0 at the pen. Clobbers what a BIOS call does.
draw_character:
        push    v3,rz
        mv_s    #font_order,r1
        mv_s    #font,r12
next_band:
        mv_s    #BAND_GLYPHS,r2
next_glyph:
        ld_b    (r1),r3
        add     #1,r1
        lsr     #24,r3
        bra     eq,return,nop
        cmp     r0,r3
        bra     eq,draw_glyph,nop
        add     #GLYPH_WIDTH,r12
        sub     #1,r2
        bra     ne,next_glyph,nop
        add     #(GLYPH_HEIGHT - 1) * FONT_ROW_BYTES,r12
        bra     next_band,nop
draw_glyph:                             ; r12 goes over its dots, which are at column r13 of row r14
        mv_s    #0,r14
draw_row:
        mv_s    #0,r13
draw_dot:
        ld_b    (r12),r0
        add     #1,r12
        lsr     #24,r0
        cmp     #INK,r0
        bra     ne,dot_drawn,nop
        add     pen_x,r13,r2
        add     #1 << 16,r2
        add     pen_y,r14,r3
        add     #1 << 16,r3
        mv_s    #WHITE,r4
        jsr     fill,nop
dot_drawn:
        add     #1,r13
        cmp     #GLYPH_WIDTH,r13
        bra     ne,draw_dot,nop
        add     #FONT_ROW_BYTES - GLYPH_WIDTH,r12
        add     #1,r14
        cmp     #GLYPH_HEIGHT,r14
        bra     ne,draw_row,nop
        bra     return,nop

        .segment data
heading:
        .asciiz "# for aries run --timing. press start to leave.\012\012"
comment:
        .asciiz "# "
equals: .asciiz " = "
minus:  .asciiz "-"
question:
        .asciiz "?"

wants_names     = 1
names:
        .include "parameters.i"

        .align.s
text:   .ds.b   1536

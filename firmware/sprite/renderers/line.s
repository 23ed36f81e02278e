; line: paints from `row` up to end_row. The columns between the ends are shared out evenly among the rows, and every
; row gets at least one. A line of more than LONGEST pixels either way is not drawn.

LONGEST         = 16384

start_x         = r24
start_y         = r25
line_columns    = r26
line_rows       = r27
direction       = r17
multiplier      = r18
shift           = r19
stop_row        = r13
caller          = r14

render_line:
        ld_v    AXIS_U,v6
{       ld_s    rz,caller
        copy    end_row,stop_row }
        sub     start_x,line_columns
        asr     #31,line_columns,direction
        abs     line_columns
        sub     start_y,line_rows
        or      line_columns,line_rows,r0
        cmp     #LONGEST,r0
{       rts     hs,nop
        add     #1,line_columns }
{       jsr     reciprocal,nop
        add     #1,line_rows,r0 }
{       mv_s    r2,multiplier
        copy    r3,shift }
`row:   sub     start_y,row,fill_left
        mul     line_columns,fill_left,>>acshift,fill_left
        add     #1,row,end_row
        add     line_columns,fill_left,fill_right
        mul     multiplier,fill_left,>>shift,fill_left
        mul     multiplier,fill_right,>>shift,fill_right
        add     #1,fill_left,r0
        at_least r0,fill_right
        cmp     #0,direction
        bra     eq,`place,nop
        sub     fill_right,#1,r0
        sub     fill_left,#1,fill_right
        mv_s    r0,fill_left
`place: add     start_x,fill_left
        add     start_x,fill_right
        at_least left,fill_left
        at_most right,fill_right
        cmp     fill_right,fill_left
        jsr     lt,fill_rows,nop
{       cmp     stop_row,end_row
        mv_s    end_row,row }
        bra     lt,`row,nop
        jmp     (caller),nop

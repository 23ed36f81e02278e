; builtin:smileys finds, for each kind of sprite, how many of 32 by 32 pixels can be drawn in two fields.
;
; A trial moves every sprite, clears the screen and draws, twice, and times the second round. So the count is one that a
; game could keep up. Each result goes on the overlay and to standard output. Afterwards left and right choose the kind
; that bounces about, at its count.
;
; When assembling, RENDERERS chooses the MPEs, KINDS how many kinds to try, and TURNING=1 gives each sprite an angle.

        .include "../bios.i"
        .include "../sprite/sprite.i"
        .include "../common/art.i"
        .include "../common/stage.i"

.ifndef RENDERERS
RENDERERS       = 7
.endif
.ifndef KINDS
KINDS           = SPRITE_KINDS
.endif
.ifndef TURNING
TURNING         = 0
.endif

SPRITES         = 4095
OVERLAY_TOP     = 56
OVERLAY_ROWS    = 128
TEXT_KIND       = SPRITE_KEYED
SIZE            = 32
SMILEY_TOP      = 32                    ; in the atlas
BUDGET          = 33367                 ; microseconds in two NTSC fields
FIRST_GUESS     = 64
SKY             = $286fa000
LINE_ROWS       = 12
TRIAL_BYTES     = 32

trial           = r16                   ; an entry of `trials`
count           = r17                   ; of sprites in the list
fits            = r18                   ; the most that has been in time
too_many        = r19
clock           = r20
held            = r21                   ; the pad, at the last picture

        .cache
        .text
        .origin $80010000
        .start  start
SPRITE_IMAGES   = 0                     ; stage.s has its own screen, with an overlay
        .include "../sprite/sprite.s"

start:  mv_s    #stack_top,r31
        mv_s    #images,r0
        jsr     open_stage,nop
        mv_s    #smileys,r12
`make:  jsr     new_sprite,nop
        st_s    r0,(r12)
        mv_s    #0,r1
        mv_s    #SMILEY_TOP,r2
        mv_s    #SIZE,r3
        mv_s    #SIZE,r4
        jsr     _sprite_set_source,nop
        add     #4,r12
        cmp     #smileys + 4 * SPRITES,r12
        bra     ne,`make,nop
        mv_s    #0,count
        mv_s    #0,clock
        mv_s    #trials,trial

; Each guess scales the last by how much of the budget it used. Every one narrows the range, so the search ends.
next_trial:
        mv_s    #0,r0
        jsr     set_count,nop
        mv_s    #0,fits
        mv_s    #SPRITES + 1,too_many
        mv_s    #FIRST_GUESS,r0
`guess: jsr     set_count,nop
        jsr     time_a_picture,nop
        cmp     #BUDGET,r0
        bra     gt,`late,nop
        copy    count,fits
        bra     `scale,nop
`late:  copy    count,too_many
`scale: mv_s    #BUDGET,r1
        mul     count,r1,>>#0,r1
        add     #1,fits,r2
`divide:
        copy    r2,r3
        mul     r0,r3,>>#0,r3
        add     #1,r2
        cmp     r1,r3
        bra     ge,`bound,nop
        cmp     too_many,r2
        bra     lt,`divide,nop
`bound: sub     #1,r2,r0
        cmp     too_many,r0
        bra     lt,`guess,nop

        jsr     report,nop
        add     #TRIAL_BYTES,trial
        cmp     #trials + KINDS * TRIAL_BYTES,trial
        bra     ne,next_trial,nop

        mv_s    #trials,trial
choose: mv_s    #0,r0
        jsr     set_count,nop
        add     #AT_RESULT,trial,r0
        ld_s    (r0),r0
        jsr     set_count,nop
        jsr     read_pad,nop
        copy    r0,held
bounce: add     #1,clock
        jsr     move_and_draw,nop
        jsr     show_picture,nop
        jsr     read_pad,nop
        not     held
        and     r0,held,r1
        copy    r0,held
        btst    #BIT_RIGHT,r1
        bra     eq,`left,nop
        cmp     #trials + (KINDS - 1) * TRIAL_BYTES,trial
        bra     eq,bounce,nop
        add     #TRIAL_BYTES,trial
        bra     choose,nop
`left:  btst    #BIT_LEFT,r1
        bra     eq,bounce,nop
        cmp     #trials,trial
        bra     eq,bounce,nop
        sub     #TRIAL_BYTES,trial
        bra     choose,nop

; set_count: puts r0 sprites in the list. New ones take the trial's style.
set_count:
        enter
        copy    r0,r12
`next:  cmp     r12,count
        bra     eq,`done,nop
        bra     gt,`fewer,nop
        mv_s    #smileys,r13
        add     count,>>#-2,r13
        ld_s    (r13),r13
        add     #1,count
        ld_v    (trial),v0
        add     #16,trial,r4
        ld_v    (r4),v1
        copy    r13,r0
        mv_s    r5,r7
        mv_s    r4,r6
        mv_s    #ONE / 2,r4
        mv_s    #ONE * 3 / 4,r5
        jsr     _sprite_set_style,nop
        copy    r13,r0
        mv_s    #0,r1
        jsr     _sprite_add,nop
        bra     `next,nop
`fewer: sub     #1,count
        mv_s    #smileys,r0
        add     count,>>#-2,r0
        ld_s    (r0),r0
        jsr     _sprite_remove,nop
        bra     `next,nop
`done:  leave

; time_a_picture. Out: r0, the microseconds from one drawing's start to the next's.
time_a_picture:
        enter
        jsr     move_and_draw,nop
        jsr     microseconds,nop
        copy    r0,r12
        jsr     move_and_draw,nop
        jsr     microseconds,nop
        sub     r12,r0,r12
        jsr     show_picture,nop
        copy    r12,r0
        leave

microseconds:
        enter
        mv_s    #time,r0
        mv_s    #time + 4,r1
        jsr     _TimeElapsed,nop
        get     time,r0
        mv_s    #1000000,r1
        mul     r1,r0,>>#0,r0
        get     time + 4,r1
        add     r1,r0
        leave

; Goes to and fro over `range`, wholly on the screen. The phases of successive sprites spread evenly.
.macro place phase,speed,range,result
        mv_s    #speed,result
        mul     clock,result,>>#0,result
        mv_s    #(range - SIZE) * ONE,r6
        add     phase,result
        asr     #1,result
        abs     result
        mul     r6,result,>>#30,result
        nop
        add     #SIZE / 2 * ONE,result
.mend

move_and_draw:
        enter
        mv_s    #0,r12
        mv_s    #0,r13
        mv_s    #0,r14
        add     #AT_KIND,trial,r15
        ld_s    (r15),r15
`sprite:
        cmp     count,r12
        bra     eq,`draw,nop
        mv_s    #smileys,r0
        add     r12,>>#-2,r0
        ld_s    (r0),r0
        add     #$c13fa9a9,r13
        add     #$91e10da5,r14
        place   r13,$00c00000,WIDTH,r1
        place   r14,$01100000,HEIGHT,r2
        cmp     #SPRITE_LINE,r15
{       bra     ge,`shape,nop
        add     #1,r12 }
.if TURNING
        lsr     #8,r13,r3
        add     clock,>>#-9,r3
.else
        mv_s    #0,r3
.endif
        mv_s    #ONE,r4
        mv_s    #ONE,r5
        jsr     _sprite_modify,nop
        bra     `sprite,nop
`shape: sub     #SIZE / 2 * ONE,r1
        sub     #SIZE / 2 * ONE,r2
        add     #(SIZE - 1) * ONE,r1,r3
        add     #(SIZE - 1) * ONE,r2,r4
        jsr     _sprite_set_ends,nop
        bra     `sprite,nop
`draw:  mv_s    #1,r0
        mv_s    #SKY,r1
        jsr     _sprite_draw,nop
        leave

report: enter
        add     #AT_RESULT,trial,r0
        st_s    fits,(r0)
        sub     #trials,trial,r12
        mul     #LINE_ROWS,r12,>>#5,r12
        ld_s    (trial),r13
        add     #5,r12
        copy    r13,r0
        copy    r12,r2
        jsr     write_label,nop
        sub     #16,r31                 ; kprintf takes all its arguments on the stack
        mv_s    #format,r0
        copy    r13,r1
        copy    fits,r2
        st_v    v0,(r31)
        jsr     kprintf,nop
        add     #16,r31
        leave

PANEL_LEFT      = 60
PANEL           = $10808020             ; nearly opaque black

; write_label: puts `fits` and the name in r0 on a dark band, at row r2.
write_label:
        enter
        copy    r0,r13
        copy    r2,r14
        mv_s    #PANEL,r0
        mv_s    #PANEL_LEFT * ONE,r1
        sub     #2,r14,r2
        asl     #16,r2
        mv_s    #(WIDTH - PANEL_LEFT) * ONE,r3
        add     #(LINE_ROWS - 1) * ONE,r2,r4
        jsr     fill_overlay,nop
        copy    r13,r0
        mv_s    #PANEL_LEFT + 40,r1
        copy    r14,r2
        jsr     write_text,nop
        copy    fits,r0
        mv_s    #PANEL_LEFT + 8,r1
        copy    r14,r2
        mv_s    #4,r3
        jsr     write_number,nop
        leave

        .data
; A trial: its name; the kind, colour and red tint; the two shares of a blend; and its result.
AT_KIND         = 4
AT_RESULT       = 24
.macro try name,kind,colour,background
        .dc.s   name,kind,colour,ONE * 5 / 4,background,ONE / 2,0,0
.mend

        .align  TRIAL_BYTES
trials: try     `keyed,SPRITE_KEYED,TRANSPARENT,0
        try     `everything,SPRITE_EVERYTHING,TRANSPARENT,ONE / 2
        try     `plain,SPRITE_PLAIN,0,0
        try     `tinted,SPRITE_TINTED,0,0
        try     `keyed_tinted,SPRITE_KEYED_TINTED,TRANSPARENT,0
        try     `translucent,SPRITE_KEYED_TRANSLUCENT,TRANSPARENT,ONE / 2
        try     `bilinear,SPRITE_BILINEAR,0,0
        try     `bilinear_translucent,SPRITE_BILINEAR_TRANSLUCENT,TRANSPARENT,ONE / 2
        try     `line,SPRITE_LINE,$d2921100,0
        try     `box,SPRITE_BOX,$d2921100,0
`keyed: .asciiz "keyed"
`everything:
        .asciiz "everything"
`plain: .asciiz "plain"
`tinted:
        .asciiz "tinted"
`keyed_tinted:
        .asciiz "keyed_tinted"
`translucent:
        .asciiz "keyed_translucent"
`bilinear:
        .asciiz "bilinear"
`bilinear_translucent:
        .asciiz "bilinear_translucent"
`line:  .asciiz "line"
`box:   .asciiz "box"
format: .asciiz "%s: %d sprites in two fields\012"

.macro smiley
.if radius > 15.7
        .dc.s   TRANSPARENT
.else
        unit    eyes,(sqrt(pow(abs(x) - 5.5,2) + pow(y + 4.5,2) / 2.5) - 1.5)
        unit    mouth,(abs(radius - 9.5) - 0.6 + (y < 3) * (3 - y))
        unit    rim,(15.3 - radius)
shade = eyes * mouth * (0.25 + 0.75 * rim) * (0.9 - (x + y) / 250)
        rgb     shade,0.85 * shade,0.1 * shade
.endif
.mend

        .align.s
images: image   0,SMILEY_TOP,SIZE,SIZE,smiley
        end_of_images

        .bss
        .align.v
smileys:
        .ds.s   SPRITES
time:   .ds.s   2
        .align.v
        .ds.s   16
stack_top:

        .text
        .include "../common/stage.s"

; builtin:orbit. Fly a probe among the planets and collect their beacons, which also refuel it.
;
; Pad 1: left and right turn, A or up fires the engine, and Start begins a game. The stick works as the d-pad does.
; Left alone, it shows its title and then plays itself.
;
; MPE 3 works out each picture while MPEs 0 to 2 draw the one before. When assembling, RENDERERS chooses among those.

        .include "../bios.i"
        .include "../sprite/sprite.i"
        .include "../common/art.i"
        .include "../common/stage.i"

.ifndef RENDERERS
RENDERERS       = 7
.endif
SPRITES         = 160
OVERLAY_TOP     = 10
OVERLAY_ROWS    = 10
TEXT_KIND       = SPRITE_PLAIN          ; so that a digit replaces the one before

; The library and the BIOS keep these across calls. Places are in pixels, and speeds in pixels a picture, as 16.16.
probe           = v4
probe_x         = r16
probe_y         = r17
probe_dx        = r18
probe_dy        = r19
heading         = r20                   ; in turns, clockwise from the right
fuel            = r21
lives           = r22
score           = r23
mode            = r24
timer           = r25                   ; pictures since the mode began
clock           = r26                   ; pictures since the start
age             = r27                   ; pictures since the probe was launched; below 0 while it is a wreck
turning         = r28                   ; from -FULL_TURN to FULL_TURN
burning         = r30

TITLE           = 0
ATTRACT         = 1
PLAYING         = 2
GAME_OVER       = 3

PICTURES_A_SECOND = 30
TITLE_PICTURES  = 3 * PICTURES_A_SECOND
ATTRACT_PICTURES = 30 * PICTURES_A_SECOND
GAME_OVER_PICTURES = 5 * PICTURES_A_SECOND
LIVES           = 3
FULL_TURN       = 127
DEAD_ZONE       = 24

        .cache
        .text
        .origin $80010000
        .start  start
SPRITE_IMAGES   = 0                     ; stage.s has its own screen, with an overlay
        .include "../sprite/sprite.s"

start:  mv_s    #stack_top,r31
        mv_s    #images,r0
        jsr     open_stage,nop
        jsr     open_sound,nop
        jsr     make_sprites,nop
        jsr     write_labels,nop
        mv_s    #0,clock
        mv_s    #0,score
        mv_s    #LIVES,lives
        mv_s    #0,fuel
        mv_s    #TITLE,mode
        mv_s    #0,timer
        jsr     next_picture,nop

; The overlay is written while the renderers are free, between one drawing and the next.
picture:
        mv_s    #0,r0                   ; the sky covers everything, so there is nothing to clear
        jsr     _sprite_draw,nop
        jsr     next_picture,nop
        jsr     show_picture,nop
        jsr     write_scores,nop
        bra     picture,nop

next_picture:
        enter
        add     #1,clock
        add     #1,timer
        jsr     move_bodies,nop
        jsr     change_mode,nop
        cmp     #ATTRACT,mode
        jsr     eq,autopilot,nop
        cmp     #PLAYING,mode
        jsr     eq,obey_pad,nop
        jsr     is_in_flight,nop
        jsr     lo,fly,nop
        jsr     move_sparks,nop
        jsr     compose,nop
        leave

; is_in_flight. Out: `lo` in the two modes that have a probe. Clobbers r0.
is_in_flight:
        sub     #ATTRACT,mode,r0
{       rts     nop
        cmp     #2,r0 }

change_mode:
        enter
        cmp     #PLAYING,mode
        bra     eq,`done,nop
        jsr     read_pad,nop
        btst    #BIT_START,r0
        mv_s    #PLAYING,r1
        bra     ne,`new_game,nop
        mv_s    #mode_lengths,r0
        add     mode,>>#-2,r0
        ld_s    (r0),r0
        cmp     #TITLE,mode
        mv_s    #ATTRACT,r1
{       bra     ne,`rest,nop
        cmp     r0,timer }
        bra     lt,`done,nop
`new_game:
        mv_s    r1,mode
        mv_s    #0,timer
        mv_s    #0,score
        mv_s    #LIVES,lives
        jsr     launch,nop
        jsr     place_beacon,nop
        bra     `done,nop
`rest:  bra     lt,`done,nop
        mv_s    #TITLE,mode
        mv_s    #0,timer
`done:  leave

; obey_pad. Out: turning, burning.
obey_pad:
        enter
        jsr     read_pad,nop
        asl     #16,r0,turning
        asr     #24,turning
        copy    turning,r1
        abs     r1
        cmp     #DEAD_ZONE,r1
        bra     ge,`right,nop
        mv_s    #0,turning
`right: btst    #BIT_RIGHT,r0
        bra     eq,`left,nop
        mv_s    #FULL_TURN,turning
`left:  btst    #BIT_LEFT,r0
        bra     eq,`engine,nop
        mv_s    #-FULL_TURN,turning
`engine:
        and     #(1 << BIT_A) | (1 << BIT_UP),r0,burning
        asl     #24,r0
        cmp     #64 << 24,r0
        bra     lt,`done,nop
        mv_s    #1,burning
`done:  leave

; Columns of the overlay
SCORE_LEFT      = 8
BEST_LEFT       = 128
LIVES_LEFT      = 262
LABEL_WIDTH     = 36

.macro write_label text,left
        mv_s    #text,r0
        mv_s    #left,r1
        mv_s    #0,r2
        jsr     write_text,nop
.mend

write_labels:
        enter
        write_label score_label,SCORE_LEFT
        write_label best_label,BEST_LEFT + 6
        write_label lives_label,LIVES_LEFT
        leave

.macro write_if_changed value,shown,left,digits
        get     shown,r1
        cmp     r1,value
        bra     eq,`same,nop
        st_s    value,(r11)
        copy    value,r0
        mv_s    #left + LABEL_WIDTH,r1
        mv_s    #0,r2
        mv_s    #digits,r3
        jsr     write_number,nop
`same:
.mend

write_scores:
        enter
        get     best,r12
        cmp     #PLAYING,mode
        bra     ne,`write,nop
        cmp     r12,score
        bra     le,`write,nop
        copy    score,r12
        st_s    r12,(r11)
`write: write_if_changed score,shown_score,SCORE_LEFT,5
        write_if_changed r12,shown_best,BEST_LEFT,5
        write_if_changed lives,shown_lives,LIVES_LEFT,1
        leave

        .data
        .align.s
mode_lengths:
        .dc.s   TITLE_PICTURES,ATTRACT_PICTURES,0,GAME_OVER_PICTURES
best:   .dc.s   0
shown_score:
        .dc.s   -1
shown_best:
        .dc.s   -1
shown_lives:
        .dc.s   -1
score_label:
        .asciiz "score"
best_label:
        .asciiz "best"
lives_label:
        .asciiz "lives"

        .bss
        .align.v
        .ds.s   16
stack_top:

        .include "art.s"
        .include "system.s"
        .include "probe.s"
        .include "sparks.s"
        .include "scene.s"
        .include "sound.s"
        .text
        .include "../common/stage.s"

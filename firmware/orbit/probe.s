; The probe, its autopilot, and the beacon that it is after.

THRUST          = fix(0.075,16)
TURN_RATE       = 14                    ; for each step of `turning`
FULL_TANK       = 448                   ; pictures of thrust
BEACON_FUEL     = 128
BEACON_POINTS   = 100
BEACON_REACH    = 13
SHIELDED_PICTURES = 2 * PICTURES_A_SECOND
WRECKED_PICTURES = 2 * PICTURES_A_SECOND
MARGIN          = 8
TOP_MARGIN      = 26

        .text

; launch: into a low orbit.
launch: mv_s    #CENTRE_X,probe_x
        mv_s    #CENTRE_Y + 58 * ONE,probe_y
        mv_s    #-fix(1.4,16),probe_dx
        mv_s    #0,probe_dy
        mv_s    #ONE / 2,heading
        mv_s    #FULL_TANK,fuel
        mv_s    #0,age
        mv_s    #launch_sound,r11
        bra     play,nop

; place_beacon: somewhere well clear of the sun, and of where it last was.
place_beacon:
        enter
`again: jsr     random,nop
        copy    r0,r12
        bits    #5,>>#20,r12
        add     #70,r12
        jsr     direction,nop
        mul     r12,r0,>>#14,r0
        mul     r12,r1,>>#14,r1
        add     #CENTRE_X,r0
        sub     r1,>>#2,r1
        sub     r1,>>#4,r1
        add     #CENTRE_Y,r1
        mv_s    #beacon,r11
        ld_v    (r11),v1
        nop
        measure r0,r1
        cmp     #70 * 70,r8
        bra     lt,`again,nop
        mv_s    #0,r2
        mv_s    #0,r3
        st_v    v0,(r11)
        leave

; Turns a thing back at the edge of the screen, at half its speed.
.macro rebound place,speed,low,high
        mv_s    #low * ONE,r4
        cmp     r4,place
        bra     lt,`turn,nop
        mv_s    #(high) * ONE,r4
        cmp     r4,place
        bra     le,`inside,nop
`turn:  mv_s    r4,place
        neg     speed
        asr     #1,speed
`inside:
.mend

; fly: one picture of the probe's life. In: turning, burning.
fly:    enter
        add     #1,age
        bra     mi,`done,nop
        bra     ne,`alive,nop
        jsr     launch,nop
        cmp     #0,lives
        bra     ne,`alive,nop
        mv_s    #GAME_OVER,mode
        mv_s    #0,timer
        bra     `done,nop

`alive: ftst    #7,clock                ; its solar panels keep it from being stranded
        bra     ne,`steer,nop
        cmp     #FULL_TANK / 8,fuel
        bra     ge,`steer,nop
        add     #1,fuel
`steer: copy    turning,r0
        mul     #TURN_RATE,r0,>>#0,r0
        cmp     #0,fuel
{       bra     eq,`coast,nop
        add     r0,heading }
        cmp     #0,burning
        jsr     ne,burn,nop
`coast: mv_v    probe,v0
        jsr     coast,nop
        rebound r0,r2,MARGIN,WIDTH - MARGIN
        rebound r1,r3,TOP_MARGIN,HEIGHT - MARGIN
        mv_v    v0,probe
        cmp     #SHIELDED_PICTURES,age
        bra     lt,`collect,nop
        cmp     #0,r10
        bra     eq,`collect,nop
        sub     #1,lives
        mv_s    #-WRECKED_PICTURES,age
        mv_s    #fire,r4
        jsr     burst,nop
        mv_s    #blast_sound,r11
        jsr     play,nop
        bra     `done,nop

`collect:
        mv_s    #beacon,r11
        ld_v    (r11),v1
        nop
        measure probe_x,probe_y
        cmp     #BEACON_REACH * BEACON_REACH,r8
        bra     gt,`done,nop
        add     #BEACON_POINTS,score
        add     #BEACON_FUEL,fuel
        cmp     #FULL_TANK,fuel
        bra     le,`fuelled,nop
        mv_s    #FULL_TANK,fuel
`fuelled:
        mv_s    #sparkles,r4
        ld_v    (r11),v0
        jsr     burst,nop
        jsr     place_beacon,nop
        mv_s    #beacon_sound,r11
        jsr     play,nop
`done:  leave

burn:   enter
        sub     #1,fuel
        copy    heading,r0
        jsr     direction,nop
        mv_s    #THRUST,r4
        mul     r0,r4,>>#30,r4
        mv_s    #THRUST,r5
        mul     r1,r5,>>#30,r5
        add     r4,probe_dx
        add     r5,probe_dy
        mv_v    probe,v2                ; the exhaust leaves from behind
        sub     r0,>>#11,r8
        sub     r1,>>#11,r9
        sub     r0,>>#14,r10
        sub     r1,>>#14,r11
        mv_v    v2,v0
        mv_s    #exhaust,r4
        jsr     add_spark,nop
        mv_s    #engine_sound,r11
        jsr     play,nop
        leave

; autopilot: wants a speed towards the beacon and away from whatever is near, and burns when it points the right way.
; Out: turning, burning.
CRUISE          = fix(1.5,16)
WARY_DISTANCE   = 30 * 30               ; added to the square of a body's size
LOOK_AHEAD_ORDER = 3                    ; it judges from where it will be in 2 to this power pictures

autopilot:
        enter
        mv_s    #beacon,r11
        ld_v    (r11),v1
        nop
        sub     probe_x,r4,r12
        sub     probe_y,r5,r13
        asr     #4,r12
        asr     #4,r13
`slow:  copy    r12,r0
        abs     r0
        copy    r13,r1
        abs     r1
        add     r1,r0
        cmp     #CRUISE,r0
        bra     le,`avoid,nop
        sub     r12,>>#3,r12
        sub     r13,>>#3,r13
        bra     `slow,nop

`avoid: mv_v    probe,v0
        add     r2,>>#-LOOK_AHEAD_ORDER,r0
        add     r3,>>#-LOOK_AHEAD_ORDER,r1
        mv_s    #bodies,r11
`body:  ld_v    (r11),v1
        add     #BODY_BYTES,r11
        measure r0,r1
        add     r7,>>#-1,r7
        add     #WARY_DISTANCE,r7
        sub     r8,r7
        bra     le,`next,nop
        mul     r7,r4,>>#13,r4
        mul     r7,r5,>>#13,r5
        sub     r4,r12
        sub     r5,r13
`next:  cmp     #bodies_end,r11
        bra     ne,`body,nop

        sub     probe_dx,r12            ; the change that it wants
        sub     probe_dy,r13
        copy    heading,r0
        jsr     direction,nop
        mv_v    v3,v1
        mul     r0,r4,>>#30,r4
        mul     r1,r5,>>#30,r5
        mul     r1,r12,>>#30,r12
        mul     r0,r13,>>#30,r13
        add     r5,r4                   ; how much of that is ahead,
        sub     r12,r13                 ; and how much to the right
        asr     #8,r13,turning
        cmp     #0,r4
        bra     ge,`limit,nop
        asl     #8,turning
`limit: sat     #8,turning,turning
        abs     r13
        sub     r13,r4
        cmp     #fix(0.2,16),r4
        mv_s    #0,burning
        bra     lt,`done,nop
        mv_s    #1,burning
`done:  leave

        .data
        .align.v
beacon: .dc.s   CENTRE_X,CENTRE_Y,0,0

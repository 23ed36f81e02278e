; builtin:demo, a flight over a glowing grid at sunset.
;
; MPE 3 reads the pad and moves the camera. For each picture it starts MPEs 0 to 2, sends each the same job over the
; Comm Bus, and waits for them to halt. They draw into one frame buffer while the other is on screen.
;
; Pad 1: left and right turn, up and down climb and dive, and A goes faster. The stick works as the d-pad does.

        .include "../bios.i"
        .include "layout.i"

; The BIOS keeps these across its calls.
back            = r12                   ; the frame buffer being drawn
front           = r13
pad_state       = r14                   ; the address of pad 1's buttons and stick
clock           = r15                   ; an angle that goes round with time
course          = r16                   ; angles are fractions of a turn, and go clockwise
altitude        = r17                   ; distances are in cells of the grid, as 8.24
east            = r18
north           = r19
speed           = r20
worker          = r21
glow_entry      = r22

PAD_1_STATE     = 20                    ; in the BIOS's array of controllers
BIT_RIGHT       = 24                    ; in the long there, which ends with the stick's x and y bytes
BIT_UP          = 25
BIT_LEFT        = 26
BIT_DOWN        = 27
BIT_A           = 30
FULL_STICK      = 127

FIELDS_A_PICTURE = 2                    ; so that both fields of the display can show the same one
CLOCK_STEP      = $01000000             ; once round in 256 pictures
CRUISE_SPEED    = CELL / 16
BOOST_SPEED     = CELL / 5
LOWEST          = CELL / 2
HIGHEST         = CELL * 2
FROM_SDRAM      = 1
BUFFER_ALIGNMENT = 512
TWO_TAP_FILTER  = 2

        .cache
        .segment text
        .origin $80010000
        .start start

start:
        mv_s    #stack_top,r31
        jsr     _MediaShutdownMPE,nop   ; frees MPE 0
        jsr     _ControllerInitialize,nop
        add     #PAD_1_STATE,r0,pad_state
        jsr     new_buffer,nop
        mv_s    r0,back
        jsr     new_buffer,nop
        mv_s    r0,front
        jsr     build_glow,nop
        jsr     _DCacheSync,nop         ; the workers are loaded by DMA, which does not see the cache

        mv_s    #0,worker
load_worker:
        mv_s    worker,r0
        jsr     _MPEAllocSpecific,nop
        mv_s    worker,r0
        mv_s    #INSTRUCTION_RAM,r1
        mv_s    #_renderer_start,r2
        mv_s    #_renderer_size,r3
        jsr     _MPELoad,nop
        mv_s    worker,r0
        mv_s    #TABLES,r1
        mv_s    #_tables_start,r2
        mv_s    #_tables_size,r3
        jsr     _MPELoad,nop
        add     #1,worker
        cmp     #WORKERS,worker
        bra     lt,load_worker,nop

        mv_s    #0,clock
        mv_s    #0,course
        mv_s    #CELL,altitude
        mv_s    #CELL / 2,east
        mv_s    #0,north
        mv_s    #1,r0                   ; puts the flips on even frames, where a screenshot then has no combing
        jsr     _VidSync,nop

next_picture:
        jsr     steer,nop
        jsr     fly,nop

        mv_s    #0,worker
start_worker:
        mv_s    worker,r0
        mv_s    #draw_slices,r1
        jsr     _MPERun,nop
        mv_s    #job,r1
        add     back,worker,r0
        st_s    r0,(r1)
        mv_s    worker,r0
        jsr     _CommSend,nop
        add     #1,worker
        cmp     #WORKERS,worker
        bra     lt,start_worker,nop

await_worker:
        sub     #1,worker
        mv_s    worker,r0
        jsr     _MPEWait,nop
        cmp     #0,worker
        bra     ne,await_worker,nop

        mv_s    back,r0
        mv_s    front,back
        mv_s    r0,front
        mv_s    #PIXEL_WRITE,r1
        mv_s    #WIDTH,r2
        mv_s    #HEIGHT,r3
        mv_s    #TWO_TAP_FILTER,r4
        jsr     _VidSetup,nop
        mv_s    #FIELDS_A_PICTURE,r0
        jsr     _VidSync,nop
        bra     next_picture,nop

; new_buffer: allocates a frame buffer.
; Out: r0. Clobbers what a BIOS call does.
new_buffer:
        mv_s    #WIDTH * HEIGHT * PIXEL_BYTES,r0
        mv_s    #BUFFER_ALIGNMENT,r1
        mv_s    #FROM_SDRAM,r2
        jmp     _MemAlloc,nop

; build_glow: fills in the brightness across one cell, as a thin bright line inside a wide faint halo.
; Clobbers r0-r3 and glow_entry.
build_glow:
        mv_s    #_tables_start + glow - TABLES,glow_entry
        mv_s    #-ONE,r0                ; goes from one line, at -1, to the next
glow_next:
        mv_s    r0,r1
        mul     r1,r1,>>#30,r1
        nop
        mul     r1,r1,>>#30,r1
        nop
        asr     #2,r1,r2                ; the halo: a quarter of the 4th power
        mul     r1,r1,>>#30,r1
        nop
        mul     r1,r1,>>#30,r1          ; the line: half of the 16th
        add     #ONE / (GLOW_ENTRIES / 2),r0
        add     r1,>>#1,r2
        st_s    r2,(glow_entry)
        add     #4,glow_entry
        cmp     #ONE,r0
        bra     lt,glow_next,nop
        rts     nop

; steer: applies pad 1.
; Out: course, altitude, speed. Clobbers r0-r3.
steer:
        ld_s    (pad_state),r0
        nop
        lsl     #16,r0,r1
        asr     #24,r1                  ; to the right
        lsl     #24,r0,r2
        asr     #24,r2                  ; upwards
        btst    #BIT_RIGHT,r0
        bra     eq,steer_left,nop
        mv_s    #FULL_STICK,r1
steer_left:
        btst    #BIT_LEFT,r0
        bra     eq,steer_up,nop
        mv_s    #-FULL_STICK,r1
steer_up:
        btst    #BIT_UP,r0
        bra     eq,steer_down,nop
        mv_s    #FULL_STICK,r2
steer_down:
        btst    #BIT_DOWN,r0
        bra     eq,steer_speed,nop
        mv_s    #-FULL_STICK,r2
steer_speed:
        mv_s    #CRUISE_SPEED,speed
        btst    #BIT_A,r0
        bra     eq,steer_move,nop
        mv_s    #BOOST_SPEED,speed
steer_move:
        asl     #17,r1                  ; a degree and a half a picture, at full stick
        add     r1,course
        add     r2,>>#-12,altitude
        cmp     #LOWEST,altitude
        bra     ge,steer_ceiling,nop
        mv_s    #LOWEST,altitude
steer_ceiling:
        cmp     #HIGHEST,altitude
        rts     le,nop
        mv_s    #HIGHEST,altitude
        rts     nop

; fly: moves the camera on, swaying a little, and describes it in the job.
; In: course, altitude, speed. Out: clock, east, north. Clobbers r0-r7.
fly:
        push    v0,rz
        add     #CLOCK_STEP,clock
        mv_s    clock,r0
        jsr     sine,nop
        asr     #3,r0
        add     course,r0,r7            ; the heading
        mv_s    r7,r0
        jsr     sine,nop
        mv_s    r0,r4
        add     #QUARTER_TURN,r7,r0
        jsr     sine,nop
        mv_s    r0,r5

        mv_s    speed,r0
        mul     r4,r0,>>#30,r0
        mv_s    speed,r1
        mul     r5,r1,>>#30,r1
        add     r0,east
        add     r1,north

        mv_s    #job + JOB_SINE,r0
        lsl     #4,altitude,r6
        st_sv   v1,(r0)
        mv_s    #job + JOB_EAST,r0
        lsr     #8,east,r1              ; the grid repeats, so the place within a cell is enough
        lsl     #16,r1
        mv_s    north,r2
        bits    #15,>>#8,r2
        or      r2,r1
        st_s    r1,(r0)
        pop     v0,rz
        nop
        rts     nop

; sine: a parabola, corrected once, which is good to a part in a thousand.
; In: r0, an angle. Out: r0, as 2.30. Clobbers r1.
sine:
        asr     #1,r0                   ; x, from -1 to 1
        mv_s    r0,r1
        abs     r1
        sub     r1,#ONE,r1
        mul     r1,r0,>>#28,r0          ; y = 4x(1 - |x|)
        nop
        mv_s    r0,r1
        abs     r1
        sub     #ONE,r1
        mul     r0,r1,>>#30,r1
        nop
        mul     #29,r1,>>#7,r1          ; 0.227y(|y| - 1)
        nop
        add     r1,r0
        rts     nop

        .segment data
        .align.v
job:    .ds.s   4
        .ds.s   256
stack_top:

; These two are stored here in system RAM, and assembled for where they lie in a worker.

        .nocache
        .overlay renderer
        .origin INSTRUCTION_RAM
        .include "worker.s"
        .include "sky.s"
        .include "ground.s"
        .align.v

        .overlay tables
        .origin TABLES
        .include "tables.s"

; The probe's instruments. Anything that stalls the core, or lasts long, is timed with timer 2, counting single
; cycles. A status bit is timed by loading it in every cycle, as reading the timer takes about 20.
;
; Routines may clobber r0 to r11, rc0 and rc1, and keep the rest unless they say otherwise.

bus             = r12                   ; the address of mdmactl or odmactl
setup           = r13                   ; a command that is run before each trial
subject         = r14                   ; the command that is timed
mask            = r15                   ; the bits that `watch` adds up...
watched         = r16                   ; ...at this address...
turns           = r17                   ; ...in three times this many cycles
seed            = r18
routine         = r28
least           = r29
trials_left     = r30

TRIALS          = 8                     ; a refresh cannot fall in all of them
CPTR            = 16                    ; from a bus's control register to its command pointer
BIOS_MPE        = 3

; Takes about 3 * count cycles.
.macro delay count
        st_s    #count,rc1
        nop
`turn:  {
        dec     rc1
        bra     c1ne,`turn,nop
        }
.mend

.macro use_bus register
        mv_s    #addrof(register),bus
.mend

; Leaves in r0 the least that `trial` finds for the command `timed`, straight after the command `before`.
.macro measure trial,before,timed
        mv_s    #before,setup
        mv_s    #timed,subject
        mv_s    #trial,r0
        jsr     least_of_trials,nop
.mend

.macro watch_for register,bits,count
        mv_s    #addrof(register),watched
        mv_s    #bits,mask
        mv_s    #count,turns
.mend

.macro subtract_result name,value
        ld_s    name,r11
        nop
        sub     r11,value
.mend

.macro begin_experiment
        st_s    #probe_stack,sp
        st_s    #PRIORITY,mdmactl
        st_s    #PRIORITY,odmactl
        use_bus mdmactl
        mv_s    #1,seed
        io_write TIMER_2,(1 << TIMER_BITS) - 1
        count_cycles
        delay   1000                    ; until MPE 3's cache holds the loop in which it waits
.mend

end_experiment:
        await_clear mdmactl,PENDING | ACTIVE
        count_microseconds
        st_s    #RETRY | BIOS_MPE,commctl
        st_v    v0,commxmit
        await_clear commctl,SENDING
        halt
        nop
        nop

; transfer: runs the command at r0 to its end. await_bus only waits.
transfer:
        add     #CPTR,bus,r1
        st_s    r0,(r1)
await_bus:
        await_clear (bus),PENDING | ACTIVE
        rts     nop

; least_of_trials: runs `setup` and then the routine at r0, several times. Out: r0, the least of its results.
least_of_trials:
        push    v7,rz
        copy    r0,routine
        mv_s    #$7fffffff,least
        mv_s    #TRIALS,trials_left
next_trial:
        copy    setup,r0
        jsr     transfer,nop
        jsr     (routine),nop
        cmp     least,r0
        bra     ge,trial_over,nop
        copy    r0,least
trial_over:
        jsr     await_bus,nop
        sub     #1,trials_left
        bra     ne,next_trial,nop
        copy    least,r0
        pop     v7,rz
        nop
        rts     nop

; watch_command: starts `subject`, and watches. dabreak is 1 until a command clears it.
watch_command:
        st_s    #1,dabreak
        copy    subject,r7
        add     #CPTR,bus,r5
; watch: stores r7 at r5, and from the next cycle on loads `watched` in every cycle. Out: r0, the sum of its bits.
watch:  st_s    turns,rc0
        sub_sv  v0,v0
        {
        st_s    r7,(r5)
        dec     rc0
        }
        .nowarnings                     ; each load is used two packets later, which only the loop shows
watch_turn:
        {
        ld_s    (watched),r1
        and     mask,r2
        addm    r1,r0
        bra     c0ne,watch_turn
        dec     rc0
        }
        {
        ld_s    (watched),r2
        and     mask,r3
        addm    r2,r0
        }
        {
        ld_s    (watched),r3
        and     mask,r1
        addm    r3,r0
        }
        .warnings
        {
        and     mask,r2
        addm    r1,r0
        }
        {
        and     mask,r3
        addm    r2,r0
        }
        add     r3,r0
        rts     nop

; time_active: Out: r0, for how long `subject` is active after `setup`; r1, for how long it is pending.
time_active:
        push    v6,rz
        copy    bus,watched
        mv_s    #PENDING,mask
        mv_s    #80,turns
        mv_s    #watch_command,r0
        jsr     least_of_trials,nop
        copy    r0,r24
        mv_s    #PENDING | ACTIVE,mask
        mv_s    #watch_command,r0
        jsr     least_of_trials,nop
        sub     r24,r0
        lsr     #4,r24,r1
        sub     r1,r0                   ; the level counts a pending command too
        pop     v6,rz
        nop
        rts     nop

.macro measure_active before,timed
        mv_s    #before,setup
        mv_s    #timed,subject
        jsr     time_active,nop
.mend

; jitter: takes some random number of cycles, so that trials fall at every phase of whatever repeats.
jitter: mv_s    #1664525,r0
        mul     r0,seed,>>#0,seed
        nop
        add     #1,seed
        lsr     #28,seed,r0
        st_s    r0,rc1
        btst    #27,seed
        bra     eq,jitter_turn,nop
        nop
jitter_turn:
        {
        dec     rc1
        bra     c1ne,jitter_turn,nop
        }
        rts     nop

; divide: Out: r0, r0 / r1 to the nearest. For small quotients.
divide: add     r1,>>#1,r0
        mv_s    #-1,r2
divide_again:
        add     #1,r2
        sub     r1,r0
        bra     ge,divide_again,nop
        copy    r2,r0
        rts     nop

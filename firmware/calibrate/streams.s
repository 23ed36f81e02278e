; The experiments on what takes a bus unasked: refresh and video fetch.

REFRESH_ORDER   = 8                     ; 2 to this power refreshes are timed
FLOOD_COMMANDS  = 3072
REFRESH_SLACK   = 3                     ; periods for which a busy bus puts refreshes off
OTHER_REFRESHES = 24
MOST_SAMPLES    = 60000                 ; after which an experiment gives up
FILLS           = 32
SPLIT_CYCLES    = 200                   ; that video adds to a fill, at least, if it breaks in
BURST_TRIALS    = 8000
URGENT_TRIALS   = 1500
FIRST_FILLER    = 32                    ; words
LAST_FILLER     = 32
FIFO_LONGS      = 128
PACE            = (3432 << 16) / WIDTH  ; cycles for each word of video, as 16.16

; The first read after a refresh finds its row closed.
measure_refresh:
        begin_experiment
        jsr     time_fills,nop
        st_s    r0,quiet_fills
        watch_for mdmactl,PENDING | ACTIVE,12
        measure watch_command,read_long,read_long
        copy    r0,r20
        mv_s    #MOST_SAMPLES,r21
        jsr     await_refresh,nop       ; which may have been before this began
        jsr     await_refresh,nop
        read_timer r22
        mv_s    #1 << REFRESH_ORDER,r23
count_refresh:
        jsr     await_refresh,nop
        sub     #1,r23
        bra     ne,count_refresh,nop
        read_timer r0
        cycles_since r22,r0
        round_down_by REFRESH_ORDER,r0
        st_s    r0,refresh_period

; A flood lasts longer than its commands by the refreshes that have become urgent.
        mv_s    #2,r0
        jsr     time_flood,nop
        copy    r0,r20
        mv_s    #2 + FLOOD_COMMANDS,r0
        jsr     time_flood,nop
        sub     r20,r0,r1
        ld_s    main_start,r2
        ld_s    main_done,r3
        ld_s    refresh_period,r4
        add     r3,r2
        add     #MOST_LONGS,r2
        mv_s    #FLOOD_COMMANDS,r3
        mul     r3,r2,>>#0,r2
        nop
        sub     r2,r1,r0
        mul     r4,r0,>>#0,r0
        mul     #REFRESH_SLACK,r4,>>#0,r4
        nop
        sub     r4,r1
        jsr     divide,nop
        st_s    r0,refresh
        bra     end_experiment,nop

; await_refresh: reads until a read takes longer than r20. r21 counts the samples left.
await_refresh:
        push    v6,rz
read_again:
        sub     #1,r21
        bra     eq,end_experiment,nop
        jsr     watch_command,nop
        jsr     await_bus,nop
        cmp     r20,r0
        bra     le,read_again,nop
stream_timed:
        pop     v6,rz
        nop
        rts     nop

; time_flood: keeps the bus busy with r0 commands. Out: r0, the cycles.
time_flood:
        st_s    r0,rc0
        delay   100                     ; for the refreshes that are owed
        read_timer r4
flood_again:
        {
        st_s    #fill_helper,mdmacptr
        dec     rc0
        }
        await_clear mdmactl,PENDING
        bra     c0ne,flood_again,nop
        await_clear mdmactl,ACTIVE
        read_timer r0
        cycles_since r4,r0
        rts     nop

; time_fills: Out: r0, the cycles of some long commands, each of which starts on a bus that has caught up.
time_fills:
        st_s    #FILLS - 1,rc0
        mv_s    #0,r0
fill_again:
        delay   400
        read_timer r4
        st_s    #long_fill,mdmacptr
        await_clear mdmactl,PENDING | ACTIVE
        read_timer r5
        cycles_since r4,r5
        {
        add     r5,r0
        bra     c0ne,fill_again,nop
        dec     rc0
        }
        rts     nop

; Only a read that comes just after a refresh is held up, by what is left of it. That dates the refresh, and the period
; is the greatest common divisor of the times between those that are seen.
measure_other_refresh:
        begin_experiment
        use_bus odmactl
        watch_for odmactl,1,14
        measure watch_command,read_system_ram,read_system_ram
        copy    r0,r20
        mv_s    #MOST_SAMPLES,r21
        mv_s    #0,r24                  ; the divisor so far
        mv_s    #OTHER_REFRESHES,r25
read_system_again:
        sub     #1,r21
        bra     eq,end_experiment,nop
        jsr     jitter,nop
        read_timer r23
        jsr     watch_command,nop
        sub     r20,r0
        bra     le,read_system_again,nop
        sub     r0,r23
        copy    r23,r0
        cycles_since r22,r0
        copy    r23,r22
        cmp     #OTHER_REFRESHES,r25
        bra     eq,refresh_dated,nop
reduce: cmp     #0,r0
        bra     eq,refresh_dated,nop
        sub     r0,r24
        bra     ge,reduce,nop
        add     r0,r24,r1
        copy    r0,r24
        copy    r1,r0
        bra     reduce,nop
refresh_dated:
        sub     #1,r25
        bra     ne,read_system_again,nop
        st_s    r24,other_refresh_period
        bra     end_experiment,nop

; find_spread: watches `subject` at random times, r0 times or until the results differ by more than r1.
; Out: r0, the most less the least.
find_spread:
        push    v6,rz
        copy    r0,r24
        copy    r1,r25
        mv_s    #0,r26
        mv_s    #$7fff,least
watch_again:
        jsr     jitter,nop
        jsr     watch_command,nop
        jsr     await_bus,nop
        cmp     r26,r0
        bra     le,most_kept,nop
        copy    r0,r26
most_kept:
        cmp     least,r0
        bra     ge,least_kept,nop
        copy    r0,least
least_kept:
        sub     least,r26,r0
        cmp     r25,r0
        bra     gt,stream_timed,nop
        sub     #1,r24
        bra     ne,watch_again,nop
        bra     stream_timed,nop

; A command waits longest if it comes just as a burst begins.
measure_video:
        begin_experiment
        watch_for dabreak,1,28
        mv_s    #clear_dabreak,subject
        mv_s    #BURST_TRIALS,r0
        mv_s    #FIFO_LONGS,r1
        jsr     find_spread,nop
        subtract_result main_bank_miss,r0
        st_s    r0,video_burst_longs

        jsr     time_fills,nop
        subtract_result quiet_fills,r0
        sub     r0,#FILLS * SPLIT_CYCLES,r0
        lsr     #31,r0
        st_s    r0,video_splits

; A batch that has begun is held up only if it outlasts the FIFO. Each try is half an entry too long for one level.
        watch_for dabreak,2,400
        mv_s    #marked_batch,subject
        mv_s    #0,r20
try_next_level:
        add     #1,r20
        mv_s    #FIFO_LONGS + 2,r0
        sub     r20,>>#-2,r0
        subtract_result video_burst_longs,r0
        mv_s    #PACE,r1
        mul     r1,r0,>>#16,r0
        ld_s    main_start,r1
        ld_s    main_done,r2
        sub     #FIRST_FILLER + 1 + LAST_FILLER,r0
        add     r2,r1
        add     r1,r0                   ; the other three commands' overheads come off
        sub     r1,>>#-2,r0
        asr     #2,r0
        sub     r1,r0
        bra     le,level_found,nop
        asl     #16,r0
        or      #BATCH | TO_HELPER,r0
        st_s    r0,fillers
        st_s    r0,fillers + 16
        st_s    r0,fillers + 32
        st_s    r0,fillers + 48
        mv_s    #URGENT_TRIALS,r0
        mv_s    #0,r1
        jsr     find_spread,nop
        cmp     #0,r0
        bra     gt,try_next_level,nop
level_found:
        sub     #1,r20
        st_s    r20,video_urgent_level
        bra     end_experiment,nop

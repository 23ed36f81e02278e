; The experiments on single transfers, and on the core itself. Each subtracts the cycles that the manual accounts for.

COMMAND_LONGS   = 3
BURST_CYCLES    = 2                     ; for one word, of SDRAM or on the Other Bus
FILL_CYCLES     = 19                    ; a 16-byte line's own 17, the probe, and the cycle of the request
COMMRECV        = 1 << 4                ; in intsrc
COMM_TURNS      = 16
ARIES_3         = 4                     ; in configa
FAST_CLOCK      = 1 << 9                ; in mpectl
SLOW_CLOCK      = 1 << 8

measure_transfers:
        begin_experiment
        jsr     measure_main_bus,nop
        jsr     measure_pixels,nop
        jsr     measure_stalls,nop
        jsr     measure_arbiter,nop
        jsr     measure_messages,nop
        jsr     measure_core,nop
        use_bus odmactl
        jsr     measure_other_bus,nop
        jsr     measure_cache,nop
        bra     end_experiment,nop

.macro beyond_plain_read name,before,timed
        measure_active before,timed
        subtract_result plain_read,r0
        st_s    r0,name
.mend

measure_main_bus:
        push    v5,rz
        measure_active read_long,read_long
        st_s    r0,plain_read
        st_s    r1,plain_pending
        sub     #COMMAND_LONGS - 1,r1
        st_s    r1,dma_request

        watch_for dabreak,1,16
        measure watch_command,read_long,clear_dabreak
        st_s    r0,first_data
        subtract_result plain_pending,r0
        st_s    r0,main_start
        ld_s    plain_read,r1
        add     #BURST_CYCLES,r0
        sub     r0,r1
        st_s    r1,main_done

        beyond_plain_read main_row_miss,read_other_row,read_long
        beyond_plain_read main_bank_miss,close_next_bank,read_next_bank
        beyond_plain_read main_turnaround,write_long,read_long
measured:
        pop     v5,rz
        nop
        rts     nop

; Pixels 512 >> n apart are in different rows of one bank if a tile is at least 2 to the power n high.
measure_pixels:
        push    v5,rz
        measure_active flagged_chain,flagged_chain
        copy    r0,r20
        measure_active plain_chain,plain_chain
        sub     r20,r0
        st_s    r0,main_chain_end

        measure_active plain_z,plain_z
        copy    r0,r20
        measure_active plain_z,compared_z
        sub     r20,r0
        round_down_by 3,r0              ; there are eight bursts
        st_s    r0,pixel_z

        measure_active first_pixel,first_pixel
        copy    r0,r20
        mv_s    #0,r21
        mv_s    #256,r22
try_taller_tile:
        or      #ONE,r22,r0
        st_s    r0,far_then_first + X_FIELD
        st_s    r0,far_pixel + X_FIELD
        measure_active far_then_first,far_pixel
        cmp     r20,r0
        bra     le,tile_found,nop
        add     #1,r21
        lsr     #1,r22
        bra     ne,try_taller_tile,nop
tile_found:
        st_s    r21,pixel_tile_order
        bra     measured,nop

; time_loads: starts `subject`, and loads from data RAM in every cycle until it is long over. Out: r0, the cycles.
time_loads:
        st_s    #60,rc0
        read_timer r4
        st_s    subject,mdmacptr
load_again:
        {
        ld_s    results,r1
        bra     c0ne,load_again
        dec     rc0
        }
        ld_s    results,r2
        ld_s    results,r3
        read_timer r0
        cycles_since r4,r0
        rts     nop

.macro stall_for_each_vector name,timed
        measure time_loads,read_long,timed
        sub     r20,r0
        round_down_by 4,r0
        st_s    r0,name
.mend

measure_stalls:
        push    v5,rz
        measure time_loads,read_long,write_long
        copy    r0,r20
        stall_for_each_vector dma_ram_stall,read_to_data_ram
        stall_for_each_vector dma_fetch_stall,read_to_code_ram
        bra     measured,nop

; The queue is as deep as a batch's active level gets. Through a closed gateway, a command waits for the whole crowd.
measure_arbiter:
        push    v5,rz
        mv_s    #0,r20
        st_s    #deep_batch,mdmacptr
look_at_level:
        ld_s    mdmactl,r0
        nop
        and     #PENDING,r0,r2
        and     #ACTIVE,r0,r1
        sub     r2,>>#4,r1              ; less the command that is pending
        cmp     r20,r1
        bra     le,level_seen,nop
        copy    r1,r20
level_seen:
        ftst    #PENDING | ACTIVE,r0
        bra     ne,look_at_level,nop
        st_s    r20,main_queue

        mv_s    #prepare_crowd,r0
        jsr     transfer,nop
        mv_s    #start_helper,r0
        jsr     transfer,nop
        delay   100
        st_s    #write_long,mdmacptr
        delay   300
        ld_s    mdmactl,r0
        nop
        bits    #0,>>#4,r0
        eor     #1,r0
        st_s    r0,main_gateways
        delay   2000
        bra     measured,nop

; These two return in r0 the cycles until a packet arrives, from a read of the timer, or from starting the helper.
time_reply:
        st_s    #RETRY | IO,commctl
        st_s    #TIMER_2,commxmit0
        mv_s    #addrof(commxmit3),r5
        bra     time_packet,nop
time_start:
        mv_s    #start_helper,r7
        mv_s    #addrof(mdmacptr),r5
time_packet:
        push    v5,rz
        st_s    #COMMRECV,intclr
        jsr     watch,nop
        take_answer r1
        lsr     #4,r0
        sub     r0,#3 * COMM_TURNS,r0
        bra     measured,nop

measure_messages:
        push    v5,rz
        watch_for intsrc,COMMRECV,COMM_TURNS
        measure time_reply,read_long,0
        sub     #8,r0                   ; 7 for the question, and the answer's ids
        st_s    r0,comm_reply
        measure time_start,prepare_answer,0
        subtract_result first_data,r0
        sub     #7,r0                   ; to fill the pipeline, run two packets, and send a word
        st_s    r0,mpe_start
        bra     measured,nop

measure_core:
        push    v5,rz
        st_s    #1,dabreak
        .nowarnings
        ld_s    dabreak,r0
        sub     r0,r0
        .warnings
        nop
        st_s    r0,late_write_wins

        ld_s    configa,r0
        nop
        bits    #7,>>#16,r0
        cmp     #ARIES_3,r0
        bra     lt,measured,nop
        st_s    #FAST_CLOCK,mpectl
        delay   2
        measure_active read_long,read_long
        st_s    #SLOW_CLOCK,mpectl
        delay   2
        lsr     #1,r1
        subtract_result plain_pending,r1
        st_s    r1,clock_crossing
        bra     measured,nop

measure_other_bus:
        push    v5,rz
        measure_active read_helper,read_helper
        st_s    r1,other_pending
        sub     #BURST_CYCLES,r0
        st_s    r0,other_local
        add     #1,r1
        subtract_result dma_request,r1
        st_s    r1,other_command

        measure_active read_rom,read_rom
        copy    r0,r20
        measure_active read_rom,read_more_rom
        sub     r20,r0
        round_down_by 2,r0
        st_s    r0,rom_byte
        bra     measured,nop

; time_load: clears the tag at `subject`, and loads the first word of SYSTEM_RAM. Out: r0, the cycles.
time_load:
        mv_s    #0,r0
        st_s    r0,(subject)
        mv_s    #SYSTEM_RAM,r5
        read_timer r4
        ld_s    (r5),r1
        nop
        read_timer r0
        cycles_since r4,r0
        rts     nop

; The cache has 16-byte lines, in one way of 1 KB and then in three.
measure_cache:
        push    v5,rz
        st_s    #0,dcachectl
        measure time_load,read_helper,DATA_TAGS
        copy    r0,r20
        measure time_load,read_helper,DATA_TAGS + 4
        sub     r0,r20
        sub     #FILL_CYCLES,r20
        subtract_result other_pending,r20
        st_s    r20,cache_restart

        st_s    #2 << 8,dcachectl
        mv_s    #0,r0
        mv_s    #DATA_TAGS + 256,r1
        st_s    r0,(r1)
        add     #256,r1
        st_s    r0,(r1)
        mv_s    #DATA_TAGS,subject
        jsr     time_load,nop
        ld_s    dcachectl,r0
        nop
        bits    #2,>>#16,r0             ; the way that was replaced
        sub     #1,r0
        st_s    r0,cache_victim
        bra     measured,nop

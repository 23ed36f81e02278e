; builtin:calibrate, which measures the timing that no document gives, and shows it as the lines of a timing file.
;
; MPE 3 sets up the display for each experiment, starts it on the probe, and then keeps off the buses until the probe
; says that it is done. No experiment takes more than a few fields. Start leaves the program.

        .include "../bios.i"
        .include "layout.i"

MASK_LEVEL_1    = $08
UNMASK_LEVEL_1  = $04
MASK_BOTH       = $88
UNMASK_BOTH     = $44
DOUBLE_SPEED    = 1 << 9                ; in mpectl
ONE_WAY_OF_4_KB = $021                  ; in icachectl
PAD_1_STATE     = 20                    ; in the BIOS's array of controllers
BIT_START       = 29
PICTURE         = PIXELS_32 | (WIDTH / 8) << 16
SERVICE_ORDER   = 6                     ; the BIOS service is called 2 to this power times

.macro experiment entry
        mv_s    #entry,r0
        jsr     run_experiment,nop
.mend

.macro load mpe,address,start,size
        mv_s    #mpe,r0
        mv_s    #address,r1
        mv_s    #start,r2
        mv_s    #size,r3
        jsr     _MPELoad,nop
.mend

; Puts r0 among the probe's results.
.macro record parameter
        copy    r0,r2
        mv_s    #PROBE,r0
        mv_s    #parameter,r1
        jsr     _MPEWriteRegister,nop
.mend

        .linkbase SYSTEM_RAM
runs_cached     = 1
        .cache
        .segment text
        .start start

start:
        mv_s    #stack_top,r31
        ld_s    icachectl,r12
        ld_s    mpectl,r0
        nop
        ftst    #DOUBLE_SPEED,r0
        bra     eq,take_mpes,nop
        mv_s    #0,r0
        jsr     _CompatibilityMode,nop

take_mpes:
        jsr     _MediaShutdownMPE,nop
        mv_s    #PROBE,r0
        jsr     _MPEAllocSpecific,nop
        mv_s    #HELPER,r0
        jsr     _MPEAllocSpecific,nop
        load    PROBE,CODE_RAM,_probe_start,_probe_size
        load    PROBE,PROBE_DATA,_probe_data_start,_probe_data_size
        load    HELPER,CODE_RAM,_helper_start,_helper_size

        bits    #2,>>#8,r12             ; one less than the ways
        msb     r12,r0
        record  icache_way_order
        mv_s    #HELPER,r0
        mv_s    #addrof(mdmactl),r1
        jsr     _MPEReadRegister,nop
        bits    #1,>>#5,r0
        record  main_reset_priority

        sub_sv  v0,v0                   ; no channel, so no video fetch
        jsr     _VidConfig,nop
        jsr     clear_screen,nop
        experiment measure_transfers
        experiment measure_refresh
        experiment measure_other_refresh
        mv_s    #FRAME_BUFFER,r0
        mv_s    #PICTURE,r1
        mv_s    #WIDTH,r2
        mv_s    #HEIGHT,r3
        mv_s    #0,r4                   ; no filter
        jsr     _VidSetup,nop
        experiment measure_video
        jsr     measure_service,nop
        record  bios_service
        jsr     show_results,nop

        jsr     _ControllerInitialize,nop
        add     #PAD_1_STATE,r0,r12
await_start:
        mv_s    #1,r0
        jsr     _VidSync,nop
        ld_s    (r12),r0
        nop
        btst    #BIT_START,r0
        bra     eq,await_start,nop
        mv_s    #0,r0
        jmp     _BiosExit,nop

; run_experiment: runs the probe from r0, at the start of a field. Clobbers what a BIOS call does.
run_experiment:
        push    v3,rz
        copy    r0,r12
        mv_s    #1,r0
        jsr     _VidSync,nop
        st_s    #MASK_LEVEL_1,intctl
        mv_s    #PROBE,r0
        copy    r12,r1
        jsr     _MPERun,nop
await_probe:                            ; _MPEWait may poll by DMA, and this does not
        mv_s    #packet_info,r0
        mv_s    #packet,r1
        jsr     _CommRecvInfo,nop
        cmp     #PROBE,r0
        bra     ne,await_probe,nop
        st_s    #UNMASK_LEVEL_1,intctl
        mv_s    #PROBE,r0
        jsr     _MPEWait,nop
return: pop     v3,rz
        nop
        rts     nop

; measure_service: times a short BIOS call against a routine that only returns. Each is timed twice, to warm the cache.
; Out: r0. Clobbers what a BIOS call does.
measure_service:
        push    v3,rz
        mv_s    #-1,r0
        mv_s    #ONE_WAY_OF_4_KB,r1
        jsr     _CacheConfigX,nop
        mv_s    #1,r0
        jsr     _VidSync,nop
        st_s    #MASK_BOTH,intctl
        ld_s    commctl,r15
        count_cycles
        mv_s    #no_service,r12
        jsr     time_calls,nop
        jsr     time_calls,nop
        copy    r0,r14
        mv_s    #_MPEsAvailable,r12
        jsr     time_calls,nop
        jsr     time_calls,nop
        sub     r14,r0
        round_down_by SERVICE_ORDER,r0
        count_microseconds
        io_write TIMER_2,0
        st_s    r15,commctl
        st_s    #UNMASK_BOTH,intctl
        bra     return,nop

; time_calls: calls the routine at r12 over and over. Out: r0, the cycles. Clobbers what a BIOS call does.
time_calls:
        push    v3,rz
        read_timer r14
        mv_s    #1 << SERVICE_ORDER,r13
        jmp     call_again,nop
calls_made:
        read_timer r0
        cycles_since r14,r0
        bra     return,nop

        .include "screen.s"

        .segment data
        .align.v
packet: .ds.s   4
packet_info:
        .ds.s   4
        .ds.s   256
stack_top:
        .include "../common/font.s"

; These three are stored here in system RAM, and assembled for where they run.

runs_cached     = 0
        .nocache
        .overlay probe
        .origin CODE_RAM
        .include "instruments.s"
        .include "transfers.s"
        .include "streams.s"

        .overlay probe_data
        .origin PROBE_DATA
        .include "commands.s"

        .overlay helper
        .origin CODE_RAM
        .include "helper.s"

; The loop of time_calls and the routine that it is compared with. Neither that routine nor the BIOS's entry then
; drives the loop out of the instruction cache.

        .cache
        .segment timed_loop
        .origin SYSTEM_RAM + $8000 + (_MPEsAvailable & $7e0) + $800
call_again:
        mv_s    #0,r0
        jsr     (r12),nop
        sub     #1,r13
        bra     ne,call_again,nop
        jmp     calls_made,nop

        .segment timed_routine
        .origin SYSTEM_RAM + $9000 + (_MPEsAvailable & $7e0)
no_service:
        rts     nop

; What MPE 3 and the probe agree on: who does what, the memory that they use, and how to read the timer.

PROBE           = 0                     ; the MPE that measures; it needs a data cache
HELPER          = 1
MPE_SPACE       = 1 << 23

DATA_RAM        = $20100000
CODE_RAM        = $20300000
DATA_TAGS       = $20400000
PROBE_DATA      = DATA_RAM + $1000      ; above any cache that the probe sets up
BOOT_ROM        = $f0000000
SYSTEM_RAM      = $80010000             ; this program: the probe reads its first 4 KB, and writes none of it
SDRAM           = $40000000             ; scratch, which is only ever filled with zeros
FRAME_BUFFER    = SDRAM + $40000

WIDTH           = 360
HEIGHT          = 240

; DMA flags, and bits of mdmactl and odmactl
LONGS           = 1 << 16
MOST_LONGS      = 64                    ; in one linear command, lest video and audio starve
READ            = 1 << 13
PIXELS          = 3 << 14
DIRECT          = 1 << 27
REMOTE          = 1 << 28
CHAIN           = 1 << 29
BATCH           = 1 << 30
PLAST           = 1 << 31
PIXELS_32       = PIXELS | 4 << 4
ACTIVE          = 15
PENDING         = 16
PRIORITY        = 1 << 5

; Comm Bus ids, and bits of commctl
IO              = $45
RETRY           = 1 << 13
SENDING         = 1 << 15
RECEIVED        = 1 << 31

; The IO controller's registers
PRESCALER       = 0
TIMER_2         = 3
TIMER_BITS      = 20
USUAL_PRESCALE  = 53                    ; the BIOS's microseconds

UNKNOWN         = 1 << 31               ; a result that could not be had

; parameters.i is included twice: for the names, and for the probe's results.
.macro parameter label,name
.if wants_names
        .asciiz name
.else
label:  .dc.s   UNKNOWN
.endif
.mend

.macro await_bits condition,register,mask
`poll:  ld_s    register,r11
        nop
        ftst    #mask,r11
        bra     condition,`poll,nop
.mend

; These wait for bits of a register, and clobber r11.
.macro await_clear register,mask
        await_bits ne,register,mask
.mend

.macro await_set register,mask
        await_bits eq,register,mask
.mend

; An instruction miss can repeat an access that sends or takes a packet, so in cached code each starts a line.
.macro clear_of_misses
.if runs_cached
        .align  32,nop
.endif
.mend

; The rest clobber v2 (r8 to r11).
.macro io_write register,value
        st_s    #RETRY | IO,commctl
        mv_s    #1 << 31 | register,r8
        mv_s    #value,r9
        clear_of_misses
        st_v    v2,commxmit
        await_clear commctl,SENDING
.mend

; While the timers count single cycles, level 1 has to be masked on MPE 3, or the BIOS's clock would race.
.macro count_cycles
        io_write PRESCALER,0
.mend

.macro count_microseconds
        io_write PRESCALER,USUAL_PRESCALE
.mend

.macro ask device,register
        st_s    #RETRY | device,commctl
        mv_s    #register,r8
        clear_of_misses
        st_v    v2,commxmit
.mend

.macro take_answer result
        await_set commctl,RECEIVED
        clear_of_misses
        ld_v    commrecv,v2
        nop
        copy    r9,result
.mend

.macro read_timer result
        ask     IO,TIMER_2
        take_answer result
.mend

; Turns a later count of the timer, which runs down and wraps, into the cycles since an earlier one.
.macro cycles_since earlier,later
        sub     later,earlier,later
        bits    #TIMER_BITS - 1,>>#0,later
.mend

; Divides by 2 to the power `order`, to the nearest.
.macro round_down_by order,value
        add     #1 << (order - 1),value
        asr     #order,value
.mend

; Names and macros for the guests of the timing tests. The macros clobber v6 (r24 to r27), r28 and r29.

DATA_ROM        = $20000000
DATA_RAM        = $20100000
BUFFER          = DATA_RAM + $c00       ; a kilobyte, clear of commands and of a small data cache
CODE_RAM        = $20300000
DATA_TAGS       = $20400000
CODE_TAGS       = $20480000
REGISTERS       = $20500000
MPE_SPACE       = 1 << 23
SDRAM           = $40000000
SYSTEM_RAM      = $80000000

; DMA flags, and bits of mdmactl and odmactl
LONGS           = 1 << 16
READ            = 1 << 13
PIXELS          = 3 << 14
DIRECT          = 1 << 27
REMOTE          = 1 << 28
CHAIN           = 1 << 29
BATCH           = 1 << 30
ACTIVE          = 15
PENDING         = 16
PRIORITY        = 1 << 5

; Comm Bus ids, and bits of commctl
VIDEO           = $41
AUDIO           = $43
DEBUG           = $44
IO              = $45
FETCH           = $47
LOCK            = 1 << 12
RETRY           = 1 << 13
FAILED          = 1 << 14
SENDING         = 1 << 15
DISABLE         = 1 << 30
RECEIVED        = 1 << 31

; Timer 2: its register, and its interrupt
PRESCALE        = 0
TIMER           = 3
TIMER_SOURCE    = 16
WARNING_SOURCE  = 30                    ; timer 1's

AUDIO_DMA       = $2c

; The VDG's registers, by their addresses in mode 1, and its interrupt
VID_HINT        = $128
VID_VINT        = $12c
VIDEO_SOURCE    = 31

sample          = r28
id              = r31                   ; after `fork`, the MPE's number

; Puts a linear command in data RAM.
.macro command name,flags,base,internal
        .segment local_ram
        .align.v
name:   .dc.s   flags,base,internal,0
        .text
.mend

.macro pixel_command name,flags,base,x,y,internal
        .segment local_ram
        .align.v
name:   .dc.s   flags,base,x,y,internal
        .text
.mend

.macro await_bits condition,register,mask
`poll:  ld_s    register,sample
        nop
        ftst    #mask,sample
        bra     condition,`poll,nop
.mend

.macro await_clear register,mask
        await_bits ne,register,mask
.mend

.macro await_set register,mask
        await_bits eq,register,mask
.mend

.macro main_dma name
        st_s    #name,mdmacptr
        await_clear mdmactl,PENDING | ACTIVE
.mend

.macro other_dma name
        st_s    #name,odmacptr
        await_clear odmactl,PENDING | ACTIVE
.mend

; Takes 3 * turns + 2 cycles.
.macro delay turns
        st_s    #turns,rc1
`turn:  {
        dec     rc1
        bra     c1ne,`turn,nop
        }
.mend

.macro nops count
.if count
        nop
        nops    count - 1
.endif
.mend

; Takes that many cycles, 5 or more.
.macro pause cycles
        delay   floor((cycles - 2) / 3)
        nops    cycles - 2 - 3 * floor((cycles - 2) / 3)
.mend

.macro times4 packet
        packet
        packet
        packet
        packet
.mend

.macro times16 packet
        times4  packet
        times4  packet
        times4  packet
        times4  packet
.mend

.macro times64 packet
        times16 packet
        times16 packet
        times16 packet
        times16 packet
.mend

; Gets ready for `watch`, which is to add up the bits in `mask` for 3 * turns cycles.
.macro set_watch mask,turns
        st_s    #turns - 1,rc0
        sub_sv  v0,v0
        sub_sv  v1,v1
        mv_s    #mask,r7
.mend

; Loads `register` in every cycle, and leaves the sum in r0. The last three loads do not count. Clobbers r1 to r4.
.macro watch register
`turn:  {
        ld_s    register,r1
        and     r7,r2,r4
        addm    r4,r0
        bra     c0ne,`turn
        dec     rc0
        }
        {
        ld_s    register,r2
        and     r7,r3,r4
        addm    r4,r0
        }
        {
        ld_s    register,r3
        and     r7,r1,r4
        addm    r4,r0
        }
        nop
.mend

; Sends v6 to the target in commctl, and waits until it has gone or failed.
.macro send
        st_v    v6,commxmit
        await_clear commctl,SENDING
.mend

.macro device_write device,register,value
        st_s    #RETRY | device,commctl
        mv_s    #1 << 31 | register,r24
        mv_s    #value,r25
        send
.mend

.macro device_read device,register,result
        st_s    #RETRY | device,commctl
        mv_s    #register,r24
        send
        await_set commctl,RECEIVED
        ld_v    commrecv,v6
        nop
        copy    r25,result
.mend

.macro write_register mpe,register,value
        command `write,LONGS | DIRECT | REMOTE,addrof(register) + mpe * MPE_SPACE,value
        main_dma `write
.mend

.macro read_register mpe,register,result
        command `read,LONGS | READ,addrof(register) + mpe * MPE_SPACE,BUFFER
        main_dma `read
        ld_s    BUFFER,result
        nop
.mend

; Copies the first 1,000 bytes of code and 500 of data to an MPE, and starts it at `entry`.
.macro start_mpe mpe,entry
        command `first,BATCH | 125 * LONGS,CODE_RAM + mpe * MPE_SPACE,CODE_RAM
        command `code,BATCH | 125 * LONGS,CODE_RAM + 500 + mpe * MPE_SPACE,CODE_RAM + 500
        command `data,BATCH | 125 * LONGS,DATA_RAM + mpe * MPE_SPACE,DATA_RAM
        command `place,BATCH | LONGS | DIRECT | REMOTE,addrof(pcfetch) + mpe * MPE_SPACE,entry
        command `go,LONGS | DIRECT | REMOTE,addrof(mpectl) + mpe * MPE_SPACE,2
        main_dma `first
.mend

; Sends a level 2 interrupt from `source` to `handler`, and waits for it. None is held up in the first 128 cycles.
.macro await_interrupt source,handler
        st_s    #handler,intvec2
        st_s    #source,inten2sel
`idle:  times64 nop
        times64 nop
        bra     `idle,nop
.mend

FORK_CYCLES     = 8000

; All four MPEs go on from here in the same cycle, a little after FORK_CYCLES, each with its number in `id`.
.macro fork
        device_write IO,TIMER - 1,FORK_CYCLES - 80
        device_write IO,TIMER,FORK_CYCLES
        device_write IO,TIMER - 1,0
        device_write IO,TIMER,0
        start_mpe 1,`join
        start_mpe 2,`join
        start_mpe 3,`join
`join:  ld_s    configa,id
        nop
        bits    #7,>>#8,id
        await_set intsrc,1 << WARNING_SOURCE
        await_interrupt TIMER_SOURCE,`together
`together:
.mend

; Sends one write of mode 2 to the VDG, or to its DMA channels.
.macro video_write device,register,value
        st_s    #RETRY | device,commctl
        mv_s    #(device == VIDEO) << 30 | (register) << 24 | (value),r24
        mv_s    r24,r25
        mv_s    r24,r26
        mv_s    r24,r27
        send
.mend

; Turns the display on. The main channel has 240 rows of `columns` pixels of 16 or 32 bits, and a filter of `taps`.
; If `overlay` is 1, there is an overlay of eight pixels too.
.macro display columns,depth,taps,overlay
        video_write FETCH,8,(taps - 1) << 14 | columns * depth / 128
        video_write FETCH,9,1 << 20 | (depth / 8) << 7
        video_write FETCH,10,240
        video_write FETCH,11,columns
        video_write FETCH,32 + 8,1
        video_write FETCH,32 + 9,1 << 20 | 2 << 7
        video_write FETCH,32 + 10,240
        video_write FETCH,32 + 11,8
        video_write VIDEO,1,overlay * $8100 | $80 | depth / 16
        video_write VIDEO,0,$10
.mend

; Goes on a few cycles after the beam has reached that place.
.macro await_beam line,column
        device_write VIDEO,VID_HINT,column
        device_write VIDEO,VID_VINT,line
        await_interrupt VIDEO_SOURCE,`reached
`reached:
.mend

; Starts the command at `name` as often as the bus takes it, and counts the starts in r0.
.macro flood name,control,pointer
`again: st_s    #name,pointer
        add     #1,r0
        await_clear control,PENDING
        bra     `again,nop
.mend

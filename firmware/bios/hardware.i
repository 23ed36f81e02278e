; Addresses, bits and sequences that the BIOS and the mini-BIOS share.

DTRAM = $20100000
IRAM = $20300000
DTAGS = $20400000
ITAGS = $20480000
MPE_SPACE_SHIFT = 23

; Control registers, where an address is wanted as a number.
MPECTL_AT = $20500000
EXCEPSRC_AT = $20500010
EXCEPCLR_AT = $20500020
EXCEPHALTEN_AT = $20500030
PCFETCH_AT = $20500050
RZ_AT = $20500080
INTCTL_AT = $205000f0
SP_AT = $205002e0
R0_AT = $20500300
ODMACTL_AT = $20500500
MDMACTL_AT = $20500600
ICACHECTL_AT = $20500ffc
CPTR_OFFSET = 16

; A register that only the emulator has. A store calls a service on the host, which answers in r0.
TRAP = $20501ff0
TRAP_MPE_ALLOC = 16
TRAP_REFRESH_PADS = 256
TRAP_TICKS_TO_SLEEP = 257
TRAP_EXCEPTION_SEEN = 258
TRAP_SET_ALARM = 259
TRAP_RING_ALARM = 260
TRAP_COMPATIBILITY_MODE = 261
TRAP_COLLECT_MEDIA = 262
TRAP_LOAD_FROM_MEMORY = 263
TRAP_STREAM_LOAD = 264
TRAP_PATCH_TABLE = 265
TRAP_PREPARE_THREAD = 266
TRAP_UNKNOWN_ENTRY = 267
TRAP_FILM_PLAYER = 268

BIOS_MPE = 3
MPE_HAS_CACHES = 3
MPE_GO_CLEAR = 1
MPE_GO = 2
EXCEPTION_HALT = 1
EXCEPTION_ALL = $1fff

INT_EXCEPTION = 0
INT_SOFTWARE = 1
INT_COMMRECV = 4
INT_AUDIO = 27
INT_TIMER0 = 29
INT_VIDEO = 31

MASK_LEVEL_1 = $08
MASK_LEVEL_2 = $80
MASK_BOTH = $88
UNMASK_ALL = $55

DMA_PENDING_BIT = 4
DMA_PRIORITY = 3 << 5
DMA_ERRORS = 3 << 14
DMA_READ = 1 << 13
DMA_DIRECT = 1 << 27
DMA_REMOTE = 1 << 28
DMA_ONE_LONG = 1 << 16

COMM_SETTINGS = $400030ff	; the bits of commctl that a store sets
COMM_RETRY_BIT = 13
COMM_FAILED_BIT = 14
COMM_SENDING_BIT = 15
COMM_RECEIVED_BIT = 31
; By convention, a handler that sends a packet leaves the failure of the send that it interrupted in this bit.
COMM_INTERRUPTED_FAILURE_BIT = 5

; Sets the software masks in `masks`, and leaves in `undo` what to store in intctl to put them back.
.macro mask_interrupts masks,undo
	ld_s intctl,undo
	st_s #masks,intctl
	not undo
	and #masks,undo,undo
	lsr #1,undo
.mend

; Waits until none of the low `count` bits of the register at `address`, from bit `first`, is set.
.macro wait_for_clear address,first,count,scratch
`poll:	ld_s address,scratch
	nop
	bits #count-1,>>#first,scratch
	bra ne,`poll,nop
.mend

; Sends v0 to the id in r4 with the info in r5, for as long as it takes, and leaves the port as it found it.
; `masks` keeps out the handlers that may send too. The port repeats a refused packet until an interrupt is due; the
; packet is then withdrawn, since the target may be waiting for that handler. Clobbers r4 and r6 to r11.
.macro send_packet masks
	wait_for_clear commctl,COMM_SENDING_BIT,1,r6
	ld_s commctl,r8
	ld_s comminfo,r9
	copy r8,r6
	bits #0,>>#COMM_FAILED_BIT,r6
	or r6,>>#-COMM_INTERRUPTED_FAILURE_BIT,r8
	bits #7,>>#0,r4
	mask_interrupts masks,r7
`offer:	st_s #masks,intctl
{	st_s r5,comminfo
	bset #COMM_RETRY_BIT,r4
}
	st_s r4,commctl
	st_v v0,commxmit
	mv_s #1,r11
	ld_s inten2sel,r6
	ld_s inten1,r10
	neg r6
	or r11,>>r6,r10
`sending:
	ld_s intsrc,r11
	ld_s commctl,r6
	ftst r10,r11
{	bra ne,`withdraw,nop
	btst #COMM_SENDING_BIT,r6
}
	bra ne,`sending,nop
`withdraw:
	bclr #COMM_RETRY_BIT,r4
	st_s r4,commctl
`ending:
	ld_s commctl,r6
	nop
	btst #COMM_SENDING_BIT,r6
{	bra ne,`ending,nop
	btst #COMM_FAILED_BIT,r6
}
{	bra ne,`offer,nop
	st_s r7,intctl
}
	st_s r9,comminfo
	st_s r8,commctl
.mend

; Takes the packet from the port: the sender to r0, its info to r1, the packet to v1. Goes to `none` if there is none.
.macro take_packet none
	st_s #1 << INT_COMMRECV,intclr
	ld_s commctl,r0
	ld_s comminfo,r1
	btst #COMM_RECEIVED_BIT,r0
	bra eq,none,nop
{	ld_v commrecv,v1
	bits #7,>>#16,r0
}
	bits #7,>>#16,r1
.mend

; A queue is a ring of entries, each the sender and info in one vector and the packet in the next, with two counts
; that only ever rise: of entries taken, and of entries put.
QUEUE_ENTRY_BYTES = 32

; The address of entry number `count` in a ring of `1 << order` entries.
.macro queue_entry ring,order,count,entry
	copy count,entry
	bits #order-1,>>#0,entry
	asl #5,entry
	add #ring,entry
.mend

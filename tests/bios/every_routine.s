; Runs every routine of the BIOS and the mini-BIOS that is guest code, from a handler too, for `aries check` to watch.

	.include "../../firmware/bios.i"

IRAM = $20300000
SCRATCH = $20100c80
SDRAM = $40200000
RAM = $80200000

.macro call entry,a,b,c,d
	mv_s #a,r0
	mv_s #b,r1
	mv_s #c,r2
	mv_s #d,r3
	jsr entry,nop
.mend

	.text
	.origin $80010000
	.cache
	call _MemLocalScratch,RAM,0,0,0
	call _BiosGetInfo,0,0,0,0
	call _DMALinear,$82000,SDRAM,SCRATCH,0
	call _DMALinear,$80000,RAM + 64,SCRATCH,0
	mv_s #SCRATCH,r4
	call _DMABiLinear,$2dc840,SDRAM,4 << 16,1 << 16
	mv_s #$10000,r0
	mv_s #SDRAM,r1
	mv_s #SCRATCH + 16,r2
	mv_s #SCRATCH,r4
	st_v v0,(r4)
	call _Dma_do,$20500600,SCRATCH,0,0
	call _Dma_wait,$20500600,0,0,0
	call _DCacheSyncRegion,RAM,RAM + 32,0,0
	call _DCacheInvalidateRegion,RAM,RAM + 32,0,0
	call _DCacheFlush,0,0,0,0
	call _CacheConfigX,-1,-1,0,0
	call _CompatibilityMode,0,0,0,0

	call _SetISRExitHook,each_packet,0,0,0
	call _IntSetVectorX,31,each_field,0,0
	call _IntSetVectorX,4,each_packet,0,0
	call _MPELoad,1,IRAM,_echo_start,_echo_size
	call _MPERun,1,IRAM,0,0
	call _CommSend,1,RAM,0,0
	call _CommRecvInfo,RAM + 16,RAM,0,0
	call _CommRecvInfoQuery,RAM + 16,RAM,0,0
	call _CommSendRecv,1,RAM,0,0
	call _MPEStop,1,0,0,0
	call _MPEWriteRegister,1,$20500300,5,0
	call _MPEWait,1,0,0,0

	call _MPELoad,0,IRAM,_beside_start,_beside_size
	call _MPERun,0,IRAM,0,0
	call _CommSend,0,RAM,0,0
	call _CommRecvInfo,0,RAM,0,0
	call _MPEWait,0,0,0,0
	call _MPEStop,0,0,0,0

	call _MediaOpen,4,0,0,0
	mv_s #RAM + $800,r4
	mv_s #_spinwait,r5
	call _MediaRead,1,0,0,1
	call _TimeToSleep,5,0,0,0
	call _PatchJumptable,_BiosPoll,each_packet,0,0
	call _MediaShutdownMPE,0,0,0,0
	call _MPEAllocThread,each_packet,0,RAM + $2000,0
	call _MPEWait,0,0,0,0
	call _MediaInitMPE,0,0,0,0
	call _CommSend,1,RAM,0,0
	call _VidSync,1,0,0,0

	; An interrupt during Main Bus DMA, whose handler finds the data cache empty.
	call _DCacheFlush,0,0,0,0
	mv_s #$82dc840,r0
	mv_s #SDRAM,r1
	mv_s #360 << 16,r2
	mv_s #8 << 16,r3
	st_v v0,SCRATCH
	st_s #0,SCRATCH + 16
	mv_s #SCRATCH,r4
	.align 32,nop
	st_s r4,mdmacptr
	st_s #1 << 29,intsrc
	nop
	nop
	call _Dma_wait,$20500600,0,0,0
	call _BiosExit,0,0,0,0

each_field:
	push v3,rz
	call _DMALinear,$12000,SDRAM,SCRATCH + 64,0
	call _CommSend,2,RAM,0,0
	pop v3,rz
	nop
each_packet:
	rts nop

	.overlay echo
	.origin IRAM
	.nocache
	st_s #3,commctl
listen:	ld_s commctl,r4
	nop
	btst #31,r4
	bra eq,listen,nop
	ld_v commrecv,v0
	nop
	st_v v0,commxmit
	bra listen,nop

	.overlay beside
	.origin IRAM
	.nocache
	ld_s intvec1,r12
	nop
	sub #8,r12
	jsr (r12),nop
	sub #8,r12
	jsr (r12),nop
	halt
	nop
	nop

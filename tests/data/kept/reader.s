; Opens its own source as a file and as media, and reads five bytes. Two fields later it reads five more, and then five
; through the media handle. Prints all of them.
	.include "../../../firmware/bios.i"

BOOT_DEVICE = 1
AT_END = $40000000
TEXT = $80200000

.macro print_five
	mv_s #1,r0
	mv_s #TEXT,r1
	mv_s #5,r2
	mv_s #0,r3
	jsr _FileWrite,nop
.mend

.macro copy_five
	copy r12,r0
	mv_s #TEXT,r1
	mv_s #5,r2
	mv_s #0,r3
	jsr _FileRead,nop
	print_five
.mend

	.text
	.origin $80010000
	.cache
	mv_s #name,r0
	mv_s #0,r1
	mv_s #0,r3
	jsr _FileOpen,nop
	copy r0,r12
	mv_s #BOOT_DEVICE,r0
	mv_s #name,r1
	mv_s #0,r2
	mv_s #0,r3
	jsr _MediaOpen,nop
	copy r0,r13
	copy_five
	mv_s #2,r0
	jsr _VidSync,nop
	copy_five
	copy r13,r0
	mv_s #AT_END,r1
	mv_s #0,r2
	mv_s #1,r3
	mv_s #TEXT,r4
	mv_s #0,r5
	jsr _MediaRead,nop
	mv_s #10,r0
	jsr _VidSync,nop
	print_five
	mv_s #0,r0
	jsr _BiosExit,nop

name:	.asciiz "/udf/NUON/READER.S"

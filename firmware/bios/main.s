; The BIOS, which runs through MPE 3's caches, and the mini-BIOS, which runs in the top of MPE 0's RAMs.
; What takes time on a console is code here. Cold services trap to the host; emu/bios/bios.c sets up the start.

	.include "../bios.i"
	.include "hardware.i"
	.include "table.s"
	.include "other_tables.s"

	.segment code
	.origin $80760000
	.cache
	.include "interrupts.s"
	.include "comm.s"
	.include "dma.s"
	.include "cache.s"
	.include "mpe.s"
	.include "time.s"
	.include "loader.s"
	.include "media.s"

	.include "data.s"

MINI_OFFSET = $1000
	.include "mini.s"

	.start bios_table

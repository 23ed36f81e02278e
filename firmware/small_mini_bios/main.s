; The mini-BIOS for an MPE with only 4 KB of each RAM. The SDK's audio library expects everything 4 KB lower there.

MINI_OFFSET = 0

	.include "../bios/hardware.i"
	.include "../bios/mini.s"

	.start mini_start

; The end of the jump table, which has no calls yet, and a console's other two, whose addresses the SDK's libraries have.

; Entries that all go to one service, which tells them apart by their addresses.
.macro on_host_up_to end,number
entries_left = (end - next_entry) / 8
.while entries_left
	on_host number
entries_left = entries_left - 1
.end
next_entry = end
.mend

next_entry = BIOS_TABLE + 8 * 151
spare_entries:
	on_host_up_to BIOS_TABLE + $800,TRAP_UNKNOWN_ENTRY

; The drivers of one console's own hardware.
	.segment hardware_table
next_entry = BIOS_TABLE + $6000
	.origin next_entry
	.cache
hardware_table:
	on_host_up_to BIOS_TABLE + $6800,TRAP_UNKNOWN_ENTRY

; The DVD-Video player, which games use for their films. emu/bios/films.c answers for it.
	.segment film_player_table
next_entry = BIOS_TABLE + $8000
	.origin next_entry
	.cache
film_player_table:
	on_host_up_to BIOS_TABLE + $80f0,TRAP_FILM_PLAYER
	in_guest time_to_sleep	; API_WaitMs
next_entry = next_entry + 8
	on_host_up_to BIOS_TABLE + $a000,TRAP_FILM_PLAYER

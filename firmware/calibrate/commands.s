; The probe's data RAM: its results, and the DMA commands that it times.

.macro linear name,flags,base,internal
        .align.v
name:   .dc.s   flags,base,internal,0
.mend

.macro pixels name,flags,x,y,internal
        .align.v
name:   .dc.s   flags,SDRAM,x,y,internal
.mend

.macro helper_register name,flags,register,value
        linear  name,flags | LONGS | DIRECT | REMOTE,addrof(register) + HELPER * MPE_SPACE,value
.mend

wants_names     = 0
results:
        .include "parameters.i"
results_end:

plain_pending:  .ds.s   1               ; for how long a command is pending on the Main Bus
other_pending:  .ds.s   1               ; and on the Other Bus
plain_read:     .ds.s   1               ; for how long a read of one word in an open row is active
first_data:     .ds.s   1               ; until a write to a register lands
quiet_fills:    .ds.s   1               ; the time of FILLS of `long_fill`, with no video

ROW             = 512                   ; bytes of SDRAM; the next row is in the next of four banks
BITMAP          = PIXELS_32 | (720 / 8) << 16
Z_BITMAP        = PIXELS | 5 << 4 | (720 / 8) << 16
ONE             = 1 << 16               ; a length, in a pixel command
Z_PIXELS        = 16
STRIP           = 4 << 16 | 1 << 14     ; four more pixels of a chain, in the same row
LAST_STRIP      = STRIP | 1 << 30
STALL_LONGS     = 64
HELPER_RAM      = DATA_RAM + HELPER * MPE_SPACE
TO_HELPER       = DIRECT | REMOTE
SPARE_CODE_RAM  = CODE_RAM + $1f00

        linear  read_long,LONGS | READ,SDRAM,buffer
        linear  write_long,LONGS | DIRECT,SDRAM,0
        linear  read_other_row,LONGS | READ,SDRAM + 4 * ROW,buffer
        linear  close_next_bank,BATCH | LONGS | READ,SDRAM + 5 * ROW,buffer
        linear  `then,LONGS | READ,SDRAM,buffer
        linear  read_next_bank,LONGS | READ,SDRAM + ROW,buffer
        linear  clear_dabreak,LONGS | DIRECT,addrof(dabreak),0

deep_batch:
        linear  `a,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `b,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `c,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `d,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `e,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `f,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `g,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `h,BATCH | MOST_LONGS * LONGS | DIRECT,SDRAM,0
        linear  `i,MOST_LONGS * LONGS | DIRECT,SDRAM,0

        pixels  plain_chain,BITMAP | DIRECT | CHAIN,4 << 16,ONE,0
        .dc.s   STRIP,STRIP,STRIP,STRIP,LAST_STRIP
        pixels  flagged_chain,BITMAP | DIRECT | CHAIN,4 << 16,ONE,0
        .dc.s   STRIP | PLAST,STRIP,STRIP,STRIP,LAST_STRIP

        pixels  plain_z,Z_BITMAP | DIRECT,Z_PIXELS << 16,ONE,0
        pixels  compared_z,Z_BITMAP | DIRECT | 1 << 1,Z_PIXELS << 16,ONE,0

X_FIELD         = 8                     ; in a pixel command
        pixels  far_then_first,BITMAP | DIRECT | BATCH,ONE,ONE,0
        pixels  first_pixel,BITMAP | DIRECT,ONE,ONE,0
        pixels  far_pixel,BITMAP | DIRECT,ONE,ONE,0
        pixels  long_fill,BITMAP | DIRECT,720 << 16,10 << 16,0

        linear  read_to_data_ram,STALL_LONGS * LONGS | READ,SDRAM,buffer
        linear  read_to_code_ram,STALL_LONGS * LONGS | READ,SDRAM,SPARE_CODE_RAM

        linear  read_system_ram,LONGS | READ,SYSTEM_RAM,buffer
        linear  read_helper,LONGS | READ,HELPER_RAM,buffer
        linear  read_rom,LONGS | READ,BOOT_ROM,buffer
        linear  read_more_rom,2 * LONGS | READ,BOOT_ROM,buffer

; These leave SDRAM alone, so that no row's cost blurs them. The lengths of four fillers are set as needed.
        linear  fill_helper,MOST_LONGS * LONGS | TO_HELPER,HELPER_RAM,0
marked_batch:                           ; dabreak is 2 from just after its start
        linear  `lead,BATCH | FIRST_FILLER * LONGS | TO_HELPER,HELPER_RAM,0
        linear  `mark,BATCH | LONGS | DIRECT,addrof(dabreak),2
fillers:
        linear  `a,0,HELPER_RAM,0
        linear  `b,0,HELPER_RAM,0
        linear  `c,0,HELPER_RAM,0
        linear  `d,0,HELPER_RAM,0
        linear  `e,BATCH | LAST_FILLER * LONGS | TO_HELPER,HELPER_RAM,0
        linear  `f,LONGS | DIRECT,addrof(dabreak),0

        helper_register prepare_answer,BATCH,excepclr,1
        helper_register aim_at_answer,0,pcfetch,helper_answer
        helper_register prepare_crowd,BATCH,excepclr,1
        helper_register aim_at_crowd,0,pcfetch,helper_crowd
        helper_register start_helper,0,mpectl,2

buffer: .ds.s   STALL_LONGS
        .ds.v   8
probe_stack:

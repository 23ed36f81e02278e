; What MPE 3 and the workers agree on: the picture, the job, and the workers' memory.

WORKERS         = 3
WIDTH           = 320
HEIGHT          = 240
HORIZON         = 136                   ; the first row of ground
SLICE_ROWS      = 4                     ; the workers take slices in turn
STRIP_PIXELS    = 64                    ; the most that one transfer should carry
PIXEL_BYTES     = 4

ONE             = 1 << 30               ; as 2.30
QUARTER_TURN    = 1 << 30
CELL            = 1 << 24               ; one square of the grid
GLOW_ENTRIES    = 256                   ; across a cell, so that a 16.16 index register counts them

; Main Bus DMA flags
DMA_PIXELS      = 3 << 14
DMA_CLUSTER     = 1 << 11
DMA_32_BITS     = 4 << 4
DMA_DIRECT      = 1 << 27
PIXEL_WRITE     = DMA_PIXELS | DMA_CLUSTER | DMA_32_BITS | ((WIDTH / 8) << 16)

; A job is one Comm Bus packet. Its first long is the frame buffer's address plus the worker's number; words follow.
JOB_EAST        = 4                     ; within a cell, as 0.16
JOB_NORTH       = 6
JOB_SINE        = 8                     ; of the heading, as 2.14
JOB_COSINE      = 10
JOB_ALTITUDE    = 12                    ; in cells, as 4.12
JOB_HEADING     = 14                    ; in turns, as 0.16

; A worker's memory
INSTRUCTION_RAM = $20300000
DATA_RAM        = $20100000
STRIP_A         = DATA_RAM
STRIP_B         = STRIP_A + STRIP_PIXELS * PIXEL_BYTES
JOB             = STRIP_B + STRIP_PIXELS * PIXEL_BYTES
COMMAND         = JOB + 16              ; five longs
PACKED_COLOUR   = COMMAND + 32
TABLES          = PACKED_COLOUR + 16
WORKER_STACK    = DATA_RAM + 4096

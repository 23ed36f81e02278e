OVERLAPPED_DMA = 0
        .include "sprites.s"

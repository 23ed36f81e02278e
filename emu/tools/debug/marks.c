#include "emu/tools/debug/marks.h"

void marks_begin(packet_marks *marks, trap_set *traps, bool is_on)
{
    (void)marks, (void)traps, (void)is_on;
}

void marks_look(packet_marks *marks)
{
    (void)marks;
}

void marks_end(packet_marks *marks)
{
    (void)marks;
}

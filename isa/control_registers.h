/* The one list of an MPE's control registers (Architecture manual, pp. 40-59). CONTROL_NAME is the address of each. */
#ifndef ISA_CONTROL_REGISTERS_H
#define ISA_CONTROL_REGISTERS_H

#include "isa/instruction.h"

// clang-format off
/* Those that instructions also name or imply: the offset, the bits that it keeps, and the flags that a store changes. */
#define ISA_OPERAND_REGISTERS(X) \
    X(RZ, rz, 0x080, ~1U, 0)                          X(RZI1, rzi1, 0x090, ~1U, 0) \
    X(RZI2, rzi2, 0x0a0, ~1U, 0)                      X(RC0, rc0, 0x1e0, 0xffff, ISA_C0Z) \
    X(RC1, rc1, 0x1f0, 0xffff, ISA_C1Z)               X(RX, rx, 0x200, ~0U, 0) \
    X(RY, ry, 0x210, ~0U, 0)                          X(XYRANGE, xyrange, 0x220, 0x03ff03ff, 0) \
    X(XYBASE, xybase, 0x230, ~3U, 0)                  X(XYCTL, xyctl, 0x240, 0x77fff7ff, 0) \
    X(RU, ru, 0x250, ~0U, 0)                          X(RV, rv, 0x260, ~0U, 0) \
    X(UVRANGE, uvrange, 0x270, 0x03ff03ff, 0)         X(UVBASE, uvbase, 0x280, ~3U, 0) \
    X(UVCTL, uvctl, 0x290, 0x77fff7ff, 0)             X(LINPIXCTL, linpixctl, 0x2a0, 0x10f00000, 0) \
    X(CLUTBASE, clutbase, 0x2b0, ~63U, 0)             X(SVSHIFT, svshift, 0x2c0, 3, 0) \
    X(ACSHIFT, acshift, 0x2d0, 0x7f, 0)               X(SP, sp, 0x2e0, ~15U, 0)

/* Of two names for one address, the first is printed. */
#define ISA_OTHER_REGISTERS(X) \
    X(MPECTL, mpectl, 0x000)             X(EXCEPSRC, excepsrc, 0x010)         X(EXCEPCLR, excepclr, 0x020) \
    X(EXCEPHALTEN, excephalten, 0x030)   X(CC, cc, 0x040)                     X(PCFETCH, pcfetch, 0x050) \
    X(PCROUTE, pcroute, 0x060)           X(PCEXEC, pcexec, 0x070)             X(INTVEC1, intvec1, 0x0b0) \
    X(INTVEC2, intvec2, 0x0c0)           X(INTSRC, intsrc, 0x0d0)             X(INTCLR, intclr, 0x0e0) \
    X(INTCTL, intctl, 0x0f0)             X(INTEN1, inten1, 0x100)             X(INTEN1SET, inten1set, 0x110) \
    X(INTEN1CLR, inten1clr, 0x120)       X(INTEN2SEL, inten2sel, 0x130)       X(DABREAK, dabreak, 0x2f0) \
    X(ODMACTL, odmactl, 0x500)           X(ODMACPTR, odmacptr, 0x510)         X(MDMACTL, mdmactl, 0x600) \
    X(MDMACPTR, mdmacptr, 0x610)         X(COMMINFO, comminfo, 0x7e0)         X(COMMCTL, commctl, 0x7f0) \
    X(COMMXMIT, commxmit, 0x800)         X(COMMXMIT0, commxmit0, 0x800)       X(COMMXMIT1, commxmit1, 0x804) \
    X(COMMXMIT2, commxmit2, 0x808)       X(COMMXMIT3, commxmit3, 0x80c)       X(COMMRECV, commrecv, 0x810) \
    X(COMMRECV0, commrecv0, 0x810)       X(COMMRECV1, commrecv1, 0x814)       X(COMMRECV2, commrecv2, 0x818) \
    X(COMMRECV3, commrecv3, 0x81c)       X(CONFIGA, configa, 0xff0)           X(CONFIGB, configb, 0xff4) \
    X(DCACHECTL, dcachectl, 0xff8)       X(ICACHECTL, icachectl, 0xffc)       X(VDMACTLA, vdmactla, 0x1100) \
    X(VDMACTLB, vdmactlb, 0x1110)        X(VDMAPTRA, vdmaptra, 0x1120)        X(VDMAPTRB, vdmaptrb, 0x1130)

#define ISA_CONTROL_ADDRESS(NAME, name, offset) CONTROL_##NAME = ISA_CONTROL_BASE + (offset),
#define ISA_OPERAND_ADDRESS(NAME, name, offset, bits, flags) ISA_CONTROL_ADDRESS(NAME, name, offset)
enum {
    ISA_CONTROL_BASE = 0x20500000,
    CONTROL_R0 = ISA_CONTROL_BASE + 0x300, /* r1 to r31 follow, a vector apart */
    ISA_OPERAND_REGISTERS(ISA_OPERAND_ADDRESS)
    ISA_OTHER_REGISTERS(ISA_CONTROL_ADDRESS)
};
// clang-format on

#endif

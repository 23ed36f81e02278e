/* Cases for the instructions of the RCU and the ECU. */
#ifndef TESTS_MPE_INSTRUCTION_FLOW_CASES_H
#define TESTS_MPE_INSTRUCTION_FLOW_CASES_H

#include "tests/mpe/instruction_rig.h"

static const instruction_case RCU_CASES[] = {
    {"r1=18000 rx=ffff0000", "addr r1,rx", "rx=8000"},
    {"ry=1234", "addr #-16<<16,ry", "ry=fff01234"},
    {"ru=1234", "addr #15<<16,ru", "ru=f1234"},
    {"rv=1", "addr #$89abcdef,rv", "rv=89abcdf0"},
    {"r1=89abcdef", "mvr r1,rv", "rv=89abcdef"},
    {"rx=1", "mvr #$89abcdef,rx", "rx=89abcdef"},
    {"xyrange=50007 rx=4ffff", "modulo rx", "modge modmi"},
    {"xyrange=50007 rx=51234", "modulo rx", "rx=1234 MODGE modmi"},
    {"xyrange=50007 ry=ffff1234", "modulo ry", "ry=61234 modge MODMI"},
    {"uvrange=3ff0007 ru=4000000", "modulo ru", "ru=10000 MODGE modmi"},
    {"uvrange=50007 rv=f0000", "modulo rv", "rv=80000 MODGE modmi"},
    {"xyrange=50007 rx=50000", "range rx", "MODGE modmi"},
    {"xyrange=50007 ry=50000", "range ry", "modge modmi"},
    {"uvrange=50007 ru=-1", "range ru", "modge MODMI"},
    {"uvrange=50007 rv=0", "range rv", "modge modmi"},
    {"rc0=2 c0z", "dec rc0", "rc0=1"},
    {"rc0=1 c0z", "dec rc0", "rc0=0 C0Z"},
    {"rc1=0 C1Z", "dec rc1", ""},
    {"rc0=ffff rc1=1 c0z c1z r1=4", "{ dec rc0\n dec rc1\n addr r1,rx }", "rc0=fffe rc1=0 C1Z rx=4"},
    {"", "nop", ""},
    {"r1=1", "{ pad\n pad\n mv_s r1,r2 }", "r2=1"},
};

/*
 * r8 and r9 mark the delay slots, r10 the way on and r11 the target. `far` is in data RAM, from which code also runs,
 * since no shorter branch gets there.
 */
#define FLOW(branch)                                                                                     \
    branch "\n slots: mv_s #1,r8\n mv_s #1,r9\n after: mv_s #1,r10\n bra done,nop\n near: mv_s #1,r11\n" \
           ".segment local_ram\n far: mv_s #1,r11\n jmp done,nop\n .text"
#define NOT_TAKEN "r8=1 r9=1 r10=1"
#define TAKEN "r8=1 r9=1 r11=1"
#define TAKEN_DEAD "r11=1"

/* Each form on eq: taken, with what it does besides, and not taken. */
#define BOTH_WAYS(given, branch, result)    \
    {given " Z", FLOW(branch), result},     \
    {                                       \
        given " z", FLOW(branch), NOT_TAKEN \
    }

static const instruction_case BRANCH_CASES[] = {
    {"", FLOW("bra near"), TAKEN},
    BOTH_WAYS("", "bra eq,near", TAKEN),
    {"V", FLOW("bra vs,near"), TAKEN},
    {"v", FLOW("bra vs,near"), NOT_TAKEN},
    BOTH_WAYS("", "bra eq,near,nop", TAKEN_DEAD),
    BOTH_WAYS("", "bra eq,far", TAKEN),
    BOTH_WAYS("", "bra eq,far,nop", TAKEN_DEAD),
    BOTH_WAYS("r1=@near", "jmp eq,(r1)", TAKEN),
    BOTH_WAYS("r1=@near", "jmp eq,(r1),nop", TAKEN_DEAD),
    BOTH_WAYS("", "jmp eq,near", TAKEN),
    BOTH_WAYS("", "jmp eq,near,nop", TAKEN_DEAD),
    BOTH_WAYS("", "jmp eq,far", TAKEN),
    BOTH_WAYS("", "jmp eq,far,nop", TAKEN_DEAD),
    BOTH_WAYS("r1=@near", "jsr eq,(r1)", TAKEN " rz=@after"),
    BOTH_WAYS("r1=@near", "jsr eq,(r1),nop", TAKEN_DEAD " rz=@slots"),
    BOTH_WAYS("", "jsr eq,near", TAKEN " rz=@after"),
    BOTH_WAYS("", "jsr eq,near,nop", TAKEN_DEAD " rz=@slots"),
    BOTH_WAYS("", "jsr eq,far", TAKEN " rz=@after"),
    BOTH_WAYS("", "jsr eq,far,nop", TAKEN_DEAD " rz=@slots"),
    BOTH_WAYS("rz=@near", "rts eq", TAKEN),
    BOTH_WAYS("rz=@near", "rts eq,nop", TAKEN_DEAD),
    /* rti clears the hardware's mask for its own level, and neither of software's. */
    BOTH_WAYS("rzi1=@near intctl=aa", "rti eq,(rzi1)", TAKEN " intctl=a8"),
    BOTH_WAYS("rzi1=@near intctl=aa", "rti eq,(rzi1),nop", TAKEN_DEAD " intctl=a8"),
    BOTH_WAYS("rzi2=@near intctl=aa", "rti eq,(rzi2)", TAKEN " intctl=8a"),
    BOTH_WAYS("rzi2=@near intctl=aa", "rti eq,(rzi2),nop", TAKEN_DEAD " intctl=8a"),

    /* A branch tests the flags from before its own packet, and one in the delay slot of a taken branch is ignored. */
    {"Z r1=1", FLOW("{ bra eq,near\n copy r1,r1 }"), TAKEN " n z v"},
    {"", "bra first\n bra done\n halt\n first: mv_s #1,r11", "r11=1"},
};

/* The flags for which a condition holds, and those for which it does not. Architecture manual, p. 25. */
static const struct {
    const char *name;
    const char *holds[4], *fails[6];
} CONDITIONS[] = {
    {"t", {""}, {NULL}},
    {"ne", {"z"}, {"Z"}},
    {"eq", {"Z"}, {"z"}},
    {"lt", {"N v", "n V"}, {"N V", "n v"}},
    {"le", {"Z N V", "Z n v", "N v", "n V"}, {"z N V", "z n v"}},
    {"gt", {"z N V", "z n v"}, {"Z N V", "Z n v", "z N v", "z n V"}},
    {"ge", {"N V", "n v"}, {"N v", "n V"}},
    {"c0ne", {"c0z"}, {"C0Z"}},
    {"c1ne", {"c1z"}, {"C1Z"}},
    {"c0eq", {"C0Z"}, {"c0z"}},
    {"c1eq", {"C1Z"}, {"c1z"}},
    {"cc", {"c"}, {"C"}},
    {"cs", {"C"}, {"c"}},
    {"vc", {"v"}, {"V"}},
    {"vs", {"V"}, {"v"}},
    {"mvc", {"mv"}, {"MV"}},
    {"mvs", {"MV"}, {"mv"}},
    {"hi", {"c z"}, {"C z", "c Z", "C Z"}},
    {"ls", {"C z", "c Z", "C Z"}, {"c z"}},
    {"pl", {"n"}, {"N"}},
    {"mi", {"N"}, {"n"}},
    {"modmi", {"MODMI"}, {"modmi"}},
    {"modpl", {"modmi"}, {"MODMI"}},
    {"modge", {"MODGE"}, {"modge"}},
    {"modlt", {"modge"}, {"MODGE"}},
    {"cf0lo", {"cf0"}, {"CF0"}},
    {"cf0hi", {"CF0"}, {"cf0"}},
    {"cf1lo", {"cf1"}, {"CF1"}},
    {"cf1hi", {"CF1"}, {"cf1"}},
};

#endif

/* Cases for the MUL unit's instructions. */
#ifndef TESTS_MPE_INSTRUCTION_MUL_CASES_H
#define TESTS_MPE_INSTRUCTION_MUL_CASES_H

#include "tests/mpe/instruction_rig.h"

/* "mv?" is for left shifts, after which the manual leaves mv undefined. */
static const instruction_case SCALAR_MUL_CASES[] = {
    {"r1=1 r2=7fffffff", "addm r1,r2,r3", "r3=80000000"},
    {"r1=6 r2=5", "subm r1,r2,r3", "r3=-1"},
    {"r1=6 r2=-7", "mul r1,r2", "r2=-42 mv"},
    {"r1=18000 r2=28000 acshift=10", "mul r1,r2,>>acshift,r3", "r3=3c000 mv"},
    {"r1=3 r2=5 acshift=-4", "mul r1,r2,>>acshift,r3", "r3=f0 mv?"},
    {"r1=10000 r2=8000", "mul r1,r2,>>#0,r2", "r2=80000000 MV"},
    {"r1=10000 r2=ffff8000", "mul r1,r2,>>#0,r2", "r2=80000000 mv"},
    {"r1=10000 r2=10000", "mul r1,r2,>>#0,r2", "r2=0 MV"},
    {"r1=80000000 r2=80000000", "mul r1,r2,>>#32,r2", "r2=40000000 mv"},
    {"r1=80000000 r2=80000000", "mul r1,r2,>>#31,r2", "r2=80000000 MV"},
    {"r1=-1 r2=1", "mul r1,r2,>>#63,r2", "r2=-1 mv"},
    {"r1=-3 r2=1", "mul r1,r2,>>#1,r2", "r2=-2 mv"},
    {"r1=3 r2=5", "mul r1,r2,>>#-32,r2", "r2=0 mv?"},
    {"r1=100 r2=123 r3=84", "mul r1,r2,>>r3,r2", "r2=1230 mv"},
    {"r1=100 r2=123 r3=7c", "mul r1,r2,>>r3,r2", "r2=123000 mv?"},
    {"r2=-2 acshift=1", "mul #31,r2,>>acshift,r3", "r3=-31 mv"},
    {"r2=40000000", "mul #16,r2,>>#2,r2", "r2=0 MV"},
    {"r2=40000000 r3=20", "mul #16,r2,>>r3,r2", "r2=4 mv"},
};

/* Only the upper halves count. ru and rv give 14 bits from below their binary point, which uv_mipmap moves. */
#define FACTORS "v2=100ffff,fe000000,7fff8000,30001 "
static const instruction_case VECTOR_MUL_CASES[] = {
    {FACTORS "v1=20000,30000,80000000,-1 svshift=2", "mul_sv v1,v2", "v2=200,fffffa00,c0008000,-3"},

    {FACTORS "r1=fffd1234 svshift=1", "mul_sv r1,v2,>>svshift,v3", "v3=fffd0000,60000,fe800300,fffff700"},
    {FACTORS "r1=fffd1234", "mul_sv r1,v2,>>#16,v3", "v3=fd000000,6000000,80030000,fff70000"},
    {FACTORS "ru=5c003 svshift=3", "mul_sv ru,v2,>>svshift,v3", "v3=c00000,fe800000,5fff4000,24000"},
    {FACTORS "ru=5c003", "mul_sv ru,v2,>>#32,v3", "v3=300000,ffa00000,17ffd000,9000"},
    {FACTORS "rv=5c003 uvctl=2000000 svshift=2", "mul_sv rv,v2,>>svshift,v3", "v3=1c0000,ffc80000,dffe400,5400"},
    {FACTORS "rv=5c003 uvctl=2000000", "mul_sv rv,v2,>>#30,v3", "v3=700000,ff200000,37ff9000,15000"},
    {FACTORS "v1=2ffff,30000,80000000,-1 svshift=0", "mul_sv v1,v2,>>svshift,v3",
     "v3=2000000,fa000000,80000000,fffd0000"},
    {FACTORS "v1=2ffff,30000,80000000,-1", "mul_sv v1,v2,>>#24,v3", "v3=20000,fffa0000,800000,fffffd00"},

    {FACTORS "r1=fffd1234 svshift=3", "mul_p r1,v2,>>svshift,v3", "v3=fffff400,1800,fffa000c"},
    {FACTORS "r1=fffd1234", "mul_p r1,v2,>>#32,v3", "v3=fffffd00,600,fffe8003"},
    {FACTORS "ru=5c003 svshift=2", "mul_p ru,v2,>>svshift,v3", "v3=300000,ffa00000,17ffd000"},
    {FACTORS "ru=5c003", "mul_p ru,v2,>>#30,v3", "v3=c00000,fe800000,5fff4000"},
    {FACTORS "rv=5c003 uvctl=2000000 svshift=0", "mul_p rv,v2,>>svshift,v3", "v3=0,0,e4000000"},
    {FACTORS "rv=5c003 uvctl=2000000", "mul_p rv,v2,>>#24,v3", "v3=1c000000,c8000000,ffe40000"},
    {FACTORS "v1=2ffff,30000,80000000,-1 svshift=1", "mul_p v1,v2,>>svshift,v3", "v3=20000,fffa0000,800000"},
    {FACTORS "v1=2ffff,30000,80000000,-1", "mul_p v1,v2,>>#16,v3", "v3=2000000,fa000000,80000000"},

    {FACTORS "r1=fffd1234 svshift=2", "dotp r1,v2,>>svshift,r3", "r3=fffe82fa"},
    {FACTORS "r1=fffd1234", "dotp r1,v2,>>#30,r3", "r3=fffa0be8"},
    {FACTORS "v1=2ffff,30000,80000000,-1 svshift=0", "dotp v1,v2,>>svshift,r3", "r3=7bfd0000"},
    {FACTORS "v1=2ffff,30000,80000000,-1", "dotp v1,v2,>>#24,r3", "r3=7bfd00"},
};

#endif

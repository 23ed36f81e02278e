/* Cases for the MEM unit's instructions. */
#ifndef TESTS_MPE_INSTRUCTION_MEM_CASES_H
#define TESTS_MPE_INSTRUCTION_MEM_CASES_H

#include "tests/mpe/instruction_rig.h"

/* Element 1 of row 1, in rows of 2 from the start of memory: the fourth. Fractions are ignored. */
#define AT_XY(control) "xybase=20100000 rx=1ffff ry=18000 xyctl=" control "00002 "
#define AT_UV(control) "uvbase=20100000 ru=1ffff rv=18000 uvctl=" control "00002 "

static const instruction_case MOVE_CASES[] = {
    {"r1=80000001", "mv_s r1,r2", "r2=80000001"},
    {"", "mv_s #-16,r2", "r2=-16"},
    {"", "mv_s #-2048,r2", "r2=-2048"},
    {"", "mv_s #2047,r2", "r2=7ff"},
    {"", "mv_s #$89abcdef,r2", "r2=89abcdef"},
    {"v1=1,2,3,4", "mv_v v1,v7", "v7=1,2,3,4"},
    {"r1=12345678", "mirror r1,r2", "r2=1e6a2c48"},
    {"r1=1 r2=2", "{ mv_s r1,r2\n copy r2,r1 }", "r1=2 r2=1 n z v"},

    {"v1=1,2,3,4 sp=20100020", "push v1", "m10=1,2,3,4 sp=20100010"},
    {"v1=1,2,3,4 rz=20300010 sp=20100020", "push v1,rz", "m10=1,2,3,20300010 sp=20100010"},
    {"r5=7 rzi1=10 rzi2=20 rz=30 sp=20100020 cc=40a", "push r5,cc,rzi1,rz", "m10=7,40a,10,30 sp=20100010"},
    {"r5=7 rzi1=10 rzi2=20 rz=30 sp=20100020 cc=195", "push r5,cc,rzi2,rz", "m10=7,195,20,30 sp=20100010"},
    {"m10=1,2,3,4 sp=20100010", "pop v1", "v1=1,2,3,4 sp=20100020"},
    {"m10=1,2,3,4 sp=20100010", "pop v1,rz", "v1=1,2,3 rz=4 sp=20100020"},
    {"m10=7,40a,10,30 sp=20100010 c0z c1z", "pop r5,cc,rzi1,rz", "r5=7 cc=40a rzi1=10 rz=30 sp=20100020"},
    {"m10=7,195,20,30 sp=20100010 c0z c1z", "pop r5,cc,rzi2,rz", "r5=7 cc=195 rzi2=20 rz=30 sp=20100020"},
};

/* Address bits below the size of the access are ignored. */
static const instruction_case LOAD_CASES[] = {
    {"m10=1182c344 r1=20100011", "ld_b (r1),r2", "r2=82000000"},
    {"m10=1182c344", "ld_b $20100013,r2", "r2=44000000"},
    {AT_XY("08") "m0=1182c344", "ld_b (xy),r2", "r2=44000000"},
    {AT_UV("08") "m0=1182c344", "ld_b (uv),r2", "r2=44000000"},
    {"m10=1182c344 r1=20100013", "ld_w (r1),r2", "r2=c3440000"},
    {"m10=1182c344", "ld_w $20100010,r2", "r2=11820000"},
    {AT_XY("09") "m4=1182c344", "ld_w (xy),r2", "r2=c3440000"},
    {AT_UV("09") "m4=1182c344", "ld_w (uv),r2", "r2=c3440000"},
    {"m14=1182c344 r1=20100017", "ld_s (r1),r2", "r2=1182c344"},
    {"m14=1182c344", "ld_s $20100014,r2", "r2=1182c344"},
    {"rz=20300124", "ld_s rz,r2", "r2=20300124"},
    {"acshift=-3", "ld_s acshift,r2", "r2=-3"},
    {"ry=12345678 r1=20500210", "ld_s (r1),r2", "r2=12345678"},
    {AT_XY("0a") "mc=1182c344", "ld_s (xy),r2", "r2=1182c344"},
    {AT_UV("0a") "mc=1182c344", "ld_s (uv),r2", "r2=1182c344"},
    {"m18=18002,3ffff r1=2010001f", "ld_sv (r1),v1", "v1=10000,80020000,30000,ffff0000"},
    {"m18=18002,3ffff", "ld_sv $20100018,v1", "v1=10000,80020000,30000,ffff0000"},
    {AT_XY("0c") "m18=18002,3ffff", "ld_sv (xy),v1", "v1=10000,80020000,30000,ffff0000"},
    {AT_UV("0c") "m18=18002,3ffff", "ld_sv (uv),v1", "v1=10000,80020000,30000,ffff0000"},
    {"m30=1,2,3,4 r1=2010003f", "ld_v (r1),v1", "v1=1,2,3,4"},
    {"m30=1,2,3,4", "ld_v $20100030,v1", "v1=1,2,3,4"},
    {AT_XY("0d") "m30=1,2,3,4", "ld_v (xy),v1", "v1=1,2,3,4"},
    {AT_UV("0d") "m30=1,2,3,4", "ld_v (uv),v1", "v1=1,2,3,4"},
};

static const instruction_case STORE_CASES[] = {
    {"r2=1182c344 r1=20100017", "st_s r2,(r1)", "m14=1182c344"},
    {"r2=1182c344", "st_s r2,$20100014", "m14=1182c344"},
    {"r2=20300124", "st_s r2,rzi1", "rzi1=20300124"},
    {"r2=12345678", "st_s r2,ru", "ru=12345678"},
    {"r2=12345", "st_s r2,rc0", "rc0=2345 c0z"},
    {"rc1=5 c1z", "st_s #0,rc1", "rc1=0 C1Z"},
    {"", "st_s #1023,rv", "rv=3ff"},
    {"", "st_s #$89abcdef,$20100014", "m14=89abcdef"},
    {AT_XY("0a") "r2=1182c344", "st_s r2,(xy)", "mc=1182c344"},
    {AT_UV("0a") "r2=1182c344", "st_s r2,(uv)", "mc=1182c344"},
    {"v1=1ffff,80020000,30000,-1 r1=2010001f", "st_sv v1,(r1)", "m18=18002,3ffff"},
    {"v1=1ffff,80020000,30000,-1", "st_sv v1,$20100018", "m18=18002,3ffff"},
    {AT_XY("0c") "v1=1ffff,80020000,30000,-1", "st_sv v1,(xy)", "m18=18002,3ffff"},
    {AT_UV("0c") "v1=1ffff,80020000,30000,-1", "st_sv v1,(uv)", "m18=18002,3ffff"},
    {"v1=1,2,3,4 r1=2010003f", "st_v v1,(r1)", "m30=1,2,3,4"},
    {"v1=1,2,3,4", "st_v v1,$20100030", "m30=1,2,3,4"},
    {AT_XY("0d") "v1=1,2,3,4", "st_v v1,(xy)", "m30=1,2,3,4"},
    {AT_UV("0d") "v1=1,2,3,4", "st_v v1,(uv)", "m30=1,2,3,4"},
};

/* Each stores to the scalar that the address reaches. Architecture manual, p. 30. */
static const instruction_case BILINEAR_CASES[] = {
    /* Width, and base */
    {"r1=7 xybase=20100010 xyctl=a00008 rx=30000 ry=20000", "st_s r1,(xy)", "m5c=7"},
    {"r1=7 xybase=20100000 xyctl=a00000 rx=30000 ry=20000", "st_s r1,(xy)", "mc=7"},
    /* Tiles of 4 across and 2 down */
    {"r1=7 xybase=20100000 xyctl=aef008 rx=70000 ry=30000", "st_s r1,(xy)", "m2c=7"},
    {"r1=7 uvbase=20100000 uvctl=aef008 ru=-1 rv=-1", "st_s r1,(uv)", "m2c=7"},
    /* Mipmap 1 halves x, y, the width and the tile; mipmap 4 divides by 16 */
    {"r1=7 xybase=20100000 xyctl=1a00008 rx=70000 ry=50000", "st_s r1,(xy)", "m2c=7"},
    {"r1=7 uvbase=20100000 uvctl=1add008 ru=f0000 rv=d0000", "st_s r1,(uv)", "m2c=7"},
    {"r1=7 uvbase=20100000 uvctl=4a00040 ru=3f0000 rv=200000", "st_s r1,(uv)", "m2c=7"},
    /* The integer part reversed: of x, then of y */
    {"r1=7 xybase=20100000 xyctl=40a00008 rx=6000ffff ry=10000", "st_s r1,(xy)", "m38=7"},
    {"r1=7 uvbase=20100000 uvctl=20a00008 ru=10000 rv=c0000000", "st_s r1,(uv)", "m64=7"},
};

/* 12 34 c0 in 8 bits each, and b4d9 in 6, 5 and 5, as lanes: plain, then with 128 taken from the chrominance. */
#define WIDE "v1=4800000,d000000,30000000"
#define WIDE_NORMAL "v1=4800000,ed000000,10000000"
#define NARROW "v1=2d000000,c000000,32000000"
#define NARROW_NORMAL "v1=2d000000,ec000000,12000000"
#define MPEG "m10=10203040,50607080,11223344,c0d0e0f0 "

/* Architecture manual, pp. 33-39. A control's top digits are chnorm and the type. */
static const instruction_case PIXEL_LOAD_CASES[] = {
    {MPEG "linpixctl=0 r1=2010001a", "ld_p (r1),v1", "v1=18000000,cc00000,38000000"},
    {MPEG "linpixctl=10000000 r1=2010001a", "ld_p (r1),v1", "v1=18000000,ecc00000,18000000"},
    {MPEG "linpixctl=0", "ld_pz $20100010,v1", "v1=4000000,4400000,30000000,0"},
    {AT_XY("000") "m0=10203040,50607080,11223344,c0d0e0f0", "ld_p (xy),v1", "v1=10000000,8800000,34000000"},

    {AT_XY("001") "m0=123d5678 clutbase=20100440", "ld_p (xy),v1", "v1=20100474,0,0"},
    {AT_UV("101") "m0=12d45678 ru=0 clutbase=20100440", "ld_p (uv),v1", "v1=20100474,0,0"},
    {"m10=12d45678 linpixctl=100000 r1=20100011 clutbase=20100440", "ld_p (r1),v1", "v1=20100474,0,0"},

    {"m10=b4d9 linpixctl=200000", "ld_p $20100012,v1", NARROW},
    {AT_UV("102") "m4=b4d9", "ld_p (uv),v1", NARROW_NORMAL},

    {"m10=11f23344 linpixctl=300000 r1=20100011 clutbase=20100440", "ld_p (r1),v1", "v1=201007c8,0,0"},
    {AT_XY("103") "m0=112233f2 clutbase=20100400", "ld_p (xy),v1", "v1=201007c8,0,0"},

    {"m10=1234c0a5 linpixctl=400000 r1=20100010", "ld_p (r1),v1", WIDE},
    {AT_XY("104") "mc=1234c0a5", "ld_p (xy),v1", WIDE_NORMAL},
    {"m10=1234c0a5 linpixctl=400000 r1=20100010", "ld_pz (r1),v1", WIDE ",a5000000"},
    {AT_UV("104") "mc=1234c0a5", "ld_pz (uv),v1", WIDE_NORMAL ",a5000000"},

    {"m10=b4d98765 linpixctl=500000", "ld_p $20100010,v1", NARROW},
    {AT_XY("005") "mc=b4d98765", "ld_pz (xy),v1", NARROW ",87650000"},
    {"m10=b4d98765 linpixctl=10500000", "ld_pz $20100010,v1", NARROW_NORMAL ",87650000"},

    {AT_UV("006") "m18=1234c0a5,87654321", "ld_p (uv),v1", WIDE},
    {AT_XY("006") "m18=1234c0a5,87654321", "ld_pz (xy),v1", WIDE ",87654321"},
    {"m18=1234c0a5,87654321 linpixctl=10600000 r1=20100018", "ld_pz (r1),v1", WIDE_NORMAL ",87654321"},
};

/* The manual does not say what st_p leaves beside the colour, so there both memory and the fourth lane are zero. */
static const instruction_case PIXEL_STORE_CASES[] = {
    {WIDE ",0 m10=0 linpixctl=400000 r1=20100010", "st_p v1,(r1)", "m10=1234c000"},
    {AT_XY("104") WIDE_NORMAL ",0 mc=0", "st_p v1,(xy)", "mc=1234c000"},
    {WIDE ",a5ffffff linpixctl=400000 r1=20100010", "st_pz v1,(r1)", "m10=1234c0a5"},
    {AT_UV("104") WIDE_NORMAL ",a5000000", "st_pz v1,(uv)", "mc=1234c0a5"},

    {NARROW ",0 m10=0 linpixctl=500000", "st_p v1,$20100010", "m10=b4d90000"},
    {AT_XY("005") NARROW ",8765ffff", "st_pz v1,(xy)", "mc=b4d98765"},
    {NARROW_NORMAL ",87650000 linpixctl=10500000", "st_pz v1,$20100010", "m10=b4d98765"},

    {AT_UV("006") WIDE ",0 m18=0,0", "st_p v1,(uv)", "m18=1234c000,0"},
    {AT_XY("006") WIDE ",654321 m18=0", "st_pz v1,(xy)", "m18=1234c000,654321"},
    {WIDE_NORMAL ",654321 m18=0 linpixctl=10600000", "st_pz v1,$20100018", "m18=1234c000,654321"},

    /* Saturation, and the truncation of fractions */
    {"v1=40000000,20000000,dfffffff,0 linpixctl=10400000", "st_pz v1,$20100010", "m10=ffff0000"},
    {"v1=-1,80000000,7fffffff,0 linpixctl=10400000", "st_pz v1,$20100010", "m10=0000ff00"},
    {"v1=3fbfffff,1fbfffff,-1,0 linpixctl=10400000", "st_pz v1,$20100010", "m10=fefe7f00"},
    {"v1=7fffffff,e0000000,20000000,0 linpixctl=10500000", "st_pz v1,$20100010", "m10=fc1f0000"},
    {"v1=c0000000,40000000,-1,0 linpixctl=400000", "st_pz v1,$20100010", "m10=00ff0000"},
};

#endif

/* The assembler's language: what source means, and what it refuses. */
#include "tests/isa/helpers.h"

#include <unistd.h>

static const struct {
    const char *source, *hex;
} MEANINGS[] = {
    /* Text */
    {"\tADD\tR1,R2\r\n\tNop\r\n", "0022 8100"},
    {"add r1,r2\rnop", "0022 8100"},
    {"nop ; add\n// add\n/* add\nadd */ nop", "8100 8100"},
    {"{ mv_s r1,r8\n add r4,r9 }", "5901 0089"},
    {"{\nadd r4,r9\nnop\n}\n{\n}", "0089 8100"},
    /* Equates */
    {"x = r1\nv = v1\nadd x,v[2]", "0026"},
    {"add x,y\nx = y\ny = v0[3]", "0063"},
    {"n = 1\n.dc.b n\nn = n + 1\n.dc.b n", "01 02"},
    {"when = eq\nrts when", "f090"},
    {"RX = 5\nmv_s #RX,r0\nmodulo RY", "dc05 f80c"},
    {"pointer = r3\nld_s (pointer),r1", "c861"},
    {"ld_s ($20100000+4)+4,r3", "9443 b240"},
    /* Expressions */
    {".dc.b 10,$10,0x10,0b101,-1", "0a 10 10 05 ff"},
    {".dc.b 1+1<<2, 2*3<<1, 6&3+1, 1|2==3, 1^3&2, 8-2-1, -1+2", "05 0c 04 01 03 05 01"},
    {".dc.b 7/2*2, floor(7/2)*2, -7/2, 0||3, 2&&5, !0, 2<3, 2>=3, 1!=1", "07 06 fd 01 01 01 01 00 00"},
    {".dc.s -16>>2, ~$f, 1<<31, 8<<-1, addrof(rx)", "3ffffffc fffffff0 80000000 00000004 20500200"},
    /* Labels */
    {"a: .dc.s b-a\nb:", "00000004"},
    {"a: bra `x\n`x: nop\nb: bra `x\nnop\n`x: nop", "ec01 8100 ec02 8100 8100"},
    {".export a\na:: b: .dc.s a,b", "20300000 20300000"},
    {".nowarnings\n.dc.b 1\na: .dc.s a", "01000000 20300001"},
    {".dc.b 1\na: .align.s\n.dc.s a", "01000000 20300001"},
    /* Data */
    {".dc.b 1\n.dc.w -2\n.dc.sv 1,2\n.dc.v 3", "0100fffe 00010002 00000003"},
    {".ds.b 1\n.ds.w 1\n.ds.s 1\n.dc.b 7", "0000 0000 00000000 07"},
    {"a: .dc.b 1\nb: .ds.b 4-(b-a)\n.dc.b 2", "01000000 02"},
    {".ascii \"a;\\\"\\\\\\012\"\n.asciiz \"b\"", "613b225c0a 6200"},
    {".dc.b 1\nnop", "0100 8100"},
    {".dc.b 1\n.align 3\n.dc.b 2", "01000000 02"},
    /* Macros and conditions */
    {".macro m a,b\nadd a,b\n.mend\nm r1,r2\nm #(1),v0[3]", "0022 0423"},
    {".macro m\n`l: bra `l\n.mend\nm\nm", "ec00 ec00"},
    {".macro m to\n`l: bra to\n.mend\n`l: nop\nm `l", "8100 efff"},
    {".macro m\nadd r4,r9\n.mend\n{ mv_s r1,r8\nm }", "5901 0089"},
    {".macro down n\n.if n\n.dc.b n\ndown n-1\n.endif\n.mend\ndown 3", "03 02 01"},
    {".if 0\n@ junk\n.if 1\n.else\n.endif\n.else\n.dc.b 2\n.endif", "02"},
    {".if 1\n.dc.b 1\n.else\n.dc.b 2\n.endif", "01"},
    {"a = 0\n.ifdef a\n.dc.b 1\n.endif\n.ifndef a\n.dc.b 2\n.endif\n.dc.b defined(b)", "01 00"},
    {"n = 0\n.while n < 3\n.dc.b n\nn = n + 1\n.end", "00 01 02"},
    /* Fractions and functions */
    {".dc.s fix(1.5,16), fix(-0.25,30), fix(sqrt(4),8), float(1.0)", "00018000 f0000000 00000200 3f800000"},
    {".dc.b ceil(2.1), abs(-3), pow(2,5), log2(64), integer(2.9)", "03 03 20 06 02"},
    {".dc.b rottor(1)*10, rtorot(pi())*8, acos(-1)*10, atan2(1,1)*100, exp(2), log(100), tan(1)*10",
     "3e 04 1f 4e 07 04 0f"},
    {".nowarnings\n.dc.b dtor(180)*10, rtod(1), asin(1)*10", "1f 39 0f"},
    {".dc.s addrof(r1), addrof(v1)\n.float -2", "20500310 20500340 c0000000"},
    /* Modules, and the part of C that headers use */
    {".module a\nx = 1\n.dc.b x\n.module b\nx = 2\n.dc.b x\n.module a\n.dc.b x", "01 02 01"},
    {"#define N 3\n#ifdef N\n.dc.b N\n#endif\nenum { A, B = 5,\nC };\n.dc.b A,C", "03 00 06"},
    /* Older source */
    {".revision 19\naddr #1,rx", "f424"},
    {"addr #1<<16,rx", "f424"},
    {"ld_io rx,r1\nst_io r2,rx", "9401b284 9402ba84"},
    /* What the manual allows and the vendor's assembler does not */
    {"sat #32,r1,r2\nrot >>r1,r2,r3\nsubwc r1,>>#1,r2", "9822b87f 9841b7a3 9822bda1"},
    /* Hazards that are not */
    {"a: add r2,r3\nbra a\nld_s (r1),r2\nnop", "0043 efff c822 8100"},
    {".nowarnings\nld_s (r1),r2\nadd r2,r3\n.warnings", "c822 0043"},
    {"pop v1\npop v2\nld_s (r1),r8", "e044 e048 c828"},
    {"{ ld_s (r1),r2\nrts nop }\nadd r2,r3", "4822f231 0043"},
    {"rts\nnop\nld_s (r1),r2\nadd r2,r3", "f230 8100 c822 0043"},
};

START_TEST(source_gives_these_bytes)
{
    require_bytes(MEANINGS[_i].source, IRAM, MEANINGS[_i].hex);
}
END_TEST

static const struct {
    const char *source;
    int line;
    const char *cause;
} ERRORS[] = {
    {"nop\r\n\r\nfrob r1", 3, "no instruction or macro 'frob'"},
    {"/*\n*/\nbra nowhere", 3, "'nowhere' is not defined"},
    {"a: nop\na: nop", 2, "already defined, at t.s:1"},
    {"a: nop\na = 1", 2, "already defined"},
    {"a: `x: nop\nb: bra `x", 2, "'`x' is not defined"},
    {"a: add r2,r3\nbra ne,a\nnop\nld_s (r1),r2\nnop", 4, "r2 is read at the branch's target"},
    {"jsr a\nnop\nmul r1,r2\nnop\n.segment far\n.origin $80010000\na: mv_s #1,r2", 3,
     "r2 is written at the branch's target"},
    {"jmp a\nnop\nld_s (r1),r2\n.align 16\na: mv_s r4,r5", 3, "a move after a load at the branch's target"},
    {"rx = 1", 1, "the name of a register"},
    {"a = b\nb = a\n.dc.s a", 1, "defined by itself"},
    {"add r1,", 1, "before the end of the line"},
    {"add r1 r2", 1, "not 'r2'"},
    {"add r1,r2,r3,r4,r5", 1, "too many operands"},
    {"mv_s #rx,r1", 1, "reserved name 'rx'"},
    {"mv_s #$100000000,r1", 1, "does not fit in 32 bits"},
    {"mv_s #12ab,r1", 1, "malformed"},
    {"mv_s #1/0,r1", 1, "division by zero"},
    {"mv_s v1[4],r1", 1, "index from 0 to 3"},
    {"asl #32,r1", 1, "out of range"},
    {"bra $20300011", 1, "odd address"},
    {"ld_s $20500002,r1", 1, "not aligned to 4 bytes"},
    {".dc.b 256", 1, "does not fit in 8 bits"},
    {".dc.w -32769", 1, "does not fit in 16 bits"},
    {".ascii \"a", 1, "closing quote"},
    {".ascii \"\\n\"", 1, "octal"},
    {"nop /* a", 1, "closing */"},
    {"{\nadd r1,r2\n", 1, "has no }"},
    {"}", 1, "closes no packet"},
    {"{\n.dc.s 1\n}", 2, "inside the packet"},
    {"{\nadd r1,r2\nsub r3,r4\n}", 3, "two ALU instructions"},
    {"ld_s (r1),r2\n\nadd r2,r3", 3, "r2 is read before"},
    {"ld_s (r1),r2\n.align 2\nadd r2,r3", 3, "r2 is read before"},
    {"{ ld_s (r1),r2\nrts eq,nop }\nadd r2,r3", 3, "r2 is read before"},
    {"mul_p v1,v2,>>#16,v3\naddm r0,r1,r19\nmul_p v1,v2,>>#16,v3\naddm r0,r1,r18", 4, "after a multiply"},
    {".nowarnings\n.warnings\nmul r1,r2\naddm r3,r4", 4, "after a multiply"},
    {".if 1\nnop", 1, "no .endif"},
    {".if 0\nnop", 1, "no .endif"},
    {".else", 1, "has no .if"},
    {"a: .if a > 0\n.endif", 1, "cannot depend on a label"},
    {".macro m\nnop", 1, "no .mend"},
    {".macro m a\n.mend\nm 1,2", 3, "takes 1 argument, not 2"},
    {".macro m\nm\n.mend\nm", 2, "nested more than"},
    {".include \"tests/data/isa/absent.i\"", 1, "cannot include tests/data/isa/absent.i"},
    {".include \"tests\"", 1, "not a regular file"},
    {".while 1\n.end", 1, "has not ended after 65536 iterations"},
    {"#define F(x) x", 1, "use .macro"},
    {".dc.s sqrt(-1)", 1, "has no value"},
    {".origin 16,32", 1, "only an overlay"},
    {".frob", 1, "no directive"},
    {".error \"stop\"", 1, "stop"},
    {".align 65536", 1, "alignment"},
    {".ds.v $7fffffff", 1, "the limit is"},
    {".ds.b -1", 1, "cannot reserve -1"},
    {"a: .ds.b 1-(b-a)\nb:", 1, "do not settle"},
    {"nop\n.origin 16", 2, "has begun already"},
    {".origin $fffffffc\n.dc.s 1,2", 2, "end of the address space"},
    {".dc.s 1,2\n.data\n.origin $20300004\n.dc.s 3", 3, "overlaps 'text'"},
};

START_TEST(error_names_the_line_and_the_cause)
{
    program_image image;
    aries_error error;
    ck_assert_msg(!assemble(ERRORS[_i].source, IRAM, &image, &error), "accepted: %s", ERRORS[_i].source);
    char place[32];
    snprintf(place, sizeof place, "t.s:%d:", ERRORS[_i].line);
    ck_assert_msg(strstr(error.message, place) == error.message && strstr(error.message, ERRORS[_i].cause), "%s",
                  error.message);
}
END_TEST

/* In the order of the file: the right bytes, or NULL for an error. */
START_TEST(the_vendors_oddities_get_the_right_bytes_or_an_error)
{
    static const char *const right[] = {"97a1b29f", "97a1b29f", "97a1ba9f", "9423b280", "97a3ba83",
                                        "9822b87f", "8100",     NULL,       NULL,       NULL};
    vector_table table;
    for (table_open(&table, "tests/data/isa/quirks.tsv"); table_next(&table);) {
        program_image image;
        aries_error error;
        const char *hex = right[(table.row_count - 1) % COUNT(right)];
        if (hex)
            require_bytes(table.columns[1], hex_number(table.columns[0]), hex);
        else
            ck_assert_msg(!assemble(table.columns[1], hex_number(table.columns[0]), &image, &error), "%s",
                          table.columns[1]);
    }
    ck_assert_int_eq(table.row_count, COUNT(right));
}
END_TEST

START_TEST(what_the_vendor_refuses_or_warns_of_is_refused)
{
    vector_table table;
    int refused = 0;
    for (table_open(&table, "tests/data/isa/rejected.tsv"); table_next(&table);) {
        bool is_vendors_fault = strstr(table.columns[1], "llama");
        char source[LONGEST_ROW];
        program_image image;
        aries_error error;
        packets_to_source("", table.columns[0], source);
        REQUIRE(assemble(source, IRAM, &image, &error) == is_vendors_fault, "%s", table.columns[0]);
        refused += !is_vendors_fault;
        image_free(&image);
    }
    ck_assert_int_eq(refused, 190);
}
END_TEST

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(included_file_is_found_beside_its_includer_and_named_in_errors)
{
    char folder[] = "/tmp/aries-include-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    char outer[64];
    char inner[64];
    char source[128];
    snprintf(outer, sizeof outer, "%s/outer.i", folder);
    snprintf(inner, sizeof inner, "%s/inner.i", folder);
    snprintf(source, sizeof source, ".include \"%s\"\n.dc.b n", outer);
    write_file(outer, ".include \"inner.i\"");
    write_file(inner, "n = 7");
    require_bytes(source, IRAM, "07");

    program_image image;
    aries_error error;
    write_file(inner, "\n.include \"inner.i\"");
    ck_assert(!assemble(source, IRAM, &image, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "inner.i:2:1: error: includes and macros are nested"));
    ck_assert_int_eq(unlink(outer) | unlink(inner) | rmdir(folder), 0);
}
END_TEST

START_TEST(deep_brackets_are_refused)
{
    char source[4096] = ".dc.b ";
    memset(source + strlen(source), '(', 4000);
    program_image image;
    aries_error error;
    ck_assert(!assemble(source, IRAM, &image, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "deep"));
}
END_TEST

START_TEST(damaged_source_is_assembled_or_refused_with_its_place)
{
    static const char junk[] = "{}()[],#:`\"\\\n.=-$19rv<>/*\0\xff";
    uint32_t seed = 5;
    for (int turn = 0; turn < 10000; turn++) {
        char text[256];
        const char *original = MEANINGS[turn % COUNT(MEANINGS)].source;
        size_t size = (size_t)snprintf(text, sizeof text, "%s", original);
        for (int i = 0; i < 2; i++)
            text[next_random(&seed) % size] = junk[next_random(&seed) % (sizeof junk - 1)];
        program_image image;
        aries_error error;
        if (!asm_assemble(&(asm_source){.name = "t.s", .text = text, .size = size}, &image, &error))
            REQUIRE(strstr(error.message, "t.s:") == error.message, "%s", error.message);
        image_free(&image);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("language");
    TCase *tests = suite_case(suite, "language");
    tcase_add_loop_test(tests, source_gives_these_bytes, 0, COUNT(MEANINGS));
    tcase_add_loop_test(tests, error_names_the_line_and_the_cause, 0, COUNT(ERRORS));
    tcase_add_test(tests, the_vendors_oddities_get_the_right_bytes_or_an_error);
    tcase_add_test(tests, what_the_vendor_refuses_or_warns_of_is_refused);
    tcase_add_test(tests, included_file_is_found_beside_its_includer_and_named_in_errors);
    tcase_add_test(tests, deep_brackets_are_refused);
    tcase_add_test(tests, damaged_source_is_assembled_or_refused_with_its_place);
    return suite;
}

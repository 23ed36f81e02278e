/*
 * The COFF records that rocks.cof lacks: bit-fields, unions, registers, blocks, headers and overlays. The program is
 * assembly in the style of optimised C, and its records are written here as the SDK's compiler and linker write them.
 */
#include "emu/aries.h"
#include "isa/base/bytes.h"
#include "isa/object/coff_layout.h"
#include "tests/support/cli.h"

static const char assembly[] =
    ".segment local_ram\n"
    "flags: .dc.s $f4fa0078\n either: .dc.s $3fc00000\n big: .dc.s 1,2\n"
    "grid: .dc.s 1,2,3,4,5,6\n link: .dc.s either\n .align.v\n unwritten:\n"
    ".segment instruction_ram\n"
    "start: mv_s #$20100800,r31\n mv_s #2,r0\n jsr count,nop\n"
    " mv_s #7,r1\n mv_s #8,r2\n mv_s #9,r3\n st_s r3,(r31)\n jsr variadic,nop\n halt\n nop\n nop\n"
    "count: ld_s rz,r29\n sub #16,r31\n st_v v7,(r31)\n"
    "line_9: mv_s r0,r28\n cmp #0,r0\n bra eq,line_13,nop\n"
    "line_10: sub #1,r0\n jsr count,nop\n"
    "line_13: mv_s r28,r0\n jsr triple,nop\n"
    "line_14: ld_v (r31),v7\n nop\n st_s r29,rz\n rts\n add #16,r31\n nop\n"
    "triple: mv_s r0,r4\n"
    "reuse: mv_s #$20100400,r0\n ld_s (r0),r5\n nop\n st_s r5,(r0)\n"
    "lose: mul #3,r4,>>#0,r4\n nop\n"
    "leave: mv_s r4,r0\n rts nop\n"
    "variadic: sub #16,r31\n { st_v v7,(r31)\n copy r31,r30 }\n rts\n add #16,r31\n nop\n"
    "end:\n"
    ".overlay one\n.origin $20300800\n add #1,r0\n rts nop\n"
    ".overlay two\n.origin $20300800\n add #2,r0\n rts nop\n";

static const char c_file[] = "#include \"triple.h\"\n"
                             "struct flags { unsigned a : 1; int b : 5; unsigned c : 12; char d; } flags;\n"
                             "union either *link;\n"
                             "typedef union either { int i; float f; } either_t;\n"
                             "long long big;\n"
                             "int grid[2][3];\n"
                             "int count(int n)\n"
                             "{\n"
                             "    if (n) {\n"
                             "        int less = n - 1;\n"
                             "        count(less);\n"
                             "    }\n"
                             "    return triple(n);\n"
                             "}\n";

static const char header[] = "static int triple(int v)\n{\n    return 3 * v;\n}\n";

enum {
    CHAR = 2,
    LONG = 5,
    FLOAT = 6,
    UNSIGNED = 14,
    POINTER = 0x10,
    FUNCTION = 0x20,
    TWO_ARRAYS = 0xf0,
    DEBUGGING = -2
};
enum { MOST_BYTES = 8192 };

static struct {
    aries_program *program;
    uint8_t symbols[MOST_BYTES], strings[MOST_BYTES], lines[MOST_BYTES];
    uint32_t symbol_count, strings_size, line_count;
} made;

static uint32_t at(const char *label)
{
    uint32_t value = 0;
    ck_assert_msg(aries_program_symbol(made.program, label, &value), "no label %s", label);
    return value;
}

static uint32_t symbol(const char *name, uint32_t value, int section, unsigned type, unsigned class)
{
    uint8_t *record = made.symbols + made.symbol_count * SYMBOL_BYTES;
    isa_put_bytes(record + SYMBOL_STRING, 4, made.strings_size);
    isa_put_bytes(record + SYMBOL_VALUE, 4, value);
    isa_put_bytes(record + SYMBOL_SECTION, 2, (uint32_t)section);
    isa_put_bytes(record + SYMBOL_TYPE, 2, type);
    record[SYMBOL_CLASS] = (uint8_t) class;
    made.strings_size += (uint32_t)sprintf((char *)made.strings + made.strings_size, "%s", name) + 1;
    return made.symbol_count++;
}

/* Its first three words. */
static uint8_t *auxiliary(uint32_t first, uint32_t second, uint32_t third)
{
    uint8_t *record = made.symbols + made.symbol_count++ * SYMBOL_BYTES;
    record[SYMBOL_AUXILIARIES - SYMBOL_BYTES] = 1;
    isa_put_bytes(record, 4, first);
    isa_put_bytes(record + 4, 4, second);
    isa_put_bytes(record + 8, 4, third);
    return record;
}

static void line(uint32_t address, uint32_t number)
{
    isa_put_bytes(made.lines + made.line_count * LINE_BYTES, 4, address);
    isa_put_bytes(made.lines + made.line_count++ * LINE_BYTES + LINE_NUMBER, 4, number);
}

static void mark(const char *name, unsigned class, const char *label, uint32_t number)
{
    symbol(name, at(label), IS_ABSOLUTE, TYPE_NONE, class);
    auxiliary(0, number << 16, 0);
}

static void bit_field(const char *name, unsigned type, uint32_t first, uint32_t bits)
{
    symbol(name, first, IS_ABSOLUTE, type, CLASS_BIT_FIELD);
    auxiliary(0, bits, 0);
}

static void describe_functions(int text)
{
    line(symbol("_count", at("count"), text, FUNCTION | TYPE_INT, CLASS_EXTERNAL), 0);
    auxiliary(0, at("triple") - at("count"), 0);
    mark(".bf", CLASS_FUNCTION, "count", 8);
    symbol("_n", 28, IS_ABSOLUTE, TYPE_INT, CLASS_REGISTER_ARGUMENT);
    mark(".bb", CLASS_BLOCK, "line_10", 3);
    symbol("_less", 0, IS_ABSOLUTE, TYPE_INT, CLASS_REGISTER);
    mark(".eb", CLASS_BLOCK, "line_13", 5);
    mark(".ef", CLASS_FUNCTION, "line_14", 7);
    line(at("line_9"), 2);
    line(at("line_10"), 4);
    line(at("line_13"), 6);
    line(at("line_14"), 7);

    line(symbol("_triple", at("triple"), text, FUNCTION | TYPE_INT, CLASS_STATIC), 0);
    auxiliary(0, at("variadic") - at("triple"), 0);
    mark(".bf", CLASS_FUNCTION, "triple", 2);
    symbol("_v", 0, IS_ABSOLUTE, TYPE_INT, CLASS_REGISTER_ARGUMENT);
    mark(".ef", CLASS_FUNCTION, "leave", 3);
    line(at("reuse"), 2);
    line(at("leave"), 3);

    /* It returns a struct, whose address takes r0, and its last named argument is on the stack. */
    line(symbol("_variadic", at("variadic"), text, FUNCTION | TYPE_STRUCT, CLASS_EXTERNAL), 0);
    auxiliary(0, at("end") - at("variadic"), 0);
    mark(".bf", CLASS_FUNCTION, "variadic", 20);
    symbol("_first", (uint32_t)-4, IS_ABSOLUTE, TYPE_INT, CLASS_ARGUMENT);
    symbol("_last", 16, IS_ABSOLUTE, TYPE_INT, CLASS_ARGUMENT);
    mark(".ef", CLASS_FUNCTION, "end", 1);
}

static void section(const char *name, uint32_t address, int number, uint32_t size)
{
    symbol(name, address, number, TYPE_NONE, CLASS_STATIC);
    auxiliary(size, 0, 0);
}

static void describe(int text, int data, int one, int two)
{
    symbol(".file", 0, DEBUGGING, TYPE_NONE, CLASS_FILE);
    memcpy(auxiliary(0, 0, 0), "count.c", sizeof "count.c");
    symbol("gcc2_compiled.", at("count"), text, TYPE_INT, CLASS_STATIC);
    uint32_t flags = symbol("_flags", 0, DEBUGGING, TYPE_STRUCT, CLASS_STRUCT_TAG);
    bit_field("_a", UNSIGNED, 0, 1);
    bit_field("_b", TYPE_INT, 1, 5);
    bit_field("_c", UNSIGNED, 6, 12);
    symbol("_d", 3, IS_ABSOLUTE, CHAR, CLASS_STRUCT_MEMBER);
    symbol(".eos", 4, IS_ABSOLUTE, TYPE_NONE, CLASS_END_OF_MEMBERS);
    uint32_t either = symbol("_either", 0, DEBUGGING, TYPE_UNION, CLASS_UNION_TAG);
    symbol("_i", 0, IS_ABSOLUTE, TYPE_INT, CLASS_UNION_MEMBER);
    symbol("_f", 0, IS_ABSOLUTE, FLOAT, CLASS_UNION_MEMBER);
    symbol(".eos", 4, IS_ABSOLUTE, TYPE_NONE, CLASS_END_OF_MEMBERS);
    symbol("_either_t", 0, DEBUGGING, TYPE_UNION, CLASS_TYPEDEF);
    auxiliary(either, 4, 0);
    describe_functions(text);
    section(".text", at("count"), text, at("end") - at("count"));
    section(".data", at("flags"), data, at("unwritten") - at("flags"));

    /* A second object file, whose overlays are its first and second sections */
    symbol(".file", 0, DEBUGGING, TYPE_NONE, CLASS_FILE);
    symbol("in_one", 0x20300800, IS_ABSOLUTE, 1, CLASS_STATIC);
    section(".one", 0x20300800, one, 4);
    section(".two", 0x20300800, two, 4);

    symbol("in_two", 0x20300800, IS_ABSOLUTE, 2, CLASS_EXTERNAL);
    symbol("leave", at("leave"), text, TYPE_INT, CLASS_EXTERNAL);
    symbol("_flags", at("flags"), data, TYPE_STRUCT, CLASS_EXTERNAL);
    auxiliary(flags, 4, 0);
    symbol("_link", at("link"), data, POINTER | TYPE_UNION, CLASS_EXTERNAL);
    symbol("_big", at("big"), data, LONG, CLASS_EXTERNAL);
    symbol("_grid", at("grid"), data, TWO_ARRAYS | TYPE_INT, CLASS_EXTERNAL);
    auxiliary(0, 24, 2 << 16 | 3);
}

static uint8_t *section_header(uint8_t *file, int number)
{
    return file + FILE_BYTES + isa_get16(file + FILE_OPTIONAL_SIZE) + (number - 1) * SECTION_BYTES;
}

static int section_number(uint8_t *file, uint32_t address, int after)
{
    int index = after;
    while (isa_get32(section_header(file, index + 1) + SECTION_RUN) != address)
        index++;
    return index + 1;
}

static void make_program(void)
{
    aries_error error;
    cli_write_text("count.s", assembly);
    cli_write_text("count.c", c_file);
    cli_write_text("triple.h", header);
    cli_result assembled = ARIES("as", "count.s", "-o", "count.cof");
    ck_assert_msg(assembled.status == 0, "%s", assembled.err.text);
    made.program = aries_program_open("count.cof", &error);
    made.strings_size = STRINGS_SIZE_BYTES;
    cli_file plain = cli_read("count.cof");
    uint8_t *bytes = (uint8_t *)plain.text;
    int text = section_number(bytes, at("start"), 0);
    int one = section_number(bytes, 0x20300800, 0);
    describe(text, section_number(bytes, at("flags"), 0), one, section_number(bytes, 0x20300800, one));
    aries_program_free(made.program);

    uint32_t size = isa_get32(bytes + FILE_SYMBOLS);
    isa_put_bytes(section_header(bytes, text) + SECTION_LINES, 4, size);
    isa_put_bytes(section_header(bytes, text) + SECTION_LINE_COUNT, 4, made.line_count);
    isa_put_bytes(bytes + FILE_SYMBOLS, 4, size + made.line_count * LINE_BYTES);
    isa_put_bytes(bytes + FILE_SYMBOL_COUNT, 4, made.symbol_count);
    isa_put_bytes(made.strings, 4, made.strings_size);
    FILE *file = fopen("count.cof", "w");
    fwrite(bytes, 1, size, file);
    fwrite(made.lines, LINE_BYTES, made.line_count, file);
    fwrite(made.symbols, SYMBOL_BYTES, made.symbol_count, file);
    fwrite(made.strings, 1, made.strings_size, file);
    ck_assert_int_eq(fclose(file), 0);
}

static const struct {
    const char *script, *answer;
} dialogues[] = {
    {"p flags", "{a = 1, b = -3, c = 1000, d = 120 'x'}\n"},
    {"set flags.b = 9\n set flags.c = -1\n p flags", "{a = 1, b = 9, c = 4095, d = 120 'x'}\n"},
    {"p flags.a - 2", " = -1\n"},
    {"p *link", "{i = 1069547520, f = 1.5}\n"},
    {"p ((either_t *)&grid)->i", " = 1\n"},
    {"p big", "big = 4294967298\n"},
    {"p grid\n whatis grid[1]", "{{1, 2, 3}, {4, 5, 6}}\ntype = int [3]\n"},
    {"break triple.h:3\n c", "triple (v=0) at triple.h:3\n3\t    return 3 * v;\n"},
    {"break triple.h:3\n c\n bt",
     "in count (n=0) at count.c:13\n#2  $20300030 in count (n=1) at count.c:11\n#3  $20300030 in count (n=2)"},
    {"break triple.h:3\n c\n c\n step 4 packets\n info args", "v = 1\n"},
    {"break leave\n c\n c\n info args", "v = <optimised out>\n"},
    {"break count.c:9 if n == 1\n c\n info locals", "No locals.\n"},
    {"break count.c:11\n c\n stepi\n info locals", "less = 1\n"},
    {"break count.c:13\n c\n up\n info locals", "less = <optimised out>\n"},
    {"break count.c:13\n c\n delete\n up 2\n set n = 5\n finish", "Value returned = 15\n"},
    {"break count.c:11\n c\n delete\n next", "count (n=2) at count.c:13\n"},
    {"break count.c:14 if n == 2\n c\n reverse-next 2", "count (n=2) at count.c:11\n"},
    {"break variadic\n c\n info args", "first = 7\nlast = 9\n"},
    {"break in_one\n break in_two\n info breakpoints", "<in_one>\nBreakpoint 2 at $20300800 <in_two>\n"},
};

START_TEST(a_script_gets_its_answer)
{
    make_program();
    cli_write_text("commands", dialogues[_i].script);
    cli_result run = ARIES("debug", "--bare", "count.cof", "--script", "commands");
    ck_assert_msg(run.status == 0 && !run.err.size, "%s", run.err.text);
    ASSERT_MENTIONS(run.out, dialogues[_i].answer);
}
END_TEST

START_TEST(a_finding_names_its_function_with_the_arguments)
{
    make_program();
    ASSERT_MENTIONS(ARIES("check", "--bare", "count.cof").out, ", in triple (v=0) at triple.h:3\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("C records");
    TCase *tests = cli_case(suite, "C records");
    tcase_add_loop_test(tests, a_script_gets_its_answer, 0, COUNT(dialogues));
    tcase_add_test(tests, a_finding_names_its_function_with_the_arguments);
    return suite;
}

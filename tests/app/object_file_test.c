/* Relocatable COFF from `aries as` and aries-llama. The numbers are those that the SDK's llama writes. */
#include "isa/base/bytes.h"
#include "tests/packaging/shell.h"
#include "tests/support/guest.h"

#include <string.h>

enum { HEADER = 20, SECTION = 44, RELOCATION = 14, LINE = 10, SYMBOL = 18, OF_SECTION = 1, OF_SYMBOL = 2 };

static const uint8_t *file;

static void read_object(const char *path)
{
    file = (const uint8_t *)cli_read(path).text;
    ck_assert_uint_eq(isa_get16(file), 0x121);
}

static void assemble(const char *source)
{
    cli_write_text("a.s", source);
    cli_result result = ARIES("as", "--cache", "a.s", "-o", "a.o");
    ck_assert_msg(result.status == 0 && result.err.size == 0, "%s", result.err.text);
    read_object("a.o");
}

static const uint8_t *section(size_t number)
{
    return file + HEADER + (number - 1) * SECTION;
}

/* What the field at that offset of a section's header points to. */
static const uint8_t *part_of(size_t number, size_t field)
{
    return file + isa_get32(section(number) + field);
}

static const uint8_t *symbol_at(size_t index)
{
    return file + isa_get32(file + 8) + index * SYMBOL;
}

static const char *name_at(size_t index)
{
    return (const char *)symbol_at(isa_get32(file + 12)) + isa_get32(symbol_at(index) + 4);
}

static size_t index_of(const char *name)
{
    size_t index = 0;
    while (index < isa_get32(file + 12) && strcmp(name_at(index), name) != 0)
        index += 1U + symbol_at(index)[17];
    ck_assert_msg(index < isa_get32(file + 12), "there is no symbol %s", name);
    return index;
}

static void assert_symbol(const char *name, uint32_t value, int section_number, int storage_class)
{
    const uint8_t *symbol = symbol_at(index_of(name));
    ck_assert_uint_eq(isa_get32(symbol + 8), value);
    ck_assert_int_eq((int16_t)isa_get16(symbol + 12), section_number);
    ck_assert_int_eq(symbol[16], storage_class);
}

static const struct {
    const char *source, *words;
    uint32_t offset;
    uint8_t type;
} fields[] = {
    {".dc.s 1,ext+8", "0000000100000000", 4, 0},
    {".nocache\n.segment iram\njsr ext+8,nop", "9220bc00", 0, 1},
    {"add #ext+8,r0", "880000000400", 0, 2},
    {"and #ext+8,r1", "880000009801b321", 0, 2},
    {"ld_b ext+8,r0", "9400b000", 0, 3},
    {"ld_p ext+8,v0", "9402b300", 0, 4},
    {"st_s r0,ext+8", "9400ba00", 0, 5},
    {"ld_sv ext+8,v0", "9400b300", 0, 6},
    {"st_v v0,ext+8", "9401bb00", 0, 7},
    {"mv_s #8+ext,r0", "88000000dc00", 0, 8},
    {"st_s #ext+8,$20100010", "880000089420be00", 0, 9},
    {"mvr #ext+8,rx", "88000000f800", 0, 10},
    {"jmp eq,ext+8,nop", "880000009080ba00", 0, 11},
    {"cmp r1,#ext+8", "880000009820b280", 0, 12},
    {"or #ext+8,>>r2,r1", "880000009822b560", 0, 13},
    {"nop\n{ add #ext+8,r0\n mv_s r1,r2 }", "81005841880000000400", 4, 2},
};

START_TEST(each_kind_of_field_gets_its_relocation)
{
    assemble(fields[_i].source);
    for (size_t i = 0; fields[_i].words[2 * i]; i++)
        ck_assert_mem_eq(guest_text("%02x", part_of(1, 20)[i]), fields[_i].words + 2 * i, 2);
    ck_assert_uint_eq(isa_get32(section(1) + 32), 1);
    const uint8_t *relocation = part_of(1, 24);
    ck_assert_uint_eq(isa_get32(relocation), fields[_i].offset);
    ck_assert_uint_eq(isa_get32(relocation + 4), index_of("ext"));
    ck_assert_uint_eq(relocation[8], fields[_i].type);
    ck_assert_uint_eq(relocation[9], OF_SYMBOL);
    ck_assert_uint_eq(isa_get32(relocation + 10), 8);
}
END_TEST

START_TEST(labels_go_by_their_sections_and_differences_need_no_linker)
{
    assemble("first:: nop\nlast: bra first,nop\n.data\n.dc.s last-first,last\n.export N\nN = 5\n.comm area,24,8\n"
             ".overlay over\n.origin $20300100\nfixed: nop\n");
    ck_assert_uint_eq(isa_get32(section(1) + 32), 0);
    ck_assert_uint_eq(isa_get16(section(1) + 40), 32);
    ck_assert_uint_eq(isa_get32(part_of(2, 20)), 2);
    ck_assert_uint_eq(isa_get32(section(2) + 32), 1);
    ck_assert_mem_eq(part_of(2, 24), ((uint8_t[]){0, 0, 0, 4, 0, 0, 0, 1, 0, OF_SECTION, 0, 0, 0, 2}), RELOCATION);
    ck_assert_uint_eq(isa_get32(section(3) + 12), 0x20300100);
    assert_symbol("first", 0, 1, 2);
    assert_symbol("last", 2, 1, 3);
    assert_symbol("N", 5, -1, 2);
    assert_symbol("area", 0x30000018, 0, 2);
    assert_symbol("fixed", 0x20300100, -1, 3);
}
END_TEST

START_TEST(the_label_after_included_bytes_is_their_end)
{
    cli_write_text("three", "abc");
    assemble(".data\n.binclude \"three\"\nend::\n");
    assert_symbol("end", 3, 1, 2);
}
END_TEST

static const struct {
    const char *source, *message;
} refusals[] = {
    {"here: mv_s #here>>2,r0", "all that it can do is add a number"},
    {"mv_s #ext+other,r0", "all that it can do is add a number"},
    {"here: mv_s #ext-here,r0", "all that it can do is add a number"},
    {"mv_s #fix(ext,16),r0", "all that it can do is add a number"},
    {".ds.b ext", "only the linker knows 'ext'"},
    {".dc.w ext", "needs a 32-bit integer"},
    {"asl #ext,r0", "cannot put one in this operand of 'asl'"},
    {"st_s #1,ext", "cannot put one in this operand of 'st_s'"},
    {"bra ext,nop", "bra cannot reach 'ext'"},
    {"bra far,nop\n.segment other\nfar: nop", "bra cannot leave the segment 'text'"},
    {"bra $80010000,nop", "bra cannot leave the segment 'text'"},
    {".export alias\nalias = ext + 4", "'alias' cannot be exported"},
    {"jmp `nowhere,nop", "is not defined"},
    {".dc.s ext,(", "error"},
    {".def _x; .val 4; .shape 3; .endef", "a debug record has no .shape"},
};

START_TEST(what_the_linker_cannot_do_is_refused)
{
    cli_write_text("a.s", refusals[_i].source);
    cli_result result = ARIES("as", "--cache", "a.s", "-o", "a.o");
    ck_assert_int_eq(result.status, 2);
    ASSERT_MENTIONS(result.err, refusals[_i].message);
    ck_assert_int_ne(access("a.o", F_OK), 0);
}
END_TEST

static void assert_line(size_t place, size_t offset, uint32_t line)
{
    ck_assert_uint_eq(isa_get32(part_of(1, 28) + place * LINE), offset);
    ck_assert_uint_eq(isa_get32(part_of(1, 28) + place * LINE + 4), line);
}

START_TEST(lines_follow_the_files_that_they_are_in)
{
    cli_write_text("a-name-of-more-than-14.s", "\n\nnop\n");
    assemble("nop\n.include \"a-name-of-more-than-14.s\"\nnop\n");
    ck_assert_str_eq((const char *)symbol_at(1), "a.s");
    ck_assert_str_eq((const char *)symbol_at(4), "-than-14.s");
    const uint32_t expected[][2] = {{0, 0}, {0, 1}, {2, 0}, {2, 3}, {0, 0}, {4, 3}};
    ck_assert_uint_eq(isa_get32(section(1) + 36), COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_line(i, expected[i][0], expected[i][1]);
}
END_TEST

START_TEST(the_compilers_records_describe_its_functions_and_types)
{
    assemble(".file \"rock.c\"\ngcc2_compiled.:\nnop\n"
             ".def _rock; .scl 10; .type 8; .size 12; .endef\n"
             ".def _at; .val 0; .scl 8; .dim 3,2; .size 12; .type 243; .endef\n"
             ".def .eos; .val 12; .scl 102; .tag _rock; .size 12; .endef\n"
             ".def _move; .val _move; .scl 2; .type 36; .endef\n.export _move\n_move:\n"
             ".def .bf; .val .; .scl 101; .line 7; .endef\n"
             ".def _it; .val -8; .scl 9; .tag _rock; .size 12; .type 24; .endef\n"
             "nop\n.ln 2\nL1: nop\n.def .ef; .val .; .scl 101; .line 3; .endef\nnop\n"
             ".def _move; .val .; .scl -1; .endef\n");
    ck_assert_str_eq((const char *)symbol_at(1), "rock.c");
    ck_assert_uint_eq(index_of("gcc2_compiled."), 2);
    assert_symbol("_rock", 0, -2, 10);
    assert_symbol("_move", 2, 1, 2);
    assert_symbol("_it", (uint32_t)-8, -1, 9);
    assert_symbol(".ef", 6, 1, 101);
    ck_assert_uint_eq(isa_get32(symbol_at(index_of("_rock") + 1) + 12), index_of("_move"));
    ck_assert_uint_eq(isa_get32(symbol_at(index_of("_at") + 1) + 8), 3 << 16 | 2);
    ck_assert_uint_eq(isa_get32(symbol_at(index_of("_it") + 1)), index_of("_rock"));
    ck_assert_uint_eq(isa_get16(symbol_at(index_of(".bf") + 1) + 4), 7);
    const uint8_t *function = symbol_at(index_of("_move") + 1);
    ck_assert_uint_eq(isa_get32(function + 4), 6);
    ck_assert_ptr_eq(file + isa_get32(function + 8), part_of(1, 28));
    ck_assert_uint_eq(isa_get32(function + 12), index_of(".ef") + 2);
    assert_line(0, index_of("_move"), 0);
    assert_line(1, 4, 2);
}
END_TEST

START_TEST(a_name_that_ends_in_o_never_gets_a_program)
{
    cli_write_text("a.s", ".cache\n.text\nnop\n");
    ck_assert_int_eq(ARIES("as", "a.s", "--format", "coff", "-o", "a.O").status, 0);
    read_object("a.O");
    ck_assert_int_eq(ARIES("as", "a.s", "--object", "-o", "named.cof").status, 0);
    read_object("named.cof");
    ck_assert_int_eq(ARIES("as", "a.s", "--format", "elf", "-o", "b.o").status, 2);
    ck_assert_int_eq(ARIES("as", "a.s", "--origin", "0x80010000", "-o", "b.o").status, 2);
    ck_assert_int_ne(access("b.o", F_OK), 0);
}
END_TEST

START_TEST(a_librarys_index_leads_to_its_member)
{
    cli_write_text("a.s", ".cache\n.text\n_offered:: jmp _wanted,nop\nprivate: nop\n");
    ck_assert_int_eq(ARIES("as", "a.s", "-o", "liba.a").status, 0);
    const uint8_t *index = (const uint8_t *)cli_read("liba.a").text + 68;
    ck_assert_uint_eq(isa_get32(index), 1);
    ck_assert_str_eq((const char *)index + 8, "_offered");
    ck_assert_uint_eq(isa_get16(index - 68 + isa_get32(index + 4) + 60), 0x121);
    shell_run("ar p liba.a >member.o");
    read_object("member.o");
    assert_symbol("_wanted", 0, 0, 2);
}
END_TEST

START_TEST(llamas_flags_give_the_same_as_the_options)
{
    cli_write_text("a.s", ".include \"b.i\"\nmv_s #X+Y+Z,r0\njsr ext,nop\n");
    cli_write_text("z.i", "Z = 4\n");
    cli_file out = shell_run("PATH=$(cd \"$PROJECT\"; realpath $(dirname " ARIES_COMMAND ")):$PATH\n"
                             "mkdir 'in c'; echo 'Y = 2' >'in c/b.i'\n"
                             "aries as --object --cache -I 'in c' -D X=1 z.i a.s -o expected\n"
                             "aries-llama -fcoff -nologo -c -g '-Iin c' -DX=1 -i z.i -o a.o a.s; cmp a.o expected\n"
                             "aries-llama -I 'in c' -D X=1 -o a.o a.s -iz.i; cmp a.o expected\n"
                             "aries-llama -M -fcoff -c -I 'in c' -o b.o a.s -DX=1 -DZ=1; test ! -e b.o\n"
                             "aries-llama -fmpo a.s 2>&1 || echo $?");
    ASSERT_MENTIONS(out, "b.o: a.s in\\ c/b.i\naries: -fmpo is not among the flags");
    ASSERT_MENTIONS(out, "\n2\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("object_file");
    TCase *tests = cli_case(suite, "object_file");
    tcase_add_loop_test(tests, each_kind_of_field_gets_its_relocation, 0, COUNT(fields));
    tcase_add_test(tests, labels_go_by_their_sections_and_differences_need_no_linker);
    tcase_add_test(tests, the_label_after_included_bytes_is_their_end);
    tcase_add_loop_test(tests, what_the_linker_cannot_do_is_refused, 0, COUNT(refusals));
    tcase_add_test(tests, lines_follow_the_files_that_they_are_in);
    tcase_add_test(tests, the_compilers_records_describe_its_functions_and_types);
    tcase_add_test(tests, a_name_that_ends_in_o_never_gets_a_program);
    tcase_add_test(tests, a_librarys_index_leads_to_its_member);
    tcase_add_test(tests, llamas_flags_give_the_same_as_the_options);
    return suite;
}

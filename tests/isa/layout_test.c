/* Where the assembler puts things: forms that grow, padding, and segments. */
#include "tests/isa/helpers.h"

static const uint32_t CACHED = 0x80010000;

static isa_packet packet_at(const image_section *section, uint32_t address)
{
    uint32_t offset = address - section->run_address;
    isa_packet packet;
    REQUIRE(offset < section->size &&
                isa_decode(section->bytes + offset, section->size - offset, &packet) == ISA_DECODED,
            "no packet at %08x", address);
    return packet;
}

static void require_packets_fit(const image_section *section, bool is_cached)
{
    for (uint32_t address = section->run_address; address - section->run_address < section->size;) {
        uint32_t length = packet_at(section, address).length;
        REQUIRE(address % 8 + length <= 16 && (!is_cached || address % 32 + length <= 32), "packet at %08x", address);
        address += length;
    }
}

static const struct {
    const char *branch;
    int gap, length;
} BRANCHES[] = {
    {"bra eq,far", 122, 2}, {"bra eq,far", 124, 4}, {"bra eq,far", 16376, 4}, {"bra eq,far", 16380, 6},
    {"bra far", 1018, 2},   {"bra far", 1020, 4},   {"bra far,nop", 0, 4},    {"bra vs,far", 0, 4},
};

START_TEST(branch_takes_the_shortest_form_that_reaches)
{
    char source[64];
    snprintf(source, sizeof source, "%s\n.ds.b %d\nfar: nop", BRANCHES[_i].branch, BRANCHES[_i].gap);
    program_image image = assemble_or_fail(source, IRAM);
    isa_packet packet = packet_at(image.sections, IRAM);
    ck_assert_int_eq(packet.length, BRANCHES[_i].length);
    ck_assert_uint_eq(IRAM + packet.unit[ISA_ECU].a.value, symbol_value(&image, "far"));
    image_free(&image);
}
END_TEST

/* Each branch is at the limit of its short form and spans the next, so they grow one after another from the last. */
START_TEST(growth_of_one_branch_spreads_along_a_chain)
{
    enum { CHAIN = 20 };
    char source[LONGEST_ROW] = "";
    char *end = source;
    for (int i = 0; i < CHAIN; i++)
        end += sprintf(end, "b%d: bra eq,t%d\nt%d: .ds.b 122\n", i, i + 1, i);
    sprintf(end, ".ds.b 4\nt%d: nop", CHAIN);
    program_image image = assemble_or_fail(source, IRAM);
    for (int i = 0; i < CHAIN; i++) {
        char name[16];
        snprintf(name, sizeof name, "b%d", i);
        uint32_t address = symbol_value(&image, name);
        isa_packet packet = packet_at(image.sections, address);
        snprintf(name, sizeof name, "t%d", i + 1);
        ck_assert_int_eq(packet.length, 4);
        ck_assert_uint_eq(address + packet.unit[ISA_ECU].a.value, symbol_value(&image, name));
    }
    image_free(&image);
}
END_TEST

START_TEST(form_that_would_flip_for_ever_stays_long)
{
    require_bytes("a: mv_s #18-(b-a),r0\nb:", IRAM, "940e b600");
}
END_TEST

START_TEST(forward_constant_takes_the_short_form)
{
    require_bytes("mv_s #size,r0\na: nop\nb:\nsize = b-a", IRAM, "dc02 8100");
}
END_TEST

START_TEST(padding_is_the_vendors)
{
    vector_table table;
    int cached_matches = 0;
    for (table_open(&table, "tests/data/isa/sequences.tsv"); table_next(&table);) {
        bool is_cached = strcmp(table.columns[1], "cache") == 0;
        char source[LONGEST_ROW];
        packets_to_source(is_cached ? ".cache" : "", table.columns[2], source);
        program_image image = assemble_or_fail(source, hex_number(table.columns[0]));
        require_packets_fit(image.sections, is_cached);
        bool matches = section_holds(image.sections, table.columns[3]);
        REQUIRE(matches || is_cached, "%s", table.columns[2]);
        cached_matches += matches && is_cached;
        image_free(&image);
    }
    ck_assert_int_eq(table.row_count, 515);
    /* In two, the vendor splits the same number of pads differently between a packet and a nop. */
    ck_assert_int_ge(cached_matches, 318);
}
END_TEST

static const char *const SIZED_PACKETS[] = {
    "add r1,r2\n",
    "mv_s #$12345,r3\n",
    "{ add #$12345,r1,r2\nmirror r3,r4\n}\n",
    "{ add #$12345,r1,r2\nmirror r3,r4\nrange rx\n}\n",
    "{ add #$12345,r1,r2\nmirror r3,r4\naddm r5,r6,r7\n}\n",
    "rts eq\n",
    "{ add #$12345,r1,r2\nmirror r3,r4\nrts eq\n}\n",
};

START_TEST(padding_never_puts_a_nop_in_a_delay_slot)
{
    uint32_t seed = 3;
    int nops = 0;
    for (int turn = 0; turn < 1000; turn++) {
        char source[LONGEST_ROW] = ".cache\n";
        char *end = source + strlen(source);
        for (int i = 0; i < 12; i++)
            end = stpcpy(end, SIZED_PACKETS[next_random(&seed) % COUNT(SIZED_PACKETS)]);
        program_image image = assemble_or_fail(source, CACHED + 2 * (uint32_t)(turn % 16));
        const image_section *code = image.sections;
        require_packets_fit(code, true);
        int slots_left = 0;
        for (uint32_t address = code->run_address; address < code->run_address + code->size;) {
            isa_packet packet = packet_at(code, address);
            REQUIRE(packet.instruction_count > 0 || slots_left <= 0, "at %08x in:\n%s", address, source);
            nops += packet.instruction_count == 0;
            slots_left = packet.unit[ISA_ECU].operation == ISA_OP_RTS ? 2 : slots_left - 1;
            address += packet.length;
        }
        image_free(&image);
    }
    ck_assert_int_gt(nops, 0);
}
END_TEST

START_TEST(jump_table_has_eight_byte_entries_in_cached_code)
{
    program_image image = assemble_or_fail(".cache\n.macro entry to\nbra to,nop\n.align 8\n.mend\n"
                                           "entry near\nentry far\nentry near\nentry far\nentry near\n"
                                           "near: { add #$12345,r1,r2\nmirror r3,r4\naddm r5,r6,r7 }\n"
                                           ".ds.b 40000\nfar: nop",
                                           CACHED);
    for (uint32_t i = 0; i < 5; i++)
        ck_assert_uint_eq(CACHED + 8 * i + packet_at(image.sections, CACHED + 8 * i).unit[ISA_ECU].a.value,
                          symbol_value(&image, i % 2 ? "far" : "near"));
    image_free(&image);
}
END_TEST

START_TEST(gap_holds_zeros_unless_nops_are_asked_for)
{
    require_bytes("nop\n.align 8,nop\nnop", IRAM, "8100 800080008100 8100");
    require_bytes("jsr (r1),nop\n.align.sv nop\nnop", IRAM, "9221bf00 80008100 8100");
    require_bytes("rts nop\n.align 8\nnop", IRAM, "f231 000000000000 8100");
    require_bytes("rts\nnop\nnop\n.align 8\nnop", IRAM, "f230 8100 8100 0000 8100");
    program_image image = assemble_or_fail(".cache\nnop\n.align 128,nop\nnop", CACHED);
    require_packets_fit(image.sections, true);
    image_free(&image);
}
END_TEST

static const char SEGMENTS[] = "code: nop\n.data\nvalue: .dc.s 1\n.bss\nspace: .ds.s 2\n.text\nmore: nop\n.start more";

START_TEST(data_of_local_code_goes_in_data_ram)
{
    program_image image = assemble_or_fail(SEGMENTS, 0);
    ck_assert_uint_eq(symbol_value(&image, "code"), IRAM);
    ck_assert_uint_eq(symbol_value(&image, "value"), 0x20100000);
    ck_assert_uint_eq(symbol_value(&image, "space"), 0x20100010);
    ck_assert_uint_eq(image.entry, IRAM + 2);
    ck_assert(image.sections[0].is_code && !image.sections[1].is_code);
    ck_assert_ptr_null(image.sections[2].bytes);
    image_free(&image);
}
END_TEST

START_TEST(data_of_external_code_follows_it)
{
    program_image image = assemble_or_fail(SEGMENTS, CACHED);
    ck_assert_uint_eq(symbol_value(&image, "value"), CACHED + 0x10);
    ck_assert_uint_eq(symbol_value(&image, "space"), CACHED + 0x20);
    image_free(&image);
}
END_TEST

START_TEST(named_memories_have_their_own_origins)
{
    program_image image = assemble_or_fail(".segment external_ram\nc: .dc.s 1\n.segment local_ram\nb: .dc.s 1\n"
                                           ".segment instruction_ram\na: nop",
                                           CACHED);
    ck_assert_uint_eq(symbol_value(&image, "a"), IRAM);
    ck_assert_uint_eq(symbol_value(&image, "b"), 0x20100000);
    ck_assert_uint_eq(symbol_value(&image, "c"), 0x40000000);
    ck_assert_uint_eq(image.entry, IRAM);
    image_free(&image);
}
END_TEST

START_TEST(overlays_share_a_run_address_and_are_stored_apart)
{
    program_image image = assemble_or_fail("nop\n.overlay one\n.origin $20300000\na: nop\nnop\n"
                                           ".overlay two\n.origin $20300000\nb: nop",
                                           CACHED);
    ck_assert_uint_eq(symbol_value(&image, "a"), IRAM);
    ck_assert_uint_eq(symbol_value(&image, "b"), IRAM);
    ck_assert_uint_eq(symbol_value(&image, "_one_start"), CACHED + 0x10);
    ck_assert_uint_eq(symbol_value(&image, "_one_size"), 4);
    ck_assert_uint_eq(image.sections[2].load_address, CACHED + 0x20);
    image_free(&image);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("layout");
    TCase *tests = suite_case(suite, "layout");
    tcase_add_loop_test(tests, branch_takes_the_shortest_form_that_reaches, 0, COUNT(BRANCHES));
    tcase_add_test(tests, growth_of_one_branch_spreads_along_a_chain);
    tcase_add_test(tests, form_that_would_flip_for_ever_stays_long);
    tcase_add_test(tests, forward_constant_takes_the_short_form);
    tcase_add_test(tests, padding_is_the_vendors);
    tcase_add_test(tests, padding_never_puts_a_nop_in_a_delay_slot);
    tcase_add_test(tests, jump_table_has_eight_byte_entries_in_cached_code);
    tcase_add_test(tests, gap_holds_zeros_unless_nops_are_asked_for);
    tcase_add_test(tests, data_of_local_code_goes_in_data_ram);
    tcase_add_test(tests, data_of_external_code_follows_it);
    tcase_add_test(tests, named_memories_have_their_own_origins);
    tcase_add_test(tests, overlays_share_a_run_address_and_are_stored_apart);
    return suite;
}

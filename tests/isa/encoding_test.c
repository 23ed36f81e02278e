/* The table, against the vendor assembler's bytes and against itself. */
#include "isa/table.h"
#include "tests/isa/helpers.h"

static const char ENCODINGS[] = "tests/data/isa/encodings.tsv";

enum { ENCODING_COUNT = 12000 };

static isa_packet decode_hex(const char *hex)
{
    uint8_t bytes[LONGEST_ROW];
    size_t size = hex_to_bytes(hex, bytes);
    isa_packet packet;
    REQUIRE(isa_decode(bytes, size, &packet) == ISA_DECODED && packet.length == size, "%s does not decode", hex);
    return packet;
}

static isa_packet decode_source(const char *packets)
{
    char source[LONGEST_ROW];
    packets_to_source("", packets, source);
    program_image image = assemble_or_fail(source, IRAM);
    isa_packet packet;
    ck_assert_int_eq(isa_decode(image.sections[0].bytes, image.sections[0].size, &packet), ISA_DECODED);
    image_free(&image);
    return packet;
}

START_TEST(every_vector_assembles_to_the_vendors_bytes)
{
    vector_table table;
    for (table_open(&table, ENCODINGS); table_next(&table);) {
        char source[LONGEST_ROW];
        packets_to_source("", table.columns[1], source);
        require_bytes(source, hex_number(table.columns[0]), table.columns[2]);
    }
    ck_assert_int_eq(table.row_count, ENCODING_COUNT);
}
END_TEST

START_TEST(every_vector_decodes_and_encodes_again)
{
    vector_table table;
    for (table_open(&table, ENCODINGS); table_next(&table);) {
        isa_packet packet = decode_hex(table.columns[2]);
        uint8_t bytes[ISA_MAX_PACKET_BYTES];
        image_section encoded = {.size = (uint32_t)isa_encode(&packet, bytes), .bytes = bytes};
        REQUIRE(section_holds(&encoded, table.columns[2]), "%s", table.columns[1]);
    }
    ck_assert_int_eq(table.row_count, ENCODING_COUNT);
}
END_TEST

START_TEST(every_vector_prints_as_source_for_the_same_bytes)
{
    vector_table table;
    for (table_open(&table, ENCODINGS); table_next(&table);) {
        isa_packet packet = decode_hex(table.columns[2]);
        uint8_t bytes[ISA_MAX_PACKET_BYTES];
        char text[ISA_MAX_PACKET_TEXT];
        hex_to_bytes(table.columns[2], bytes);
        REQUIRE(asm_source_of_packet(&packet, bytes, hex_number(table.columns[0]), false, text), "%s: %s",
                table.columns[1], text);
    }
    ck_assert_int_eq(table.row_count, ENCODING_COUNT);
}
END_TEST

START_TEST(every_vector_cut_short_is_truncated)
{
    vector_table table;
    for (table_open(&table, ENCODINGS); table_next(&table);) {
        uint8_t bytes[ISA_MAX_PACKET_BYTES];
        isa_packet packet;
        for (size_t size = hex_to_bytes(table.columns[2], bytes); size-- > 0;)
            REQUIRE(isa_decode(bytes, size, &packet) == ISA_TRUNCATED, "%s at %zu", table.columns[2], size);
    }
    ck_assert_int_eq(table.row_count, ENCODING_COUNT);
}
END_TEST

static bool same_operand(isa_operand a, isa_operand b)
{
    return a.kind == b.kind && a.reg == b.reg && a.lanes == b.lanes && a.value == b.value;
}

static bool same_packet(const isa_packet *a, const isa_packet *b)
{
    for (int unit = 0; unit < ISA_UNIT_COUNT; unit++) {
        if (a->unit[unit].form != b->unit[unit].form || a->unit[unit].condition != b->unit[unit].condition)
            return false;
        for (isa_role_index role = 0; role < ISA_ROLE_COUNT; role++)
            if (!same_operand(isa_get_operand(&a->unit[unit], role), isa_get_operand(&b->unit[unit], role)))
                return false;
    }
    return a->length == b->length && a->dec[0] == b->dec[0] && a->dec[1] == b->dec[1];
}

/* Words are steered towards the framing of long forms, which plain random bytes seldom have. */
static void random_words(uint32_t *seed, uint8_t bytes[ISA_MAX_PACKET_BYTES])
{
    for (int i = 0; i < ISA_MAX_PACKET_BYTES; i++)
        bytes[i] = (uint8_t)next_random(seed);
    for (int i = 0; i + 4 <= ISA_MAX_PACKET_BYTES; i += 4) {
        if (next_random(seed) % 2) {
            bytes[i] = (uint8_t)(0x90 | (bytes[i] & 0x0f));
            bytes[i + 2] = (uint8_t)(0xa0 | (bytes[i + 2] & 0x1f));
        }
    }
}

START_TEST(random_bytes_are_refused_or_survive_a_round_trip)
{
    uint32_t seed = 1;
    int decoded = 0;
    for (int turn = 0; turn < 100000; turn++) {
        uint8_t bytes[ISA_MAX_PACKET_BYTES];
        random_words(&seed, bytes);
        isa_packet packet;
        if (isa_decode(bytes, sizeof bytes, &packet) != ISA_DECODED)
            continue;
        decoded++;
        REQUIRE(isa_packet_length(bytes) == packet.length, "the length, in turn %d", turn);
        char text[ISA_MAX_PACKET_TEXT];
        isa_print(&packet, IRAM, text, sizeof text);
        isa_packet again;
        size_t size = isa_encode(&packet, bytes);
        REQUIRE(isa_decode(bytes, size, &again) == ISA_DECODED && same_packet(&packet, &again), "%s", text);
    }
    ck_assert_int_gt(decoded, 30000);
}
END_TEST

static const char *const ILLEGAL[] = {
    "5800 d800",                                    /* MEM twice */
    "7904 f904",                                    /* RCU twice */
    "8800 0000 5c00 8800 0000 0400",                /* two prefixes */
    "8800 0000 0000",                               /* a prefix on a form without one */
    "8800 0000 8100",                               /* a prefix on a pad */
    "9800 0000",                                    /* a bad second word */
    "9800 ba00",                                    /* an unused ALU opcode */
    "9400 b2c0",                                    /* the reserved address base */
    "f2f0",                                         /* a reserved condition */
    "fc00",                                         /* no such unit */
    "8000 8000 8000 8000 8000 8000 8000 8000 8100", /* 18 bytes */
};

START_TEST(malformed_packet_is_illegal)
{
    uint8_t bytes[2 * ISA_MAX_PACKET_BYTES];
    isa_packet packet;
    ck_assert_int_eq(isa_decode(bytes, hex_to_bytes(ILLEGAL[_i], bytes), &packet), ISA_ILLEGAL);
}
END_TEST

#define R(number) ISA_REGISTER_BIT(number)
#define LANES(first, count) (((UINT64_C(1) << (count)) - 1) << (first))

static const struct {
    const char *packet;
    isa_set reads, writes;
} EFFECTS[] = {
    {"add r1,r2", {R(1) | R(2), 0}, {R(2), ISA_N | ISA_Z | ISA_C | ISA_V}},
    {"cmpwc r1,r2", {R(1) | R(2), ISA_C | ISA_Z}, {0, ISA_N | ISA_Z | ISA_C | ISA_V}},
    {"msb r1,r2", {R(1), 0}, {R(2), ISA_Z}},
    {"butt r1,r2,r4", {R(1) | R(2), 0}, {LANES(4, 2), ISA_N | ISA_Z | ISA_C | ISA_V}},
    {"mul r1,r2", {R(1) | R(2) | R(ISA_ACSHIFT), 0}, {R(2), ISA_MV}},
    {"mul_p ru,v1,>>svshift,v2", {R(ISA_RU) | R(ISA_UVCTL) | R(ISA_SVSHIFT) | LANES(4, 3), 0}, {LANES(8, 3), 0}},
    {"ld_p (r1),v1", {R(1) | R(ISA_LINPIXCTL) | R(ISA_CLUTBASE), 0}, {LANES(4, 3), 0}},
    {"st_pz v1,(xy)", {LANES(4, 4) | R(ISA_RX) | R(ISA_RY) | R(ISA_XYBASE) | R(ISA_XYCTL), 0}, {0, 0}},
    {"ld_s (uv),r1", {R(ISA_RU) | R(ISA_RV) | R(ISA_UVBASE) | R(ISA_UVCTL), 0}, {R(1), 0}},
    {"ld_s cc,r1", {0, ISA_ALL_FLAGS}, {R(1), 0}},
    {"st_s #3,rc1", {0, 0}, {R(ISA_RC1), ISA_C1Z}},
    {"push v1,rz", {LANES(4, 3) | R(ISA_RZ) | R(ISA_SP), 0}, {R(ISA_SP), 0}},
    {"pop r1,cc,rzi2,rz", {R(ISA_SP), 0}, {R(1) | R(ISA_RZI2) | R(ISA_RZ) | R(ISA_SP), ISA_ALL_FLAGS}},
    {"addr r1,ry | dec rc0", {R(1) | R(ISA_RY) | R(ISA_RC0), 0}, {R(ISA_RY) | R(ISA_RC0), ISA_C0Z}},
    {"modulo rv", {R(ISA_RV) | R(ISA_UVRANGE), 0}, {R(ISA_RV), ISA_MODGE | ISA_MODMI}},
    {"range ry", {R(ISA_RY) | R(ISA_XYRANGE), 0}, {0, ISA_MODGE | ISA_MODMI}},
    {"jsr gt,(r1)", {R(1), ISA_N | ISA_V | ISA_Z}, {R(ISA_RZ), 0}},
    {"rti mvs,(rzi1)", {R(ISA_RZI1), ISA_MV}, {0, 0}},
};

START_TEST(reads_and_writes_include_what_is_implied)
{
    isa_packet packet = decode_source(EFFECTS[_i].packet);
    ck_assert_uint_eq(packet.reads.registers, EFFECTS[_i].reads.registers);
    ck_assert_uint_eq(packet.reads.flags, EFFECTS[_i].reads.flags);
    ck_assert_uint_eq(packet.writes.registers, EFFECTS[_i].writes.registers);
    ck_assert_uint_eq(packet.writes.flags, EFFECTS[_i].writes.flags);
}
END_TEST

START_TEST(each_dec_counts_as_an_instruction_and_pads_do_not)
{
    ck_assert_int_eq(decode_source("nop").instruction_count, 0);
    ck_assert_int_eq(decode_source("pad | dec rc0 | dec rc1").instruction_count, 2);
    ck_assert_int_eq(decode_source("add r1,r2 | range rx | dec rc1 | rts").instruction_count, 4);
}
END_TEST

START_TEST(printing_stays_inside_a_small_buffer)
{
    isa_packet packet = decode_source("ld_s mdmactl,r1 | bra eq,$20300010,nop | add #-1,r2,r3");
    char text[ISA_MAX_PACKET_TEXT];
    isa_print(&packet, IRAM, text, sizeof text);
    ck_assert_str_eq(text, "ld_s mdmactl,r1 | bra eq,$20300010,nop | add #-1,r2,r3");
    memset(text, 'x', sizeof text);
    isa_print(&packet, IRAM, text, 8);
    ck_assert_str_eq(text, "ld_s md");
    ck_assert_int_eq(text[8], 'x');
}
END_TEST

START_TEST(needlessly_long_form_has_no_source)
{
    const char *hex = "8800 0000 0423";
    isa_packet packet = decode_hex(hex);
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    char text[ISA_MAX_PACKET_TEXT];
    hex_to_bytes(hex, bytes);
    ck_assert(!asm_source_of_packet(&packet, bytes, IRAM, false, text));
    ck_assert_str_eq(text, "\tadd #1,r3\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("encoding");
    TCase *tests = suite_case(suite, "encoding");
    tcase_add_test(tests, every_vector_assembles_to_the_vendors_bytes);
    tcase_add_test(tests, every_vector_decodes_and_encodes_again);
    tcase_add_test(tests, every_vector_prints_as_source_for_the_same_bytes);
    tcase_add_test(tests, every_vector_cut_short_is_truncated);
    tcase_add_test(tests, random_bytes_are_refused_or_survive_a_round_trip);
    tcase_add_loop_test(tests, malformed_packet_is_illegal, 0, COUNT(ILLEGAL));
    tcase_add_loop_test(tests, reads_and_writes_include_what_is_implied, 0, COUNT(EFFECTS));
    tcase_add_test(tests, each_dec_counts_as_an_instruction_and_pads_do_not);
    tcase_add_test(tests, printing_stays_inside_a_small_buffer);
    tcase_add_test(tests, needlessly_long_form_has_no_source);
    return suite;
}

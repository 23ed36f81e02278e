/* The AArch64 encoder against the disassembler of GNU binutils. */
#include "emu/fast/backend/aarch64/encoder.h"
#include "isa/primitives.h"
#include "tests/support/suite.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_INSTRUCTIONS = 8192, TEXT_BYTES = 64, ORIGIN = 0x10000000 };

static uint32_t words[MOST_INSTRUCTIONS];
static char texts[MOST_INSTRUCTIONS][TEXT_BYTES];
static unsigned count;

__attribute__((format(printf, 2, 3))) static void expect(uint32_t word, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(texts[count % MOST_INSTRUCTIONS], TEXT_BYTES, format, arguments);
    va_end(arguments);
    words[count++ % MOST_INSTRUCTIONS] = word;
}

/* A line is an address, the instruction and perhaps a comment, with tabs between. NULL for any other line. */
static const char *instruction_in(char *line)
{
    char *text = strstr(line, ":\t");
    if (!text)
        return NULL;
    size_t length = strcspn(text += 2, "/\n");
    while (length && strchr(" \t", text[length - 1]))
        length--;
    text[length] = '\0';
    for (char *tab = strchr(text, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    return text;
}

static void disassemble_and_compare(void)
{
    char path[] = "/tmp/aries-encodings-XXXXXX";
    int file = mkstemp(path);
    ck_assert(count <= MOST_INSTRUCTIONS && write(file, words, 4UL * count) == 4L * count && close(file) == 0);
    char line[256];
    snprintf(line, sizeof line,
             "aarch64-linux-gnu-objdump -D -z -b binary -m aarch64 --no-show-raw-insn --adjust-vma=%d %s; rm %s",
             ORIGIN, path, path);
    FILE *listing = popen(line, "r"); /* NOLINT(cert-env33-c): the command is our own */
    unsigned seen = 0;
    while (fgets(line, sizeof line, listing)) {
        const char *text = instruction_in(line);
        if (text && strcmp(text, texts[seen++]) != 0)
            ck_abort_msg("%08x is '%s', not '%s'", words[seen - 1], text, texts[seen - 1]);
    }
    pclose(listing);
    ck_assert_uint_eq(seen, count);
    count = 0;
}

START_TEST(operations_on_registers)
{
    static const struct {
        uint32_t operation;
        const char *text;
    } of_two[] =
        {
            {A64_ADD, "add w1, w18, w29"},
            {A64_ADD | A64_WIDE, "add x1, x18, x29"},
            {A64_SUB, "sub w1, w18, w29"},
            {A64_ADDS, "adds w1, w18, w29"},
            {A64_SUBS, "subs w1, w18, w29"},
            {A64_AND, "and w1, w18, w29"},
            {A64_BIC | A64_WIDE, "bic x1, x18, x29"},
            {A64_ORR, "orr w1, w18, w29"},
            {A64_EOR, "eor w1, w18, w29"},
            {A64_ANDS, "ands w1, w18, w29"},
            {A64_LSL, "lsl w1, w18, w29"},
            {A64_LSR, "lsr w1, w18, w29"},
            {A64_ASR | A64_WIDE, "asr x1, x18, x29"},
            {A64_ROR, "ror w1, w18, w29"},
            {A64_MUL, "mul w1, w18, w29"},
            {A64_SMULL, "smull x1, w18, w29"},
            {A64_SUBS_SXTW, "subs x1, x18, w29, sxtw"},
            {A64_ADD_4S, "add v1.4s, v18.4s, v29.4s"},
            {A64_SUB_4S, "sub v1.4s, v18.4s, v29.4s"},
            {A64_MUL_4S, "mul v1.4s, v18.4s, v29.4s"},
            {A64_AND_16B, "and v1.16b, v18.16b, v29.16b"},
            {A64_ORR_16B, "orr v1.16b, v18.16b, v29.16b"},
        },
      of_one[] = {
          {A64_REV, "rev w30, w17"},
          {A64_REV16, "rev16 w30, w17"},
          {A64_CLZ, "clz w30, w17"},
          {A64_FMOV_TO_S, "fmov s30, w17"},
          {A64_DUP_4S, "dup v30.4s, w17"},
          {A64_ADDV_4S, "addv s30, v17.4s"},
          {A64_REV16_8B, "rev16 v30.8b, v17.8b"},
          {A64_REV32_16B, "rev32 v30.16b, v17.16b"},
          {A64_UXTL_8H, "uxtl v30.8h, v17.8b"},
          {A64_UXTL_4S, "uxtl v30.4s, v17.4h"},
          {A64_SHLL_4S, "shll v30.4s, v17.4h, #16"},
          {A64_SHRN_4H, "shrn v30.4h, v17.4s, #16"},
          {A64_SQXTUN_4H, "sqxtun v30.4h, v17.4s"},
          {A64_UQXTN_8B, "uqxtn v30.8b, v17.8h"},
      };
    for (int i = 0; i < COUNT(of_two); i++)
        expect(a64_registers(of_two[i].operation, 1, 18, 29), "%s", of_two[i].text);
    for (int i = 0; i < COUNT(of_one); i++)
        expect(a64_registers(of_one[i].operation, 30, 17, 0), "%s", of_one[i].text);
    for (unsigned lane = 0; lane < 4; lane++) {
        expect(a64_lane(A64_INS_FROM_W, 16, 3, lane), "mov v16.s[%u], w3", lane);
        expect(a64_lane(A64_INS_FROM_S, 16, 3, lane), "mov v16.s[%u], v3.s[0]", lane);
        expect(a64_lane(A64_UMOV, 16, 3, lane), "mov w16, v3.s[%u]", lane);
        expect(a64_lane(A64_DUP_TO_S, 16, 3, lane), "mov s16, v3.s[%u]", lane);
    }
    expect(a64_add_index(16, 19, 21, 0), "add x16, x19, w21, uxtw");
    expect(a64_add_index(16, 19, 21, 3), "add x16, x19, w21, uxtw #3");
    disassemble_and_compare();
}
END_TEST

START_TEST(sums_and_halves)
{
    ck_assert(a64_fits_sum(0xfff) && a64_fits_sum(0xfff000) && !a64_fits_sum(0x1001) && !a64_fits_sum(0x1000000));
    expect(a64_sum(A64_ADD, 2, 14, 0xfff), "add w2, w14, #0xfff");
    expect(a64_sum(A64_SUB | A64_WIDE, A64_SP, A64_SP, 64), "sub sp, sp, #0x40");
    expect(a64_sum(A64_ADDS, A64_ZR, 14, 0x1000), "cmn w14, #0x1, lsl #12");
    expect(a64_sum(A64_SUBS, 2, 14, 0xfff000), "subs w2, w14, #0xfff, lsl #12");
    expect(a64_half(A64_MOVZ, 17, 0xffff, false), "mov w17, #0xffff");
    expect(a64_half(A64_MOVZ, 17, 0x8001, true), "mov w17, #0x80010000");
    expect(a64_half(A64_MOVN | A64_WIDE, 17, 0x1234, false), "mov x17, #0xffffffffffffedcb");
    expect(a64_half(A64_MOVK, 17, 0x8001, true), "movk w17, #0x8001, lsl #16");
    disassemble_and_compare();
}
END_TEST

START_TEST(every_mask_and_its_neighbours)
{
    for (unsigned period = 2; period <= 32; period *= 2) {
        for (unsigned ones = 1; ones < period; ones++) {
            uint32_t mask = ((1U << ones) - 1) * (UINT32_MAX / (UINT32_MAX >> (32 - period)));
            for (unsigned turn = 0; turn < period; turn++) {
                uint32_t turned = isa_evaluate(ISA_ROTATE, mask, turn, 0);
                expect(a64_logic(A64_AND, 3, 20, turned), "and w3, w20, #0x%x", turned);
                for (unsigned bit = 0; bit < 32; bit++) /* few of these can be encoded */
                    if (a64_logic(A64_EOR, 3, 20, turned ^ 1U << bit))
                        expect(a64_logic(A64_EOR, 3, 20, turned ^ 1U << bit), "eor w3, w20, #0x%x", turned ^ 1U << bit);
            }
        }
    }
    expect(a64_logic(A64_ORR, 3, 20, 6), "orr w3, w20, #0x6");
    expect(a64_logic(A64_ANDS, A64_ZR, 20, 6), "tst w20, #0x6");
    disassemble_and_compare();
}
END_TEST

START_TEST(every_shift)
{
    for (unsigned by = 1; by < 32; by++) {
        expect(a64_shift(A64_LSL, 4, 22, by), "lsl w4, w22, #%u", by);
        expect(a64_shift(A64_LSR, 4, 22, by), "lsr w4, w22, #%u", by);
        expect(a64_shift(A64_ASR, 4, 22, by), "asr w4, w22, #%u", by);
        expect(a64_shift(A64_ROR, 4, 22, by), "ror w4, w22, #%u", by);
        expect(a64_lanes_left(4, 22, by), "shl v4.4s, v22.4s, #%u", by);
        expect(a64_lanes_signed_right(4, 22, by), "sshr v4.4s, v22.4s, #%u", by);
    }
    for (unsigned by = 0; by < 64; by++)
        expect(a64_shift(A64_ASR | A64_WIDE, 4, 22, by), "asr x4, x22, #%u", by);
    disassemble_and_compare();
}
END_TEST

static unsigned address_at(int32_t distance)
{
    return ORIGIN + 4 * count + (unsigned)distance;
}

START_TEST(conditions_and_jumps)
{
    static const char *const names[] = {[A64_EQ] = "eq", [A64_NE] = "ne", [A64_HS] = "cs", [A64_LO] = "cc",
                                        [A64_VS] = "vs", [A64_HI] = "hi", [A64_GE] = "ge", [A64_LT] = "lt"};
    for (a64_condition condition = A64_EQ; condition <= A64_LT; condition++) {
        if (!names[condition])
            continue;
        expect(a64_select(condition, 5, 17, A64_ZR), "csel w5, w17, wzr, %s", names[condition]);
        expect(a64_set(condition, 5), "cset w5, %s", names[condition]);
        expect(a64_near(A64_B_IF, condition, -8), "b.%s 0x%x", names[condition], address_at(-8));
    }
    expect(a64_near(A64_CBZ, 9, 0xffffc), "cbz w9, 0x%x", address_at(0xffffc));
    expect(a64_near(A64_CBNZ | A64_WIDE, 9, -0x100000), "cbnz x9, 0x%x", address_at(-0x100000));
    expect(a64_far(A64_B, -0x8000000), "b 0x%x", address_at(-0x8000000));
    expect(a64_far(A64_BL, 0x7fffffc), "bl 0x%x", address_at(0x7fffffc));
    expect(a64_registers(A64_BR, 0, 17, 0), "br x17");
    expect(a64_registers(A64_BLR, 0, 17, 0), "blr x17");
    expect(a64_registers(A64_RET, 0, A64_LR, 0), "ret");
    disassemble_and_compare();
}
END_TEST

static void expect_accesses(a64_access access, const char *suffix, char kind)
{
    const char *way = access.is_load ? "ld" : "st";
    int bytes = access.bytes;
    ck_assert(!a64_access_at(access, 20, 4096 * bytes) && !a64_access_at(access, 20, -257));
    ck_assert(bytes == 1 || !a64_access_at(access, 20, 257));
    expect(a64_access_at(access, 20, 4095 * bytes), "%sr%s %c17, [x20, #%d]", way, suffix, kind, 4095 * bytes);
    expect(a64_access_at(access, 20, -256), "%sur%s %c17, [x20, #-256]", way, suffix, kind);
    expect(a64_access_indexed(access, 20, 3, false), "%sr%s %c17, [x20, w3, uxtw]", way, suffix, kind);
    expect(a64_access_indexed(access, 20, 3, true), "%sr%s %c17, [x20, w3, uxtw #%d]", way, suffix, kind,
           __builtin_ctz(access.bytes));
    if (bytes > 1)
        expect(a64_access_at(access, 20, 255), "%sur%s %c17, [x20, #255]", way, suffix, kind);
    if (bytes >= 4 && access.is_load)
        expect(a64_load_near(access, -4096), "ldr %c17, 0x%x", kind, address_at(-4096));
    if (kind == 'x' || kind == 'q')
        expect(a64_access_pair(access, 30, 352), "%sp %c17, %c30, [sp, #352]", way, kind, kind);
}

START_TEST(loads_and_stores)
{
    expect_accesses((a64_access){_i, false, 1, 17}, "b", 'w');
    expect_accesses((a64_access){_i, false, 2, 17}, "h", 'w');
    expect_accesses((a64_access){_i, false, 4, 17}, "", 'w');
    expect_accesses((a64_access){_i, false, 8, 17}, "", 'x');
    expect_accesses((a64_access){_i, true, 4, 17}, "", 's');
    expect_accesses((a64_access){_i, true, 8, 17}, "", 'd');
    expect_accesses((a64_access){_i, true, 16, 17}, "", 'q');
    disassemble_and_compare();
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("AArch64 encodings");
    TCase *tests = suite_case(suite, "encodings");
    tcase_add_test(tests, operations_on_registers);
    tcase_add_test(tests, sums_and_halves);
    tcase_add_test(tests, every_mask_and_its_neighbours);
    tcase_add_test(tests, every_shift);
    tcase_add_test(tests, conditions_and_jumps);
    tcase_add_loop_test(tests, loads_and_stores, 0, 2);
    return suite;
}

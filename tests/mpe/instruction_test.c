/* The result and the flags of every instruction form, as the architecture manual gives them (pp. 60-145). */
#include "isa/table.h"
#include "tests/mpe/instruction_alu_cases.h"
#include "tests/mpe/instruction_flow_cases.h"
#include "tests/mpe/instruction_mem_cases.h"
#include "tests/mpe/instruction_mul_cases.h"

static const struct {
    const instruction_case *cases;
    int count;
} GROUPS[] = {
    {ARITHMETIC_CASES, COUNT(ARITHMETIC_CASES)},
    {LOGIC_CASES, COUNT(LOGIC_CASES)},
    {SHIFT_CASES, COUNT(SHIFT_CASES)},
    {SCALAR_MUL_CASES, COUNT(SCALAR_MUL_CASES)},
    {VECTOR_MUL_CASES, COUNT(VECTOR_MUL_CASES)},
    {MOVE_CASES, COUNT(MOVE_CASES)},
    {LOAD_CASES, COUNT(LOAD_CASES)},
    {STORE_CASES, COUNT(STORE_CASES)},
    {BILINEAR_CASES, COUNT(BILINEAR_CASES)},
    {PIXEL_LOAD_CASES, COUNT(PIXEL_LOAD_CASES)},
    {PIXEL_STORE_CASES, COUNT(PIXEL_STORE_CASES)},
    {RCU_CASES, COUNT(RCU_CASES)},
    {BRANCH_CASES, COUNT(BRANCH_CASES)},
};

START_TEST(instruction_changes_what_the_manual_says_and_nothing_else)
{
    ck_assert_int_eq(rig_count_failures(GROUPS[_i].cases, GROUPS[_i].count), 0);
}
END_TEST

START_TEST(condition_holds_for_its_flags_and_no_others)
{
    _Static_assert(COUNT(CONDITIONS) == ISA_CONDITION_COUNT, "each has a row");
    char code[256];
    snprintf(code, sizeof code, FLOW("bra %s,near"), CONDITIONS[_i].name);
    instruction_case cases[COUNT(CONDITIONS[0].holds) + COUNT(CONDITIONS[0].fails)];
    int count = 0;
    for (int i = 0; i < COUNT(CONDITIONS[0].holds) && CONDITIONS[_i].holds[i]; i++)
        cases[count++] = (instruction_case){CONDITIONS[_i].holds[i], code, TAKEN};
    for (int i = 0; i < COUNT(CONDITIONS[0].fails) && CONDITIONS[_i].fails[i]; i++)
        cases[count++] = (instruction_case){CONDITIONS[_i].fails[i], code, NOT_TAKEN};
    ck_assert_int_eq(rig_count_failures(cases, count), 0);
}
END_TEST

/* Only a case's first packet counts, since that one is sure to run. */
static void mark_forms(const instruction_case *one, bool *is_tested)
{
    rig_state state = rig_initial_state(one->given, 0);
    aries_program *program = rig_program(&state, one->code, &state);
    uint32_t address = 0;
    ck_assert(aries_program_symbol(program, "tested", &address));
    const image_section *code = image_section_at(&program->image, address);
    uint32_t offset = address - code->run_address;
    isa_packet packet;
    ck_assert_int_eq(isa_decode(code->bytes + offset, code->size - offset, &packet), ISA_DECODED);
    for (int i = 0; i < packet.slot_count; i++)
        if (packet.slots[i] < ISA_UNIT_COUNT)
            is_tested[packet.unit[packet.slots[i]].form] = true;
    aries_program_free(program);
}

START_TEST(every_row_of_the_table_has_a_case)
{
    bool is_tested[UINT16_MAX] = {false};
    for (int group = 0; group < COUNT(GROUPS); group++)
        for (int i = 0; i < GROUPS[group].count; i++)
            mark_forms(&GROUPS[group].cases[i], is_tested);

    /* Every case ends in a halt, and fails without it. */
    for (int row = 0; row < isa_form_count; row++)
        ck_assert_msg(is_tested[row] || isa_forms[row].operation == ISA_OP_HALT, "no case for the %d-bit %s",
                      8 * isa_forms[row].size, isa_forms[row].syntax);
}
END_TEST

START_TEST(wrong_result_flag_or_side_effect_fails_a_case)
{
    static const instruction_case wrong[] = {
        {"r1=1", "mv_s r1,r2", "r2=2"},
        {"r1=1", "copy r1,r2", "r2=1 n z"},
        {"r1=1", "st_s r1,$20100004", ""},
    };
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    ck_assert_int_eq(rig_count_failures(wrong, COUNT(wrong)), COUNT(wrong));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("instruction");
    TCase *tests = suite_case(suite, "instruction");
    tcase_add_loop_test(tests, instruction_changes_what_the_manual_says_and_nothing_else, 0, COUNT(GROUPS));
    tcase_add_loop_test(tests, condition_holds_for_its_flags_and_no_others, 0, COUNT(CONDITIONS));
    tcase_add_test(tests, every_row_of_the_table_has_a_case);
    tcase_add_test(tests, wrong_result_flag_or_side_effect_fails_a_case);
    return suite;
}

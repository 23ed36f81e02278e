/* Input scripts, as people write them and as their editors save them. */
#include "emu/session/input_script.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

static input_script parse(const char *text, size_t size)
{
    input_script script;
    aries_error error;
    ck_assert_msg(input_script_parse("play", (const uint8_t *)text, size, &script, &error), "%s", error.message);
    return script;
}

static void assert_event(const input_event *event, uint64_t frame, int pad, pad_state state)
{
    ck_assert_uint_eq(event->frame, frame);
    ck_assert_int_eq(event->pad, pad);
    ck_assert_uint_eq(event->state.buttons, state.buttons);
    ck_assert_int_eq(event->state.x, state.x);
    ck_assert_int_eq(event->state.y, state.y);
    ck_assert_int_eq(event->state.is_unplugged, state.is_unplugged);
}

static const char example[] = "120 start\n125   # all released\n300 left a x=-90 y=7\n300 pad=2 b\n";

static void assert_is_example(input_script script)
{
    ck_assert_uint_eq(script.count, 4);
    assert_event(&script.events[0], 120, 1, (pad_state){.buttons = ARIES_BUTTON_START});
    assert_event(&script.events[1], 125, 1, (pad_state){0});
    assert_event(&script.events[2], 300, 1, (pad_state){ARIES_BUTTON_LEFT | ARIES_BUTTON_A, -90, 7, false, 0});
    assert_event(&script.events[3], 300, 2, (pad_state){.buttons = ARIES_BUTTON_B});
    input_script_free(&script);
}

static const char *const spellings[] = {
    example,
    "120 start\r\n125\r\n300 left a x=-90 y=7\r\n300 pad=2 b\r\n\x1a",
    "120 start\r125 # released\r300 left a x=-90 y=7\r300 pad=2 b",
    "\xef\xbb\xbf# caf\xc3\xa9, caf\xe9\n\n120\xc2\xa0start\n125\n300 left a x=-90 y=7\n300 pad=2 b\n",
    "\t120\tSTART \n 125#\n300 Y=+7 A Left X=-90\n300 B Pad=2\n",
    "0x78 start\n$7D\n0300 left a x=-$5a y=0x7\n300 pad=2 b\n",
};

START_TEST(spelling_does_not_change_a_script)
{
    assert_is_example(parse(spellings[_i], strlen(spellings[_i])));
}
END_TEST

START_TEST(utf16_is_read_in_either_order_with_or_without_a_mark)
{
    size_t low = (size_t)_i % 2;
    size_t skipped = _i < 2 ? 0 : 2;
    char wide[2 * sizeof example] = {0};
    wide[low] = '\xff';
    wide[!low] = '\xfe';
    for (size_t i = 0; example[i]; i++)
        wide[2 + 2 * i + low] = example[i];
    assert_is_example(parse(wide + skipped, sizeof wide - skipped));
}
END_TEST

static const struct {
    const char *name;
    unsigned bit;
} buttons[] = {
    {"c-right", 0}, {"c-up", 1},  {"c-left", 2}, {"b", 3},     {"r", 4},      {"l", 5},  {"right", 8},
    {"up", 9},      {"left", 10}, {"down", 11},  {"nuon", 12}, {"start", 13}, {"a", 14}, {"c-down", 15},
};

START_TEST(each_button_has_its_bit_in_the_bios)
{
    char line[32];
    snprintf(line, sizeof line, "0 %s", buttons[_i].name);
    input_script script = parse(line, strlen(line));
    assert_event(&script.events[0], 0, 1, (pad_state){.buttons = 1U << buttons[_i].bit});
    input_script_free(&script);
}
END_TEST

START_TEST(pads_may_be_written_one_after_the_other)
{
    input_script script = parse(BYTES("10 a\n30 x=127\n30 x=-128\n5 pad=8 b\n20 pad=8\n"));
    ck_assert_uint_eq(script.count, 5);
    assert_event(&script.events[0], 5, 8, (pad_state){.buttons = ARIES_BUTTON_B});
    assert_event(&script.events[1], 10, 1, (pad_state){.buttons = ARIES_BUTTON_A});
    assert_event(&script.events[2], 20, 8, (pad_state){0});
    assert_event(&script.events[3], 30, 1, (pad_state){.x = 127});
    assert_event(&script.events[4], 30, 1, (pad_state){.x = -128});
    input_script_free(&script);
}
END_TEST

START_TEST(a_pad_may_be_unplugged)
{
    input_script script = parse(BYTES("10 UNPLUG\n20 unplug pad = 3\n"));
    assert_event(&script.events[0], 10, 1, (pad_state){.is_unplugged = true});
    assert_event(&script.events[1], 20, 3, (pad_state){.is_unplugged = true});
    input_script_free(&script);
}
END_TEST

START_TEST(players_take_the_two_ports_in_turn_and_a_pad_is_its_slot)
{
    static const int slots[] = {1, 5, 2, 6, 3, 7, 4, 8, 2, 0};
    input_script script = parse(BYTES("1 player=1\n2 Player = 2\n3 player=3\n4 player=4\n5 player=5\n6 player=6\n"
                                      "7 player=7\n8 player=8\n9 pad=2\n10 REMOTE ir-stop IR-0 ir-eject ir-power\n"));
    for (int i = 0; i < COUNT(slots); i++)
        ck_assert_int_eq(script.events[i].pad, slots[i]);
    ck_assert_uint_eq(script.events[9].state.keys, 0xa0080001);
    input_script_free(&script);
}
END_TEST

START_TEST(a_script_may_be_empty)
{
    ck_assert_uint_eq(parse(BYTES("")).count, 0);
    ck_assert_uint_eq(parse(BYTES("\n# nothing yet")).count, 0);
}
END_TEST

static const struct {
    const char *text;
    size_t size;
    const char *message;
} mistakes[] = {
    {BYTES("start\n"), "play:1: 'start' is not a frame number"},
    {BYTES("-5 a\n"), "play:1: '-5' is not a frame number"},
    {BYTES("1,200 a\n"), "play:1: '1,200' is not a frame number"},
    {BYTES("99999999999999999999 a\n"), "play:1: '99999999999999999999' is not a frame number"},
    {BYTES("1 a\r\n\r\n3 strat\r\n"), "play:3: unknown word 'strat'; did you mean 'start'? A line may have up down"},
    {BYTES("1 unplg\n"), "play:1: unknown word 'unplg'; did you mean 'unplug'?"},
    {BYTES("1 unplug a\n"), "play:1: an unplugged pad has no buttons"},
    {BYTES("1 a\r\r3 a,b"), "play:3: unknown word 'a,b'"},
    {BYTES("1 x=128\n"), "play:1: 'x=128': x= takes a whole number from -128 to 127"},
    {BYTES("1 y=-129\n"), "play:1: 'y=-129': y= takes"},
    {BYTES("1 y=0.5\n"), "play:1: 'y=0.5': y= takes"},
    {BYTES("1 x=\n"), "play:1: 'x=': x= takes"},
    {BYTES("1 pad=-1\n"), "play:1: 'pad=-1': pad= takes a whole number from 0 to 8"},
    {BYTES("1 player=0\n"), "play:1: 'player=0': player= takes a whole number from 1 to 8"},
    {BYTES("1 player=2 pad=5\n"), "play:1: a line is for one pad"},
    {BYTES("1 ir-menu\n"), "play:1: only the remote control has ir- keys"},
    {BYTES("1 remote ir-mneu\n"), "play:1: unknown word 'ir-mneu'; did you mean 'ir-menu'?"},
    {BYTES("1 remote x=5\n"), "play:1: pad 0 is the remote control, which has no stick"},
    {BYTES("1 pad=9\n"), "play:1: 'pad=9': pad= takes"},
    {BYTES("1 pad=1 a pad=2 b\n"), "play:1: pad= is given twice"},
    {BYTES("1200 a\n5 pad=2\n125\n"), "play:3: frame 125 is before frame 1200 on line 1"},
    {BYTES("1 a\n2 \0b\n"), "play:2: a zero byte"},
};

START_TEST(an_error_names_file_line_and_cause)
{
    input_script script;
    aries_error error;
    ck_assert(!input_script_parse("play", (const uint8_t *)mistakes[_i].text, mistakes[_i].size, &script, &error));
    error.message[strlen(mistakes[_i].message)] = '\0';
    ck_assert_str_eq(error.message, mistakes[_i].message);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("input script");
    TCase *tests = suite_case(suite, "parser");
    tcase_add_loop_test(tests, spelling_does_not_change_a_script, 0, COUNT(spellings));
    tcase_add_loop_test(tests, utf16_is_read_in_either_order_with_or_without_a_mark, 0, 4);
    tcase_add_loop_test(tests, each_button_has_its_bit_in_the_bios, 0, COUNT(buttons));
    tcase_add_test(tests, pads_may_be_written_one_after_the_other);
    tcase_add_test(tests, a_pad_may_be_unplugged);
    tcase_add_test(tests, players_take_the_two_ports_in_turn_and_a_pad_is_its_slot);
    tcase_add_test(tests, a_script_may_be_empty);
    tcase_add_loop_test(tests, an_error_names_file_line_and_cause, 0, COUNT(mistakes));
    return suite;
}

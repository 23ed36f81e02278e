/* The ROM, the timers and audio DMA. */
#include "emu/chip/chip.h"
#include "tests/support/guest.h"
#include "tests/support/suite.h"

#include <string.h>

START_TEST(the_rom_has_the_three_maths_tables)
{
    static const struct {
        uint32_t offset, value;
    } entries[] = {
        {0x000, 510U << 21}, {0x1fc, 257U << 21},                    /* 1 / x at both ends of 0.5 to 1 */
        {0x200, 0},          {0x400, 362U << 22}, {0x600, 1U << 31}, /* the sine of 0, 45 and 90 degrees */
        {0x604, 510U << 21}, {0x900, 256U << 21},                    /* 1 / sqrt(x) at both ends of 0.25 to 1 */
    };
    for (int i = 0; i < COUNT(entries); i++) {
        guest *subject = guest_halted(guest_text("ld_s $%x,r0", MPE_DTROM + entries[i].offset));
        ck_assert_uint_eq(guest_core(subject, 0)->r[0], entries[i].value);
        ck_assert_str_eq(subject->notices, "");
        guest_free(subject);
    }
}
END_TEST

START_TEST(a_timer_divides_by_one_more_than_each_register)
{
    chip_timers timers;
    timers_reset(&timers);
    timers_write(&timers, TIMER_PRESCALE_REGISTER, 53, 0);
    timers_write(&timers, TIMER_FIRST_REGISTER + 1, 99, 0);
    uint64_t first = timers_due(&timers);
    ck_assert_uint_eq(timers_advance(&timers, first), 1 << 1);
    ck_assert_uint_eq(timers_due(&timers) - first, 5400);

    static const uint32_t counts[] = {1, 0, 99, 98};
    for (uint64_t step = 0; step < COUNT(counts); step++) {
        uint32_t count;
        ck_assert(timers_read(&timers, TIMER_FIRST_REGISTER + 1, &count, first + 54 * step));
        ck_assert_uint_eq(count, counts[step]);
    }

    timers_write(&timers, TIMER_FIRST_REGISTER + 1, 0, first + 1);
    ck_assert_uint_eq(timers_advance(&timers, first + 5400), 1 << 1);
    ck_assert_uint_eq(timers_due(&timers), DMA_NEVER);
}
END_TEST

enum { ENABLE = 1, BUFFER_1_KB = 1 << 5, WRAP = 1 << 8, HALF = 1 << 9, FOUR_32_BIT = 3 << 3 | 1 << 13 };

static uint8_t sdram[SDRAM_BYTES];

static unsigned play_a_second(audio_output *audio, uint32_t rate, uint32_t mode, uint32_t mute)
{
    audio_reset(audio);
    audio->rate = rate;
    audio_write(audio, AUDIO_SSCTRL, mute, 0);
    audio_write(audio, AUDIO_DMAMBASE, SDRAM_BASE + 0x1000, 0);
    audio_write(audio, AUDIO_DMACTRL, ENABLE | BUFFER_1_KB | mode, 0);
    unsigned interrupts = 0;
    while (audio->due <= ARIES_BUS_HZ)
        interrupts += audio_advance(audio, sdram).interrupt;
    return interrupts;
}

START_TEST(audio_interrupts_come_at_the_half_and_the_wrap)
{
    audio_output audio;
    ck_assert_uint_eq(play_a_second(&audio, 32000, WRAP, 0), 32000 * 4 / 1024);
    ck_assert_uint_eq(play_a_second(&audio, 32000, WRAP | HALF, 0), 32000 * 4 / 512);
    ck_assert_uint_eq(play_a_second(&audio, 44100, HALF | FOUR_32_BIT, 0), 44100 * 16 / 1024);
    ck_assert_uint_eq(audio.pointer, 44100 * 16 % 1024);
    ck_assert_uint_eq(play_a_second(&audio, 32000, 0, 0), 0);
}
END_TEST

START_TEST(the_audio_hash_follows_what_would_be_heard)
{
    audio_output silent;
    audio_output audio;
    play_a_second(&silent, 32000, 0, 0);
    sdram[0x1000 + 1024] = 1;
    play_a_second(&audio, 32000, 0, 0);
    ck_assert_uint_eq(audio.hash, silent.hash);
    sdram[0x1000 + 1023] = 1;
    play_a_second(&audio, 32000, 0, AUDIO_MUTE_ALL);
    ck_assert_uint_eq(audio.hash, silent.hash);
    play_a_second(&audio, 32000, 0, 0);
    ck_assert_uint_ne(audio.hash, silent.hash);
    memset(sdram, 0, sizeof sdram);
}
END_TEST

START_TEST(every_assumed_timing_has_a_default_within_its_range)
{
    chip_timing timing = timing_defaults();
    size_t count = 0;
    for (const aries_timing_parameter *row; (row = aries_timing_parameter_at(count)); count++) {
        uint32_t value = *timing_value(&timing, count);
        ck_assert(row->low <= value && value <= row->high && value == row->usual);
    }
    ck_assert_uint_eq(count * sizeof(uint32_t), sizeof timing);
}
END_TEST

static bool write_interrupts(audio_output *audio, uint32_t address, uint32_t value)
{
    audio_write(audio, address, value, 0);
    return audio_take_new_base(audio);
}

/* Architecture manual, p. 228 */
START_TEST(a_new_audio_base_gives_a_wrap_interrupt_once_dma_is_on)
{
    uint32_t mode = BUFFER_1_KB | (_i ? WRAP : HALF);
    audio_output audio;
    audio_reset(&audio);
    ck_assert(!write_interrupts(&audio, AUDIO_DMACTRL, mode));
    ck_assert(!write_interrupts(&audio, AUDIO_DMAMBASE, SDRAM_BASE));
    ck_assert_int_eq(write_interrupts(&audio, AUDIO_DMACTRL, mode | ENABLE), _i);
    ck_assert(!write_interrupts(&audio, AUDIO_DMACTRL, mode));
    ck_assert(!write_interrupts(&audio, AUDIO_DMACTRL, mode | ENABLE));
    ck_assert_int_eq(write_interrupts(&audio, AUDIO_DMAMBASE, SDRAM_BASE), _i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("devices");
    TCase *tests = suite_case(suite, "devices");
    tcase_add_test(tests, the_rom_has_the_three_maths_tables);
    tcase_add_test(tests, a_timer_divides_by_one_more_than_each_register);
    tcase_add_test(tests, audio_interrupts_come_at_the_half_and_the_wrap);
    tcase_add_test(tests, the_audio_hash_follows_what_would_be_heard);
    tcase_add_test(tests, every_assumed_timing_has_a_default_within_its_range);
    tcase_add_loop_test(tests, a_new_audio_base_gives_a_wrap_interrupt_once_dma_is_on, 0, 2);
    return suite;
}

/* The queue to the audio device, between two simulated clocks. */
#include "emu/app/window/sound_queue.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdlib.h>

enum { DEVICE_FRAMES = 512, HERTZ = 100, LEVEL = 20000, MOST_FIELD_FRAMES = 2048 };

static const double FIELD_SECONDS = 1001.0 / 60000;

static sound_queue queue;
static uint64_t guest_frames, fields, takes;
static int last_sample, biggest_jump, loudest;

static void open_queue(void)
{
    guest_frames = fields = takes = 0;
    last_sample = biggest_jump = loudest = 0;
    ck_assert(sound_queue_open(&queue));
}

static void close_queue(void)
{
    sound_queue_close(&queue);
}

static void put_field(uint32_t rate)
{
    int16_t samples[MOST_FIELD_FRAMES][SOUND_CHANNELS];
    size_t count = 0;
    for (fields++; (double)guest_frames < (double)fields * FIELD_SECONDS * rate; guest_frames++, count++)
        samples[count][0] = samples[count][1] = (int16_t)(LEVEL * sin(2 * M_PI * HERTZ * (double)guest_frames / rate));
    sound_queue_put(&queue, samples[0], count, rate);
}

static void take_block(void)
{
    int16_t samples[DEVICE_FRAMES][SOUND_CHANNELS];
    sound_queue_take(&queue, samples[0], DEVICE_FRAMES);
    takes++;
    for (int i = 0; i < DEVICE_FRAMES; i++) {
        int jump = abs(samples[i][0] - last_sample);
        biggest_jump = jump > biggest_jump ? jump : biggest_jump;
        last_sample = samples[i][0];
        loudest = last_sample > loudest ? last_sample : loudest;
    }
}

/* The tone's own steepest step, and what smoothing a jump from one peak to the other adds. */
static const double TONE_STEP = 2 * M_PI * HERTZ * LEVEL / SOUND_USUAL_RATE;
static const double SMOOTHED_STEP = 2 * LEVEL / (0.003 * SOUND_USUAL_RATE);

static const struct {
    uint32_t rate;
    double device_speed;
} clocks[] = {{48000, 1}, {32000, 1.003}, {44100, 0.997}};

/* Uncorrected, 0.3% would be 90 ms in this time. Each field comes up to 20 ms late. */
START_TEST(clocks_that_differ_give_no_break_and_no_growing_delay)
{
    uint32_t random = 1;
    double field_due = 0;
    for (double now = 0; now < 30;) {
        now = (double)takes * DEVICE_FRAMES / SOUND_USUAL_RATE / clocks[_i].device_speed;
        while (field_due <= now) {
            put_field(clocks[_i].rate);
            random = random * 1664525 + 1013904223;
            field_due = (double)fields * FIELD_SECONDS + 0.02 * random / UINT32_MAX;
        }
        take_block();
        if (now < 0.2)
            biggest_jump = 0; /* the tone's sudden start rings in any filter */
    }
    ck_assert_uint_eq(queue.breaks, 0);
    ck_assert_double_eq_tol(queue.mean_seconds, 0.06, 0.012);
    ck_assert_int_gt(loudest, LEVEL - 100);
    ck_assert_double_lt(biggest_jump, TONE_STEP * 1.02);
}
END_TEST

START_TEST(running_dry_and_running_over_do_not_click)
{
    static const int bursts[] = {5, 7, 14, 6};
    for (int burst = 0; burst < COUNT(bursts); burst++) {
        for (int field = 0; field < bursts[burst]; field++)
            put_field(SOUND_USUAL_RATE);
        for (int block = 0; block < (burst == 1 ? 3 : 16); block++)
            take_block();
    }
    ck_assert_uint_eq(queue.breaks, 4);
    ck_assert_int_gt(loudest, LEVEL - 100);
    ck_assert_int_eq(last_sample, 0);
    ck_assert_double_lt(biggest_jump, TONE_STEP + SMOOTHED_STEP);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sound queue");
    TCase *tests = suite_case(suite, "queue");
    tcase_add_checked_fixture(tests, open_queue, close_queue);
    tcase_add_loop_test(tests, clocks_that_differ_give_no_break_and_no_growing_delay, 0, COUNT(clocks));
    tcase_add_test(tests, running_dry_and_running_over_do_not_click);
    return suite;
}

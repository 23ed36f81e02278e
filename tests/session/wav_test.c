/* --wav: a guest's tone, in a file as long as the run. */
#include "tests/support/playing.h"

#include <string.h>
#include <sys/stat.h>

enum { HEADER_BYTES = 44, AT_RIFF_SIZE = 4, AT_RATE = 24, AT_DATA_SIZE = 40, FRAME_BYTES = 4, BAD_INPUT = 2 };

enum { FETCH_FRAMES = 8 }; /* which the audio DMA takes at once, so a run may end that many short */

static const double MILLISECOND = 0.001;

typedef struct {
    uint32_t rate;
    size_t frames;
    const uint8_t *bytes;
} wav_sound;

static uint32_t number_at(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static wav_sound parse(cli_file file)
{
    const uint8_t *bytes = (const uint8_t *)file.text;
    ck_assert_uint_ge(file.size, HEADER_BYTES);
    ck_assert_mem_eq(bytes, "RIFF", 4);
    ck_assert_mem_eq(bytes + 8, "WAVEfmt \x10\0\0\0\1\0\2\0", 16);
    ck_assert_uint_eq(number_at(bytes + AT_RATE + 4), number_at(bytes + AT_RATE) * FRAME_BYTES);
    ck_assert_mem_eq(bytes + 32, "\4\0\x10\0data", 8);
    ck_assert_uint_eq(number_at(bytes + AT_RIFF_SIZE), file.size - 8);
    ck_assert_uint_eq(number_at(bytes + AT_DATA_SIZE), file.size - HEADER_BYTES);
    return (wav_sound){number_at(bytes + AT_RATE), (file.size - HEADER_BYTES) / FRAME_BYTES, bytes + HEADER_BYTES};
}

static int sample(wav_sound sound, size_t frame, int side)
{
    return (int16_t)(number_at(sound.bytes + frame * FRAME_BYTES) >> 16 * side);
}

/* Of the left side, from its first rise through zero in that time to its last. */
static double pitch(wav_sound sound, double from, double to)
{
    double first = 0;
    double last = 0;
    int rises = 0;
    for (size_t frame = (size_t)(from * sound.rate); frame < (size_t)(to * sound.rate); frame++) {
        int before = sample(sound, frame, 0);
        int after = sample(sound, frame + 1, 0);
        if (before < 0 && after >= 0) {
            last = (double)frame + (double)before / (before - after);
            first = rises++ ? first : last;
        }
    }
    return (rises - 1) * (double)sound.rate / (last - first);
}

static wav_sound run_tone(const char *code)
{
    playing_write_tone("tone.s", code);
    const json_t *report = ARIES_REPORT(NULL, "tone.s", "--wav", "tone.wav");
    ck_assert_str_eq(cli_string(report, "stop"), "exit");
    wav_sound sound = parse(cli_read("tone.wav"));
    double seconds = (double)cli_integer(report, "cycles") / ARIES_BUS_HZ;
    ck_assert_double_eq_tol((double)sound.frames, seconds * sound.rate, FETCH_FRAMES + 2);
    return sound;
}

static const struct {
    int bit;
    uint32_t rate;
} rates[] = {{0, 44100}, {1, 88200}, {2, 22050}, {4, 48000}, {5, 96000},
             {6, 24000}, {8, 32000}, {9, 64000}, {10, 16000}};

START_TEST(a_tone_has_its_pitch_length_and_samples_at_each_rate)
{
    wav_sound sound = run_tone(guest_text("rest 30\n play %d,200\n rest 20", rates[_i].bit));
    ck_assert_uint_eq(sound.rate, rates[_i].rate);
    size_t start = 0;
    size_t end = sound.frames;
    while (sample(sound, start, 0) == 0)
        start++;
    while (sample(sound, end - 1, 0) == 0)
        end--;
    ck_assert_double_eq_tol((double)start / sound.rate, 0.030, 6 * MILLISECOND);
    ck_assert_double_eq_tol((double)(end - start) / sound.rate, 0.200, 6 * MILLISECOND);
    ck_assert_double_eq_tol(pitch(sound, 0.05, 0.2), (double)rates[_i].rate / TONE_LEFT_PERIOD, 0.01);
    size_t wrong = 0;
    for (size_t frame = start; frame < end; frame++)
        for (int side = 0; side < 2; side++)
            wrong += sample(sound, frame, side) != playing_tone_sample(frame - start, side);
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(later_rates_are_resampled_to_the_first)
{
    wav_sound sound = run_tone("play 8,100\n play 5,100\n play 2,100\n play 8,100\n rest 10");
    ck_assert_uint_eq(sound.rate, 32000);
    static const double guest_rates[] = {32000, 96000, 22050, 32000};
    for (int i = 0; i < COUNT(guest_rates); i++)
        ck_assert_double_eq_tol(pitch(sound, 0.1 * i + 0.03, 0.1 * i + 0.09), guest_rates[i] / TONE_LEFT_PERIOD, 0.5);
}
END_TEST

START_TEST(a_silent_run_is_48_khz_of_silence)
{
    wav_sound sound = run_tone("call _AudioSetSampleRate,1 << 10\n rest 50");
    ck_assert_uint_eq(sound.rate, 48000);
    for (size_t frame = 0; frame < sound.frames; frame++)
        if (sample(sound, frame, 0) || sample(sound, frame, 1))
            ck_abort_msg("sound at frame %zu", frame);
}
END_TEST

static const char *const other_commands[][3] = {
    {"profile"}, {"check"}, {"compare", "tone.s"}, {"debug", "--script=script"}};

START_TEST(every_command_that_runs_a_program_writes_the_same_file)
{
    run_tone("play 0,20");
    cli_write_text("script", "continue\n");
    ARIES(other_commands[_i][0], "tone.s", "--wav", "other.wav", other_commands[_i][1]);
    cli_file file = cli_read("tone.wav");
    ck_assert_uint_eq(cli_read("other.wav").size, file.size);
    ck_assert(memcmp(cli_read("other.wav").text, file.text, file.size) == 0);
}
END_TEST

START_TEST(a_pipe_gets_the_same_sound_with_no_length)
{
    run_tone("play 0,20");
    cli_file file = cli_read("tone.wav");
    ck_assert_int_eq(mkfifo("pipe", S_IRUSR | S_IWUSR), 0);
    pid_t child = cli_start((cli_streams){.output = "pipe"}, CLI_WORDS("run", "tone.s", "--headless", "--wav", "-"));
    FILE *pipe = fopen("pipe", "rb");
    static uint8_t piped[1 << 16];
    ck_assert_uint_eq(fread(piped, 1, sizeof piped, pipe), file.size);
    fclose(pipe);
    ck_assert_int_eq(cli_finish(child).status, 0);
    ck_assert_uint_eq(number_at(piped + AT_DATA_SIZE), UINT32_MAX);
    ck_assert(memcmp(piped + HEADER_BYTES, file.text + HEADER_BYTES, file.size - HEADER_BYTES) == 0);
}
END_TEST

START_TEST(a_full_disk_stops_the_run_and_leaves_the_old_file)
{
    playing_write_tone("tone.s", "again: play 4,1000\n bra again,nop");
    cli_write_text("tone.wav", "old");
    int files = cli_count_files(".");
    cli_result result = cli_finish(cli_start((cli_streams){.most_file_bytes = 20000},
                                             CLI_WORDS("run", "tone.s", "--headless", "--wav", "tone.wav")));
    ASSERT_MENTIONS(result.err, "tone.wav: cannot write");
    ck_assert_int_eq(result.status, BAD_INPUT);
    ck_assert_str_eq(cli_read("tone.wav").text, "old");
    ck_assert_int_eq(cli_count_files("."), files);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("WAV");
    TCase *tests = cli_case(suite, "wav");
    tcase_add_loop_test(tests, a_tone_has_its_pitch_length_and_samples_at_each_rate, 0, COUNT(rates));
    tcase_add_test(tests, later_rates_are_resampled_to_the_first);
    tcase_add_test(tests, a_silent_run_is_48_khz_of_silence);
    tcase_add_loop_test(tests, every_command_that_runs_a_program_writes_the_same_file, 0, COUNT(other_commands));
    tcase_add_test(tests, a_pipe_gets_the_same_sound_with_no_length);
    tcase_add_test(tests, a_full_disk_stops_the_run_and_leaves_the_old_file);
    return suite;
}

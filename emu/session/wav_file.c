/* Silence at the start is only counted, since the rate is not known until it ends. The rest goes straight to disk. */
#include "emu/session/wav_file.h"

#include <endian.h>
#include <fcntl.h>
#include <math.h>

enum {
    SAMPLE_BITS = 16,
    FRAME_BYTES = 4,
    PCM = 1,
    FORMAT_BYTES = 16,
    HEADER_BYTES_AFTER_SIZE = 36,
    BLOCK_FRAMES = 256
};

/* Readers take this size to mean that the sound runs to the end of the file. */
#define UNKNOWN_SIZE UINT32_MAX

static void put_number(FILE *file, uint32_t value, int size)
{
    for (int byte = 0; byte < size; byte++)
        fputc((uint8_t)(value >> 8 * byte), file);
}

static void put_header(const wav_file *wav, uint64_t data_bytes)
{
    FILE *file = wav->stream.file;
    bool fits = data_bytes < UNKNOWN_SIZE - HEADER_BYTES_AFTER_SIZE;
    fputs("RIFF", file);
    put_number(file, fits ? (uint32_t)data_bytes + HEADER_BYTES_AFTER_SIZE : UNKNOWN_SIZE, 4);
    fputs("WAVEfmt ", file);
    put_number(file, FORMAT_BYTES, 4);
    put_number(file, PCM, 2);
    put_number(file, SOUND_CHANNELS, 2);
    put_number(file, wav->rate, 4);
    put_number(file, wav->rate * FRAME_BYTES, 4);
    put_number(file, FRAME_BYTES, 2);
    put_number(file, SAMPLE_BITS, 2);
    fputs("data", file);
    put_number(file, fits ? (uint32_t)data_bytes : UNKNOWN_SIZE, 4);
}

static uint64_t frames_owed(const wav_file *wav)
{
    return (uint64_t)llround(wav->seconds * wav->rate) - wav->frames;
}

/* The resampler's rounding may not take the file ahead of the guest's time. */
static void put_frames(void *context, const int16_t *samples, size_t frames)
{
    wav_file *wav = context;
    size_t left = frames < frames_owed(wav) ? frames : (size_t)frames_owed(wav);
    wav->frames += left;
    while (left > 0) {
        uint16_t block[BLOCK_FRAMES * SOUND_CHANNELS];
        size_t count = left < BLOCK_FRAMES ? left : BLOCK_FRAMES;
        for (size_t i = 0; i < count * SOUND_CHANNELS; i++)
            block[i] = htole16((uint16_t)samples[i]);
        fwrite(block, FRAME_BYTES, count, wav->stream.file);
        samples += count * SOUND_CHANNELS;
        left -= count;
    }
    output_stream_has_failed(&wav->stream);
}

static void put_owed_silence(wav_file *wav)
{
    static const int16_t quiet[BLOCK_FRAMES * SOUND_CHANNELS];
    while (frames_owed(wav) > 0 && !wav_file_has_failed(wav))
        put_frames(wav, quiet, BLOCK_FRAMES);
}

static void begin(wav_file *wav, uint32_t rate)
{
    FILE *file = wav->stream.file;
    wav->rate = rate;
    wav->start = fcntl(fileno(file), F_GETFL) & O_APPEND ? -1 : ftello(file);
    put_header(wav, UNKNOWN_SIZE);
    put_owed_silence(wav);
}

bool wav_file_open(wav_file *wav, const char *path, aries_error *error)
{
    *wav = (wav_file){0};
    if (!path)
        return true;
    if (!resampler_open(&wav->resampler, RESAMPLER_FINE, put_frames, wav))
        return fail_with(error, "out of memory");
    return output_stream_open(&wav->stream, path, error);
}

static bool is_silence(const int16_t *samples, size_t frames)
{
    for (size_t i = 0; i < frames * SOUND_CHANNELS; i++)
        if (samples[i])
            return false;
    return true;
}

void wav_file_add(wav_file *wav, const int16_t *samples, size_t frames, uint32_t rate)
{
    if (!wav->stream.file || wav_file_has_failed(wav))
        return;
    if (!wav->rate && !is_silence(samples, frames))
        begin(wav, rate);
    double ratio = (double)wav->rate / rate;
    if (wav->resampler.ratio != 0 && wav->resampler.ratio != ratio) {
        resampler_flush(&wav->resampler);
        put_owed_silence(wav);
    }
    wav->seconds += (double)frames / rate;
    if (wav->rate)
        resampler_put(&wav->resampler, samples, frames, ratio);
}

bool wav_file_has_failed(const wav_file *wav)
{
    return wav->stream.cause != 0;
}

bool wav_file_close(wav_file *wav, aries_error *error)
{
    FILE *file = wav->stream.file;
    if (!file)
        return true;
    if (!wav->rate)
        begin(wav, SOUND_USUAL_RATE);
    resampler_flush(&wav->resampler);
    put_owed_silence(wav);
    off_t end = ftello(file);
    if (wav->start >= 0 && !wav_file_has_failed(wav) && fseeko(file, wav->start, SEEK_SET) == 0) {
        put_header(wav, wav->frames * FRAME_BYTES);
        fseeko(file, end, SEEK_SET);
    }
    output_stream_has_failed(&wav->stream);
    return output_stream_close(&wav->stream, error);
}

void wav_file_free(wav_file *wav)
{
    output_stream_abandon(&wav->stream);
    resampler_close(&wav->resampler);
}

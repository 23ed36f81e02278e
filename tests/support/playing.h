/* Small programs for the tests of sound, pads and saves. Each function writes one's source in the test's folder. */
#ifndef TESTS_SUPPORT_PLAYING_H
#define TESTS_SUPPORT_PLAYING_H

#include "tests/support/cli.h"
#include "tests/support/guest.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The user's own files are out of reach, and SDL needs no devices. */
static inline void playing_set_environment(void)
{
    char folder[PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(folder, sizeof folder));
    setenv("XDG_CONFIG_HOME", guest_text("%s/config", folder), 1);
    setenv("XDG_DATA_HOME", guest_text("%s/data", folder), 1);
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
}

/* `call ENTRY,A` calls the BIOS. The program exits after `code`, and the file is left open for more. */
static inline FILE *playing_begin(const char *path, const char *code)
{
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            ".include \"%s\"\n.macro call entry,a\n mv_s #a,r0\n jsr entry,nop\n.mend\n"
            ".text\n.origin $80010000\n.cache\n%s\n jsr _BiosExit,nop\n.align 4,nop\n",
            cli_in_project("firmware/bios.i"), code);
    return file;
}

enum { TONE_LOOP_FRAMES = 256, TONE_LEFT_PERIOD = 32, TONE_RIGHT_PERIOD = 64, TONE_LEVEL = 20000 };

static inline int16_t playing_tone_sample(size_t frame, int side)
{
    size_t period = side ? TONE_RIGHT_PERIOD : TONE_LEFT_PERIOD;
    return (int16_t)lround(TONE_LEVEL * cos(2 * M_PI * ((double)(frame % period) + 0.25) / (double)period));
}

/* In `code`, `play BIT,MS` sounds the tone at the rate with that bit in the BIOS's field, and `rest MS` is silent. */
static inline void playing_write_tone(const char *path, const char *code)
{
    FILE *file = playing_begin(
        path, guest_text(".macro play bit,ms\n call _AudioSetSampleRate,1 << bit\n call _AudioSetDMABuffer,tone\n"
                         " call _AudioMute,0\n call _AudioSetChannelMode,$21\n call _TimeToSleep,ms\n.mend\n"
                         ".macro rest ms\n call _AudioReset,0\n call _TimeToSleep,ms\n.mend\n%s\n mv_s #0,r0",
                         code));
    fputs(".segment wave\n.origin $40200000\ntone:\n", file);
    for (size_t frame = 0; frame < TONE_LOOP_FRAMES; frame++)
        fprintf(file, ".dc.s $%04x%04x\n", (uint16_t)playing_tone_sample(frame, 0),
                (uint16_t)playing_tone_sample(frame, 1));
    ck_assert_int_eq(fclose(file), 0);
}

/* Adds 1 to a setting in flash, sleeps, and exits with what the setting was: 1 in blank flash. That is in r12 too. */
static inline void playing_write_saver(const char *path, int milliseconds)
{
    FILE *file = playing_begin(
        path, guest_text(".macro language entry\n mv_s #value,r1\n mv_s #1,r2\n mv_s #2,r3\n call entry,6\n.mend\n"
                         "language _GetSystemSetting\n mv_s #value,r13\n ld_s (r13),r12\n nop\n mv_s #1 << 24,r14\n"
                         "add r12,r14\n st_s r14,(r13)\n lsr #24,r12\n language _SetSystemSetting\n"
                         "call _StoreSystemSettings,0\n call _TimeToSleep,%d\n copy r12,r0",
                         milliseconds));
    fputs("value: .dc.s 0\n", file);
    ck_assert_int_eq(fclose(file), 0);
}

/* Reads a block of flash, waits, and writes it back with `step` added to its first word. Exits with what that was. */
static inline void playing_write_block_saver(const char *path, int block, int step, int milliseconds)
{
    FILE *file = playing_begin(
        path,
        guest_text(".macro move entry\n copy r12,r0\n mv_s #0,r1\n mv_s #%d,r2\n mv_s #1,r3\n copy r14,r4\n"
                   "mv_s #0,r5\n jsr entry,nop\n call _TimeToSleep,15\n.mend\n"
                   "mv_s #$80200000,r14\n mv_s #0,r1\n mv_s #2,r2\n mv_s #0,r3\n call _MediaOpen,4\n copy r0,r12\n"
                   "move _MediaRead\n ld_s (r14),r15\n nop\n call _TimeToSleep,%d\n add #%d,r15,r13\n st_s r13,(r14)\n"
                   "move _MediaWrite\n copy r15,r0",
                   block, milliseconds, step));
    ck_assert_int_eq(fclose(file), 0);
}

enum { WATCHER_PLUGGED_IN = 1 << 30 };

/* In every frame, copies the status and then the buttons and stick of pads 1 and 5, from the BIOS to r16 and on; and to
 * r20, r21 and r23 the remote control's status, buttons and keys. */
static inline void playing_write_pad_watcher(const char *path)
{
    FILE *file =
        playing_begin(path, ".macro look offset,to\n mv_s #offset,r1\n add r12,r1\n ld_s (r1),to\n nop\n.mend\n"
                            "call _ControllerInitialize,0\n copy r0,r12\n"
                            "again: call _VidSync,1\n look 16,r16\n look 20,r17\n look 80,r18\n look 84,r19\n"
                            "look 0,r20\n look 4,r21\n look 12,r23\n add r17,r22\n add r19,r22\n add r18,r22\n"
                            "bra again,nop");
    ck_assert_int_eq(fclose(file), 0);
}

#endif

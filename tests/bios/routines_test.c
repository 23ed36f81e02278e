/* What the BIOS does around a program's interrupt routines. */
#include "tests/bios/caller.h"

#define GREY "$50808000"
#define WHITE "$eb808000"

/* Each spoils the Comm Bus and DMA registers, and leaves a send and a transfer under way. */
#define CARELESS_ROUTINE                                                                                 \
    "routine: st_s #2,intclr\n count RAM\n st_s #1 << 13 | $43,commctl\n st_s #$34,comminfo\n"           \
    "mv_s #$80000000,r0\n mv_s #0,r1\n mv_s #0,r2\n st_v v0,commxmit\n st_s #2 << 5,odmactl\n"           \
    "st_s #3 << 5,mdmactl\n mv_s #1 << 27 | 1 << 30 | 64 << 16,r0\n mv_s #SDRAM,r1\n mv_s #SCRATCH,r4\n" \
    "`more: st_v v0,(r4)\n add #16,r4\n cmp #SCRATCH + 16 * 20,r4\n bra ne,`more,nop\n bclr #30,r0\n"    \
    "st_v v0,(r4)\n st_s #SCRATCH,mdmacptr\n mv_s #-1,r0\n rts nop\n"

static const struct {
    const char *install, *trigger;
} routines[] = {
    {"call2 _IntSetVectorX,1,routine", "st_s #2,intsrc"},
    {"call1 _SetISRExitHook,routine", "st_s #2,inten1set\n st_s #2,intsrc"},
    {"call2 _IntSetVectorX,4,routine\n start_helper 1", ""},
};

/* The loop leaves as soon as the routine has run. */
START_TEST(routine_does_not_spoil_a_send_or_a_transfer_that_is_half_set_up)
{
    const uint32_t *r = caller_run(
        guest_text(
            "%s\n st_s #1 << 13 | 1,commctl\n st_s #$12,comminfo\n st_s #7,commxmit0\n st_s #8,commxmit1\n"
            "st_s #9,commxmit2\n%s\n wait: peek RAM,r12\n cmp #0,r12\n bra eq,wait,nop\n"
            "ld_s mdmactl,r15\n ld_s commctl,r13\n ld_s comminfo,r14\n ld_v commxmit,v4\n ld_s odmactl,r20\n nop",
            routines[_i].install, routines[_i].trigger),
        CARELESS_ROUTINE "helper\n spin 2000\n st_s #1 << 13 | 3,commctl\n st_v v0,commxmit\n halt");
    ck_assert_uint_eq(r[13] & 0xffff, 1 << 13 | 1);
    ck_assert_uint_eq(r[14] & 0xff, 0x12);
    ck_assert_uint_eq(r[15] & 0x70, 1 << 5);
    ck_assert(r[16] == 7 && r[17] == 8 && r[18] == 9);
    ck_assert_uint_eq(r[20] & 0x60, 1 << 5);
}

START_TEST(exit_hook_runs_after_each_level_1_interrupt_until_it_is_removed)
{
    const uint32_t *r =
        caller_run("call1 _SetISRExitHook,hook\n keep r12\n call1 _VidSync,3\n"
                   "call1 _SetISRExitHook,0\n keep r13\n peek RAM,r14\n call1 _VidSync,2\n peek RAM,r15",
                   "hook: count RAM\n rts nop");
    ck_assert_uint_eq(r[12], 0);
    ck_assert_uint_eq(r[13], guest_symbol(subject, "hook"));
    ck_assert(r[14] >= 3 + 8 && r[14] <= 3 + 11); /* three fields, and the 200 Hz tick's */
    ck_assert_uint_eq(r[15], r[14]);
}

/* The first buffer is grey above white, and the second white. */
static const char two_buffers[] = "FLAGS = 3 << 14 | 8 << 16 | 4 << 4\n SECOND = SDRAM + $10000\n"
                                  "call5 _DMABiLinear,FLAGS | 1 << 27,SDRAM,64 << 16,16 << 16," GREY "\n"
                                  "call5 _DMABiLinear,FLAGS | 1 << 27,SDRAM,64 << 16,16 << 16 | 16," WHITE "\n"
                                  "call5 _DMABiLinear,FLAGS | 1 << 27,SECOND,64 << 16,16 << 16," WHITE "\n"
                                  "call5 _VidSetup,SDRAM,FLAGS,64,16,0\n call1 _VidSync,3\n"
                                  "call2 _IntSetVectorX,31,routine\n call1 _VidSync,1\n call2 _IntSetVectorX,31,0\n"
                                  "call1 _VidSync,1";

static const struct {
    const char *change;
    bool shows;
} changes[] = {
    {"call3 _VidChangeBase,0,FLAGS,SECOND", true},
    {"call3 _VidChangeScroll,0,0,16", true},
    {"call5 _VidSetup,SECOND,FLAGS,64,16,0", true},
    {"call4 _VidConfig,0,0,0,0\n call1 _VidSetBorderColor," WHITE, true},
    {"spin 30000\n call3 _VidChangeBase,0,FLAGS,SECOND", false}, /* the beam is in the picture by then */
};

/* The program exits one field after its routine has run, so only that field can have the change. */
START_TEST(change_in_the_video_interrupt_shows_in_the_field_that_follows)
{
    caller_run(two_buffers, guest_text("routine: push v3,rz\n%s\n pop v3,rz\n nop\n rts nop", changes[_i].change));
    const aries_picture *picture = aries_get_picture(subject->machine);
    int white_rows = 0;
    for (size_t y = 0; y < 480; y++)
        white_rows += picture->rgb[3 * (720 * y + 360)] > 250;
    ck_assert_int_eq(white_rows, changes[_i].shows ? 240 : 0);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("interrupt routines");
    TCase *tests = caller_case(suite, "routines");
    tcase_add_loop_test(tests, routine_does_not_spoil_a_send_or_a_transfer_that_is_half_set_up, 0, COUNT(routines));
    tcase_add_test(tests, exit_hook_runs_after_each_level_1_interrupt_until_it_is_removed);
    tcase_add_loop_test(tests, change_in_the_video_interrupt_shows_in_the_field_that_follows, 0, COUNT(changes));
    return suite;
}

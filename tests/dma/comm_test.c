/* Packets on the Comm Bus. */
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#define RECEIVE_FULL 0x80000000U
enum { RECEIVE_DISABLE = 1 << 30, SENDING = 1 << 15, FAILED = 1 << 14, RETRY = 1 << 13, LOCK = 1 << 12 };

static void send(unsigned mpe, uint32_t commctl, uint32_t first, uint32_t second)
{
    rig_write(mpe, CONTROL_COMMCTL, commctl);
    rig_write(mpe, CONTROL_COMMXMIT, first);
    rig_write(mpe, CONTROL_COMMXMIT + 4, second);
    rig_write(mpe, CONTROL_COMMXMIT + 12, 0);
}

static bool has_packet(unsigned mpe)
{
    return rig_read(mpe, CONTROL_COMMCTL) & RECEIVE_FULL;
}

static uint32_t take(unsigned mpe)
{
    ck_assert(has_packet(mpe));
    uint32_t first = rig_read(mpe, CONTROL_COMMRECV);
    rig_read(mpe, CONTROL_COMMRECV + 12);
    return first;
}

START_TEST(a_packet_takes_seven_cycles_and_brings_its_sender_and_info)
{
    rig_write(1, CONTROL_COMMINFO, 0x5a);
    send(1, 2, 11, 0);
    rig_run(3);
    ck_assert(!has_packet(2));
    rig_run(3);
    ck_assert(rig_read(1, CONTROL_COMMCTL) & SENDING);
    rig_run(1);
    ck_assert_uint_eq(rig_read(2, CONTROL_COMMCTL), RECEIVE_FULL | 1 << 16);
    ck_assert_uint_eq(rig_read(2, CONTROL_COMMINFO), 0x5a0000);
    ck_assert_uint_eq(rig_read(2, CONTROL_INTSRC), 1 << INTERRUPT_COMMRECV);
    ck_assert_uint_eq(rig_read(1, CONTROL_INTSRC), 1 << INTERRUPT_COMMXMIT);
    ck_assert_uint_eq(take(2), 11);
    ck_assert(!has_packet(2));
}
END_TEST

START_TEST(senders_take_turns_of_five_cycles)
{
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++)
        send(mpe, mpe, mpe, 0);
    rig_run(2);
    for (unsigned mpe = 0; mpe < ARIES_CORES; mpe++) {
        rig_run(1);
        ck_assert(!has_packet(mpe));
        rig_run(4);
        ck_assert_uint_eq(take(mpe), mpe);
    }
}
END_TEST

START_TEST(a_refused_packet_fails_or_is_retried)
{
    rig_write(3, CONTROL_COMMCTL, RECEIVE_DISABLE);
    send(0, 3, 10, 0);
    send(1, 3 | RETRY, 11, 0);
    send(2, 3 | RETRY, 12, 0);
    rig_run(50);
    ck_assert_uint_eq(rig_read(0, CONTROL_COMMCTL) & (SENDING | FAILED), FAILED);
    ck_assert_uint_eq(rig_read(1, CONTROL_COMMCTL) & (SENDING | FAILED), SENDING);
    rig_write(3, CONTROL_COMMCTL, 0);
    rig_run(50);
    uint32_t first = take(3);
    rig_run(50);
    ck_assert_uint_eq(first + take(3), 11 + 12);
}
END_TEST

START_TEST(the_lock_keeps_others_off_the_bus)
{
    send(0, 1 | LOCK, 10, 0);
    send(2, 3, 12, 0);
    rig_run(50);
    ck_assert(has_packet(1) && !has_packet(3));
    rig_write(0, CONTROL_COMMCTL, 0);
    rig_run(10);
    ck_assert_uint_eq(take(3), 12);
}
END_TEST

START_TEST(a_device_answers_a_read_and_refuses_packets_until_it_has)
{
    send(0, COMM_AUDIO, 0x80000000 | AUDIO_DMACTRL, 0x60);
    rig_run(10);
    rig_write(0, CONTROL_COMMCTL, RECEIVE_DISABLE);
    send(0, COMM_AUDIO | RECEIVE_DISABLE, AUDIO_DMACTRL, 0);
    rig_run(20);
    send(1, COMM_AUDIO, AUDIO_DMACTRL, 0);
    rig_run(20);
    ck_assert(rig_read(1, CONTROL_COMMCTL) & FAILED);
    rig_write(0, CONTROL_COMMCTL, 0);
    rig_run(20);
    ck_assert_uint_eq(rig_read(0, CONTROL_COMMCTL), RECEIVE_FULL | COMM_AUDIO << 16);
    ck_assert_uint_eq(rig_read(0, CONTROL_COMMRECV + 4), 0x60);
    ck_assert_uint_eq(take(0), AUDIO_DMACTRL << 16);
}
END_TEST

START_TEST(a_packet_keeps_the_target_that_it_was_written_with)
{
    rig_write(2, CONTROL_COMMCTL, RECEIVE_DISABLE);
    send(0, RETRY | 2, 11, 0);
    rig_run(20);
    rig_write(0, CONTROL_COMMCTL, RETRY | 1);
    rig_run(20);
    ck_assert_uint_eq(rig_read(0, CONTROL_COMMCTL), SENDING | RETRY | 1);
    rig_write(2, CONTROL_COMMCTL, 0);
    rig_run(20);
    ck_assert_uint_eq(take(2), 11);
    ck_assert(!has_packet(1));
    rig_write(0, CONTROL_COMMXMIT + 12, 0);
    rig_run(20);
    ck_assert(has_packet(1));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("comm bus");
    TCase *tests = suite_case(suite, "comm bus");
    tcase_add_checked_fixture(tests, rig_set_up, rig_tear_down);
    tcase_add_test(tests, a_packet_takes_seven_cycles_and_brings_its_sender_and_info);
    tcase_add_test(tests, senders_take_turns_of_five_cycles);
    tcase_add_test(tests, a_refused_packet_fails_or_is_retried);
    tcase_add_test(tests, the_lock_keeps_others_off_the_bus);
    tcase_add_test(tests, a_device_answers_a_read_and_refuses_packets_until_it_has);
    tcase_add_test(tests, a_packet_keeps_the_target_that_it_was_written_with);
    return suite;
}

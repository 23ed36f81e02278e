/* The BIOS's Comm Bus, DMA and cache calls. */
#include "tests/bios/caller.h"

/* Answers each packet with its first long one higher, and the info that it came with. */
#define ECHO                                                                       \
    "helper\n"                                                                     \
    "echo: ld_s commctl,r4\n nop\n btst #31,r4\n bra eq,echo,nop\n"                \
    "  ld_s comminfo,r5\n ld_v commrecv,v0\n bits #7,>>#16,r5\n add #1,r0\n"       \
    "  st_s r5,comminfo\n st_s #$2003,commctl\n st_v v0,commxmit\n"                \
    "sent: ld_s commctl,r4\n nop\n btst #15,r4\n bra ne,sent,nop\n bra echo,nop\n" \
    ".text\n.align.v\n.dc.s 0\n packet: .dc.s 10,20,30,40\n got: .ds.s 4\n info: .dc.s -1\n"

START_TEST(packet_and_info_travel_both_ways)
{
    const uint32_t *r =
        caller_run("start_helper 2\n call3 _CommSendInfo,2,$55,packet\n call2 _CommRecvInfo,info,got\n keep r12", ECHO);
    ck_assert_uint_eq(r[12], 2);
    ck_assert_uint_eq(caller_word("info", 0), 0x55);
    for (uint32_t i = 0; i < 4; i++)
        ck_assert_uint_eq(caller_word("got", i), 10 * (i + 1) + (i == 0));
}

START_TEST(direct_send_keeps_v0_to_v2_and_direct_receive_keeps_v2)
{
    const uint32_t *r = caller_run("start_helper 2\n mv_s #2,r4\n mv_s #9,r5\n mv_v v1,v0\n mv_s #6,r6\n mv_s #7,r7\n"
                                   "mv_s #8,r8\n mv_s #9,r9\n mv_s #10,r10\n mv_s #11,r11\n call0 _CommSendDirect\n"
                                   "mv_v v0,v3\n mv_v v1,v4\n call0 _comm_recv\n mv_v v1,v5\n mv_v v2,v6",
                                   ECHO);
    static const uint32_t kept[][2] = {{12, 2}, {13, 9}, {16, 2}, {17, 9}, {18, 6},  {19, 7},
                                       {20, 2}, {21, 9}, {24, 8}, {25, 9}, {26, 10}, {27, 11}};
    for (int i = 0; i < COUNT(kept); i++)
        ck_assert_uint_eq(r[kept[i][0]], kept[i][1]);
}

START_TEST(plain_send_has_info_0)
{
    caller_run("start_helper 1\n call3 _CommSendInfo,1,$55,packet\n call2 _CommRecvInfo,0,got\n"
               "call2 _CommSend,1,packet\n call2 _CommRecvInfo,info,got",
               ECHO);
    ck_assert_uint_eq(caller_word("info", 0), 0);
}

START_TEST(query_fails_until_a_packet_is_queued)
{
    const uint32_t *r = caller_run("start_helper 1\n call2 _CommRecvInfoQuery,info,got\n keep r12\n"
                                   "call0 _comm_query\n keep r13\n call2 _CommSend,1,packet\n spin 500\n"
                                   "call0 _comm_query\n keep r14\n call2 _CommRecvInfoQuery,info,got\n keep r15\n"
                                   "call0 _comm_query\n keep r16",
                                   ECHO);
    ck_assert_uint_eq(r[12], UINT32_MAX);
    ck_assert_uint_eq(r[13], UINT32_MAX);
    ck_assert_uint_eq(r[14], 0);
    ck_assert_uint_eq(r[15], 1);
    ck_assert_uint_eq(r[16], UINT32_MAX);
    ck_assert_uint_eq(caller_word("got", 0), 11);
}

/* Sends packets 0 to 69 without taking any. The queue holds 63. */
START_TEST(queue_keeps_its_order_and_drops_what_does_not_fit)
{
    const uint32_t *r = caller_run("start_helper 1\n"
                                   "send: copy r12,r0\n mv_s #1,r4\n mv_s #0,r5\n call0 _CommSendDirect\n"
                                   "  add #1,r12\n cmp #70,r12\n bra ne,send,nop\n spin 2000\n"
                                   "take: call0 _comm_recv\n add #1,r13\n eor r13,r0\n or r0,r14\n"
                                   "  call0 _comm_query\n cmp #0,r0\n bra eq,take,nop",
                                   ECHO);
    ck_assert_uint_eq(r[13], 63);
    ck_assert_uint_eq(r[14], 0);
}

START_TEST(answer_to_send_recv_passes_the_packets_already_queued)
{
    const uint32_t *r = caller_run("start_helper 1\n start_helper 2\n call2 _CommSend,2,got\n spin 500\n"
                                   "call3 _CommSendRecvInfo,1,packet,7\n call0 _comm_recv\n copy r4,r12",
                                   ECHO);
    ck_assert_uint_eq(caller_word("packet", 0), 11);
    ck_assert_uint_eq(caller_word("packet", 3), 40);
    ck_assert_uint_eq(r[12], 2);
}

START_TEST(send_recv_reads_a_device_register)
{
    caller_run("call2 _CommSendRecv,$41,read_hlen", "read_hlen: .dc.s $088,0,0,0");
    ck_assert_uint_eq(caller_word("read_hlen", 1), 3432);
}

START_TEST(comm_handler_takes_its_own_packets_until_it_is_removed)
{
    const uint32_t *r = caller_run("start_helper 1\n call2 _IntSetVectorX,4,takes_7\n keep r16\n"
                                   "call3 _CommSendInfo,1,7,packet\n call3 _CommSendInfo,1,8,packet\n"
                                   "call0 _comm_recv\n copy r5,r12\n"
                                   "copy r16,r1\n call1 _IntSetVectorX,4\n"
                                   "call3 _CommSendInfo,1,7,packet\n call0 _comm_recv\n copy r5,r13",
                                   "takes_7: cmp #7,r1\n rts ne,nop\n count taken\n mv_s #-1,r0\n rts nop\n"
                                   ".align.s\ntaken: .dc.s 0\n" ECHO);
    ck_assert_uint_eq(r[12], 8);
    ck_assert_uint_eq(r[13], 7);
    ck_assert_uint_eq(caller_word("taken", 0), 1);
}

START_TEST(send_waits_for_a_full_receiver)
{
    const uint32_t *r = caller_run("start_helper 1\n call2 _CommSend,1,first\n call2 _CommSend,1,second\n"
                                   "call1 _MPEWait,1\n keep r12",
                                   ".align.s\nfirst: .dc.s 1,0,0,0\n second: .dc.s 2,0,0,0\n"
                                   "helper\n spin 5000\n ld_v commrecv,v1\n nop\n spin 100\n ld_v commrecv,v0\n nop\n"
                                   "add r4,>>#-4,r0\n halt");
    ck_assert_uint_eq(r[12], 0x12);
}

/* The receiver makes room only once the sender's handler has taken both of its packets. */
START_TEST(refused_send_lets_interrupts_in_and_is_delivered_once)
{
    const uint32_t *r =
        caller_run("start_helper 1\n call2 _CommSend,1,first\n call2 _CommSend,1,second\n"
                   "call1 _MPEWait,1\n keep r12",
                   ".align.s\nfirst: .dc.s 1,0,0,0\n second: .dc.s 2,0,0,0\n"
                   "helper\n st_s #$2003,commctl\n spin 1000\n st_v v0,commxmit\n spin 10\n"
                   "st_v v0,commxmit\nsending: ld_s commctl,r0\n nop\n btst #15,r0\n bra ne,sending,nop\n"
                   "ld_v commrecv,v1\n nop\n spin 500\n ld_v commrecv,v0\n nop\n spin 500\n"
                   "ld_s commctl,r1\n add r4,>>#-4,r0\n lsr #31,r1\n add r1,>>#-8,r0\n halt");
    ck_assert_uint_eq(r[12], 0x012);
}

/* One on each bus. */
static const char *const memories[] = {"SDRAM", "RAM"};

START_TEST(linear_dma_has_ended_when_the_call_returns)
{
    const char *base = memories[_i];
    const uint32_t *r = caller_run(guest_text("poke SCRATCH,5\n poke SCRATCH + 124,6\n"
                                              "call3 _DMALinear,32 << 16,%s,SCRATCH\n poke SCRATCH + 124,0\n"
                                              "call3 _DMALinear,32 << 16 | 1 << 13,%s,SCRATCH + 128\n"
                                              "peek SCRATCH + 252,r13\n peek SCRATCH + 128,r12",
                                              base, base),
                                   "");
    ck_assert_uint_eq(r[12], 5);
    ck_assert_uint_eq(r[13], 6);
    ck_assert_uint_eq(guest_word(subject, 1, guest_symbol(subject, base) + 124), 6);
}

START_TEST(bilinear_dma_fills_its_rectangle_only)
{
    /* A direct write to a bitmap of 32-bit pixels, 16 wide: 2 by 2 at (3, 1). */
    caller_run("call5 _DMABiLinear,$0802c040,SDRAM,2 << 16 | 3,2 << 16 | 1,$51f05a00", "");
    for (uint32_t i = 0; i < 64; i++) {
        bool inside = i == 19 || i == 20 || i == 35 || i == 36;
        ck_assert_uint_eq(guest_word(subject, 1, guest_symbol(subject, "SDRAM") + 4 * i), inside ? 0x51f05a00 : 0);
    }
}

START_TEST(dma_do_waits_only_if_asked)
{
    const uint32_t *r = caller_run("poke SCRATCH,120 << 16\n poke SCRATCH + 4,SDRAM\n poke SCRATCH + 8,DTRAM\n"
                                   "mv_s #2,r15\n"
                                   "warm: call3 _Dma_do,$20500600,SCRATCH,0\n ld_s mdmactl,r12\n nop\n"
                                   "  call1 _Dma_wait,$20500600\n ld_s mdmactl,r13\n nop\n"
                                   "  call3 _Dma_do,$20500600,SCRATCH,1\n ld_s mdmactl,r14\n"
                                   "  sub #1,r15\n bra ne,warm,nop",
                                   "");
    ck_assert_uint_ne(r[12] & 31, 0);
    ck_assert_uint_eq(r[13] & 31, 0);
    ck_assert_uint_eq(r[14] & 31, 0);
}

START_TEST(local_scratch_is_512_bytes_above_the_cache)
{
    const uint32_t *r =
        caller_run("call1 _MemLocalScratch,size\n keep r12\n call1 _MemLocalScratch,0\n keep r13", "size: .dc.s 0");
    ck_assert_uint_eq(r[12], 0x20100c80);
    ck_assert_uint_eq(r[13], r[12]);
    ck_assert_uint_eq(caller_word("size", 0), 512);
}

/* The SDK links `intdata` at $20100c00, and the scratch area follows it. */
START_TEST(bios_leaves_intdata_and_the_scratch_area_alone)
{
    caller_run("poke RAM,1\n call0 _DCacheSync\n call3 _DMALinear,$08010000,SDRAM,5\n start_helper 1\n"
               "call1 _MPEWait,1\n call2 _MPEReadRegister,1,$20500000\n call1 _VidSync,1",
               "helper\n mv_s #7,r0\n halt\n nop\n nop");
    for (uint32_t address = 0x20100c00; address < 0x20100e80; address += 4)
        ck_assert_uint_eq(guest_word(subject, 3, address), 0);
}

/* Three lines are made dirty. Then a call is made, and memory is changed behind the cache. */
static const struct {
    const char *call;
    uint32_t written_back, reread; /* a bit for each line */
} cache_calls[] = {
    {"nop", 0, 0},
    {"call0 _DCacheSync", 7, 0},
    {"call0 _DCacheFlush", 7, 7},
    {"call2 _DCacheSyncRegion,BASE + 36,BASE + 64", 2, 0},
    {"call2 _DCacheSyncRegion,BASE + 31,BASE + 65", 7, 0},
    {"call2 _DCacheInvalidateRegion,BASE + 32,BASE + 64", 0, 2},
    {"call2 _CacheConfigX,-1,-1", 7, 7},
};

START_TEST(cache_call_writes_back_and_forgets_its_own_lines)
{
    int row = _i / COUNT(memories);
    const uint32_t *r = caller_run(
        guest_text(
            "BASE = %s\n poke BASE,1\n poke BASE + 32,1\n poke BASE + 64,1\n %s\n"
            "call3 _DMALinear,24 << 16 | 1 << 13,BASE,SCRATCH\n"
            "peek SCRATCH,r12\n peek SCRATCH + 32,r13\n peek SCRATCH + 64,r14\n"
            "poke SCRATCH,2\n poke SCRATCH + 32,2\n poke SCRATCH + 64,2\n call3 _DMALinear,24 << 16,BASE,SCRATCH\n"
            "peek BASE,r15\n peek BASE + 32,r16\n peek BASE + 64,r17",
            memories[_i % COUNT(memories)], cache_calls[row].call),
        "");
    for (int line = 0; line < 3; line++) {
        ck_assert_uint_eq(r[12 + line], cache_calls[row].written_back >> line & 1);
        ck_assert_uint_eq(r[15 + line], 1 + (cache_calls[row].reread >> line & 1));
    }
}

static const uint32_t geometries[] = {0x000, 0x011, 0x102, 0x203};

START_TEST(every_data_cache_geometry_is_walked_whole)
{
    const uint32_t *r =
        caller_run(guest_text("call2 _CacheConfigX,%u,$111\n ld_s dcachectl,r12\n ld_s icachectl,r13\n nop\n"
                              "mv_s #RAM,r14\n"
                              "fill: st_s r14,(r14)\n add #16,r14\n cmp #RAM + 4096,r14\n"
                              "  bra ne,fill,nop\n call0 _DCacheSync",
                              geometries[_i]),
                   "");
    ck_assert_uint_eq(r[12] & 0x733, geometries[_i]);
    ck_assert_uint_eq(r[13] & 0x733, 0x111);
    for (uint32_t at = guest_symbol(subject, "RAM"); at < guest_symbol(subject, "RAM") + 4096; at += 16)
        ck_assert_uint_eq(guest_word(subject, 1, at), at);
}

START_TEST(new_code_runs_only_after_cache_config)
{
    const uint32_t *r =
        caller_run("call0 old\n keep r12\n"
                   "mv_s #new,r10\n mv_s #old,r11\n ld_v (r10),v0\n nop\n st_v v0,(r11)\n call0 _DCacheSync\n"
                   "call0 old\n keep r13\n call2 _CacheConfigX,-1,-1\n call0 old\n keep r14",
                   ".segment routines\n.origin $80010f80\n"
                   "old: mv_s #1,r0\n rts nop\n.align 32\n new: mv_s #2,r0\n rts nop\n.align 32");
    ck_assert_uint_eq(r[12], 1);
    ck_assert_uint_eq(r[13], 1);
    ck_assert_uint_eq(r[14], 2);
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("BIOS transfers");
    TCase *tests = caller_case(suite, "comm");
    tcase_add_test(tests, packet_and_info_travel_both_ways);
    tcase_add_test(tests, direct_send_keeps_v0_to_v2_and_direct_receive_keeps_v2);
    tcase_add_test(tests, plain_send_has_info_0);
    tcase_add_test(tests, query_fails_until_a_packet_is_queued);
    tcase_add_test(tests, queue_keeps_its_order_and_drops_what_does_not_fit);
    tcase_add_test(tests, answer_to_send_recv_passes_the_packets_already_queued);
    tcase_add_test(tests, send_recv_reads_a_device_register);
    tcase_add_test(tests, comm_handler_takes_its_own_packets_until_it_is_removed);
    tcase_add_test(tests, send_waits_for_a_full_receiver);
    tcase_add_test(tests, refused_send_lets_interrupts_in_and_is_delivered_once);

    tests = caller_case(suite, "dma");
    tcase_add_loop_test(tests, linear_dma_has_ended_when_the_call_returns, 0, COUNT(memories));
    tcase_add_test(tests, bilinear_dma_fills_its_rectangle_only);
    tcase_add_test(tests, dma_do_waits_only_if_asked);
    tcase_add_test(tests, local_scratch_is_512_bytes_above_the_cache);
    tcase_add_test(tests, bios_leaves_intdata_and_the_scratch_area_alone);

    tests = caller_case(suite, "cache");
    tcase_add_loop_test(tests, cache_call_writes_back_and_forgets_its_own_lines, 0,
                        COUNT(cache_calls) * COUNT(memories));
    tcase_add_loop_test(tests, every_data_cache_geometry_is_walked_whole, 0, COUNT(geometries));
    tcase_add_test(tests, new_code_runs_only_after_cache_config);
    return suite;
}

/* The BIOS's entries, and the services of those that the host provides. */
#include "emu/bios/entries.h"

#include "emu/bios/file_printf.h"
#include "emu/bios/services.h"
#include "emu/bios/table.h"

enum { MESSAGE_BYTES = 256 };

/* For calls whose whole answer on this machine is "nothing": no message waits, and no pad or remote has more to say. */
static uint32_t nothing_to_report(bios_call *call)
{
    (void)call;
    return 0;
}

/* For calls that the manual lets a player leave out. */
static uint32_t not_on_this_player(bios_call *call)
{
    (void)call;
    return BIOS_FAILURE;
}

static uint32_t unknown_entry(bios_call *call)
{
    call_notice(call, "the call at $%08x is not provided, and returns -1", call_entry_address(call));
    return BIOS_FAILURE;
}

/* _BiosPoll never asks for this, so the text is the program's own. */
static uint32_t pause_for_message(bios_call *call)
{
    char text[MESSAGE_BYTES];
    if (call->arg[1] && call_string(call, call->arg[1], text, sizeof text))
        call_notice(call, "%s", text);
    return 0;
}

static uint32_t bios_exit(bios_call *call)
{
    call->context->bios->exited = true;
    call->context->bios->exit_code = call->arg[0];
    return call->arg[0];
}

static uint32_t kprintf(bios_call *call)
{
    return file_service_kprintf(call, &call->context->files, call_core(call)->r[BIOS_C_STACK]);
}

/* An entry's trap number is its index. One with no service is guest code in firmware/bios, or is not provided. */
static const bios_entry entries[BIOS_ENTRIES] = {
    [0] = {.name = "_CommSend"},
    [1] = {.name = "_CommSendInfo"},
    [2] = {.name = "_CommRecvInfo"},
    [3] = {.name = "_CommRecvInfoQuery"},
    [4] = {.name = "_CommSendRecv"},
    [5] = {.name = "_CommSendRecvInfo"},
    [6] = {.name = "_ControllerInitialize", .service = pads_initialize},
    [7] = {.name = "_ControllerExtendedInfo", .service = nothing_to_report, .kind = SERVICE_ANSWERS},
    [8] = {.name = "_TimeOfDay", .service = clock_time_of_day, .kind = SERVICE_TELLS_TIME},
    [9] = {.name = "_DCacheSyncRegion"},
    [10] = {.name = "_DCacheSync"},
    [11] = {.name = "_DCacheInvalidateRegion"},
    [12] = {.name = "_DCacheFlush"},
    [13] = {.name = "_TimerInit", .service = clock_timer_init},
    [14] = {.name = "_TimeElapsed", .service = clock_time_elapsed, .kind = SERVICE_TELLS_TIME},
    [15] = {.name = "_TimeToSleep"},
    [16] = {.name = "_MPEAlloc", .service = cores_alloc},
    [17] = {.name = "_MPEAllocSpecific", .service = cores_alloc_specific},
    [18] = {.name = "_MPEFree", .service = cores_free},
    [19] = {.name = "_MPEsAvailable", .service = cores_available, .kind = SERVICE_ANSWERS},
    [20] = {.name = "_IntSetVectorX", .service = vectors_set},
    [21] = {.name = "_IntGetVector", .service = vectors_get, .kind = SERVICE_ANSWERS},
    [22] = {.name = "_VidSync"},
    [23] = {.name = "_VidSetup", .video = video_service_setup, .changes_display = true},
    [24] = {.name = "_VidConfig", .video = video_service_config, .changes_display = true},
    [25] = {.name = "_VidQueryConfig", .video = video_service_query_config, .kind = SERVICE_ANSWERS},
    [26] = {.name = "_VidChangeBase", .video = video_service_change_base, .changes_display = true},
    [27] = {.name = "_VidChangeScroll", .video = video_service_change_scroll, .changes_display = true},
    [28] = {.name = "_VidSetCLUTRange", .video = video_service_set_clut_range},
    [29] = {.name = "_BiosInit", .service = nothing_to_report},
    [30] = {.name = "_BiosExit", .service = bios_exit},
    [31] = {.name = "_BiosReboot", .service = loader_reboot},
    [32] = {.name = "_BiosPoll", .service = nothing_to_report, .kind = SERVICE_ANSWERS},
    [33] = {.name = "_BiosPauseMsg", .service = pause_for_message},
    [34] = {.name = "_AudioQueryChannelMode", .service = sound_query_channel_mode, .kind = SERVICE_ANSWERS},
    [35] = {.name = "_AudioSetChannelMode", .service = sound_set_channel_mode},
    [36] = {.name = "_AudioQuerySampleRates", .service = sound_query_sample_rates, .kind = SERVICE_ANSWERS},
    [37] = {.name = "_AudioSetSampleRate", .service = sound_set_sample_rate},
    [38] = {.name = "_AudioReset", .service = sound_reset},
    [39] = {.name = "_AudioMute", .service = sound_mute},
    [40] = {.name = "_AudioSetDMABuffer", .service = sound_set_dma_buffer},
    [41] = {.name = "_MemInit", .service = heap_reset},
    [42] = {.name = "_MemAdd", .service = heap_add},
    [43] = {.name = "_MemAlloc", .service = heap_alloc},
    [44] = {.name = "_MemFree", .service = heap_free},
    [45] = {.name = "_MemLocalScratch"},
    [46] = {.name = "_MemLoadCoffX"},
    [47] = {.name = "_DownloadCoff"},
    [48] = {.name = "_StreamLoadCoff"},
    [49] = {.name = "_DMALinear"},
    [50] = {.name = "_DMABiLinear"},
    [51] = {.name = "_FileOpen", .file = file_service_open},
    [52] = {.name = "_FileClose", .file = file_service_close},
    [53] = {.name = "_FileRead", .file = file_service_read},
    [54] = {.name = "_FileWrite", .file = file_service_write},
    [55] = {.name = "_FileIoctl", .file = file_service_ioctl},
    [56] = {.name = "_FileFstat", .file = file_service_fstat},
    [57] = {.name = "_FileStat", .file = file_service_stat},
    [58] = {.name = "_FileIsatty", .file = file_service_isatty},
    [59] = {.name = "_FileLseek", .file = file_service_lseek},
    [60] = {.name = "_FileLink", .file = file_service_link},
    [61] = {.name = "_FileLstat", .file = file_service_stat},
    [62] = {.name = "_FileUnlink", .file = file_service_unlink},
    [63] = {.name = "_NetAccept"},
    [64] = {.name = "_NetBind"},
    [65] = {.name = "_NetConnect"},
    [66] = {.name = "_NetGethostname"},
    [67] = {.name = "_NetGetpeername"},
    [68] = {.name = "_NetGetsockname"},
    [69] = {.name = "_NetGetsockopt"},
    [70] = {.name = "_NetListen"},
    [71] = {.name = "_NetRecv"},
    [72] = {.name = "_NetRecvfrom"},
    [73] = {.name = "_NetRecvmsg"},
    [74] = {.name = "_NetSend"},
    [75] = {.name = "_NetSendmsg"},
    [76] = {.name = "_NetSendto"},
    [77] = {.name = "_NetSethostname"},
    [78] = {.name = "_NetSetsockopt"},
    [79] = {.name = "_NetShutdown"},
    [80] = {.name = "_NetSocket"},
    [81] = {.name = "_CommSendDirect"},
    [82] = {.name = "_comm_recv"},
    [83] = {.name = "_comm_query"},
    [84] = {.name = "serial_delay"},
    [85] = {.name = "serial_read"},
    [86] = {.name = "serial_write"},
    [87] = {.name = "serial_write_direct"},
    [88] = {.name = "_MediaOpen", .service = media_open},
    [89] = {.name = "_MediaClose", .service = media_close},
    [90] = {.name = "_MediaGetDevicesAvailable", .service = media_devices, .kind = SERVICE_ANSWERS},
    [91] = {.name = "_MediaGetInfo", .service = media_info, .kind = SERVICE_ANSWERS},
    [92] = {.name = "_MediaGetStatus", .service = media_status, .kind = SERVICE_ANSWERS},
    [93] = {.name = "_MediaRead", .service = media_read},
    [94] = {.name = "_MediaWrite", .service = media_write},
    [95] = {.name = "_MediaIoctl", .service = media_ioctl},
    [96] = {.name = "_spinwait"},
    [97] = {.name = "_CacheConfigX"},
    [98] = {.name = "_LoadGame", .service = loader_load_game},
    [99] = {.name = "_LoadPE", .service = films_skip},
    [100] = {.name = "_Dma_wait"},
    [101] = {.name = "_Dma_do"},
    [102] = {.name = "_PatchJumptable"},
    [103] = {.name = "_BiosResume", .service = films_skip},
    [104] = {.name = "_MPEStop"},
    [105] = {.name = "_MPERun"},
    [106] = {.name = "_MPEWait"},
    [107] = {.name = "_MPEReadRegister"},
    [108] = {.name = "_MPEWriteRegister"},
    [109] = {.name = "_SetParentalControl", .service = settings_set_parental_level},
    [110] = {.name = "_GetParentalControl", .service = settings_get_parental_level},
    [111] = {.name = "_BiosGetInfo"},
    [112] = {.name = "_LoadTest"},
    [113] = {.name = "_MPELoad"},
    [114] = {.name = "_MPEAllocThread"},
    [115] = {.name = "_MediaInitMPE", .service = cores_start_mini_bios},
    [116] = {.name = "_MediaShutdownMPE", .service = cores_stop_mini_bios},
    [117] = {.name = "_SecureForPE", .service = films_skip},
    [118] = {.name = "_StartImageValid", .service = not_on_this_player},
    [119] = {.name = "_SetStartImage", .service = not_on_this_player},
    [120] = {.name = "_GetStartImage", .service = not_on_this_player},
    [121] = {.name = "_FindName", .file = file_service_find_name},
    [122] = {.name = "_DeviceDetect", .service = pads_detect, .kind = SERVICE_ANSWERS},
    [123] = {.name = "_MPERunThread"},
    [124] = {.name = "_BiosIRMask", .service = nothing_to_report},
    [125] = {.name = "_DiskChange", .service = media_change_disc},
    [126] = {.name = "_DiskGetTotalSlots", .service = media_slots, .kind = SERVICE_ANSWERS},
    [127] = {.name = "_pf_add_driver"},
    [128] = {.name = "_VidSetBorderColor", .video = video_service_set_border_color},
    [129] = {.name = "_DisplayBootImage"},
    [130] = {.name = "serial_write_cmd"},
    [131] = {.name = "_GetMemDevice"},
    [132] = {.name = "_WriteMemDevSector"},
    [133] = {.name = "_ReadMemDev"},
    [134] = {.name = "_AttachFsDevice"},
    [135] = {.name = "_DiskEject", .service = media_eject},
    [136] = {.name = "_DiskRetract", .service = media_retract},
    [137] = {.name = "_GetSystemSettingsBuffer"},
    [138] = {.name = "_GetSystemSetting", .service = settings_get, .kind = SERVICE_ANSWERS},
    [139] = {.name = "_SetSystemSetting", .service = settings_set},
    [140] = {.name = "_GetSystemSettingLength", .service = settings_get_length},
    [141] = {.name = "_LoadSystemSettings", .service = settings_load},
    [142] = {.name = "_StoreSystemSettings", .service = settings_store},
    [143] = {.name = "_mount"},
    [144] = {.name = "_MPEStatus", .service = cores_status, .kind = SERVICE_ANSWERS},
    [145] = {.name = "kprintf", .service = kprintf},
    [146] = {.name = "_ControllerPollRate", .service = nothing_to_report, .kind = SERVICE_ANSWERS},
    [147] = {.name = "_VidSetOutputType", .video = video_service_set_output_type},
    [148] = {.name = "_LoadDefaultSystemSettings", .service = settings_load_defaults},
    [149] = {.name = "_SetISRExitHook"},
    [150] = {.name = "_CompatibilityMode"},
};

/* What the firmware asks of the host for itself. Saved machines hold its code, so a number is never reused. */
enum { FIRST_HELPER = 256 };
static const bios_entry helpers[] = {
    {.name = "the video interrupt", .service = pads_refresh},
    {.name = "_TimeToSleep", .service = clock_ticks_to_sleep, .kind = SERVICE_ANSWERS},
    {.name = "_MPEWait", .service = cores_exception_seen},
    {.name = "_MPEWait", .service = cores_set_alarm, .kind = SERVICE_ANSWERS},
    {.name = "the mini-BIOS", .service = cores_ring_alarm},
    {.name = "_CompatibilityMode", .service = cores_compatibility_mode},
    {.name = "_MediaRead", .service = media_collect},
    {.name = "_MemLoadCoff", .service = loader_load_from_memory},
    {.name = "_StreamLoadCoff", .service = loader_stream_load},
    {.name = "_PatchJumptable", .service = loader_patch_table},
    {.name = "_MPERunThread", .service = cores_prepare_thread},
    {.name = "the BIOS", .service = unknown_entry},
    {.name = "the DVD-Video player", .service = films_serve},
};

const bios_entry *bios_entry_of(uint32_t trap)
{
    if (trap < BIOS_ENTRIES)
        return &entries[trap];
    return trap - FIRST_HELPER < sizeof helpers / sizeof *helpers ? &helpers[trap - FIRST_HELPER] : NULL;
}

const char *bios_entry_name(unsigned entry)
{
    return entry < BIOS_ENTRIES ? entries[entry].name : NULL;
}

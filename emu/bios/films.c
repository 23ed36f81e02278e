/*
 * Stands in for the console's DVD-Video player, the Presentation Engine, so that a game gets past its films. No manual
 * describes it. The entries are named as in the SDK's libpe.a, and the answers are those that its libmovie.a waits for.
 */
#include "emu/bios/services.h"

enum {
    API_IS_DVD = 0x068,
    API_GET_FIELD_COUNTER = 0x0f8,
    API_FIND_DISK_TYPE = 0x148,
    API_PRESENT_CELL = 0xc98,
    API_CELL_READ_DONE = 0xca0,
    API_CELL_STILL_DONE = 0xcb0,
    API_IS_PRESENTING = 0xcc0,
    API_PRESENT_VOB = 0xde8,
    API_PRESENT_STREAM = 0xe10,
    API_PRESENT_DUAL_STREAM = 0xe30,
};

#define PLAYER_TABLE 0x80008000U

uint32_t films_skip(bios_call *call)
{
    notices_say(call->context, "the program calls the console's DVD-Video player, which Aries does not have, so its "
                               "films are skipped");
    return 0;
}

/* Games wait for a film to start, and then to end. So it starts in the next field, and ends once that has been seen. */
static bool is_presenting(bios_state *bios, uint32_t field)
{
    bool has_started = bios->film_is_coming && field != bios->film_asked_in;
    bios->film_is_coming &= !has_started;
    return has_started;
}

uint32_t films_serve(bios_call *call)
{
    bios_state *bios = call->context->bios;
    uint32_t field = call_load(call, call->context->layout.field_count);
    films_skip(call);
    switch (call_entry_address(call) - PLAYER_TABLE) {
    case API_GET_FIELD_COUNTER: return field;
    case API_IS_PRESENTING: return is_presenting(bios, field);
    case API_IS_DVD:
    case API_FIND_DISK_TYPE:
    case API_CELL_READ_DONE:
    case API_CELL_STILL_DONE: return 1;
    case API_PRESENT_CELL:
    case API_PRESENT_VOB:
    case API_PRESENT_STREAM:
    case API_PRESENT_DUAL_STREAM:
        bios->film_is_coming = true;
        bios->film_asked_in = field;
        return 0;
    default: return 0;
    }
}

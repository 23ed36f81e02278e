/* Numbers are big-endian. What follows the state may be all zeros, or missing. */
#include "emu/app/libretro/states.h"

#include "emu/machine/machine.h"
#include "isa/base/bytes.h"

enum { LENGTH_BYTES = 4, AT_OWED = SOUND_SAVED_BYTES, TAIL_BYTES = AT_OWED + 8, MOST_OWED_FRAMES = 1 << 16 };

_Static_assert(LENGTH_BYTES + STEADY_MOST_BYTES + TAIL_BYTES <= STATES_MOST_BYTES, "any state has to fit");

size_t core_states_least_size(core_states *states)
{
    if (!states->taken)
        states->taken = steady_take(states->packer, states->machine);
    return LENGTH_BYTES + states->taken + TAIL_BYTES;
}

bool core_states_save(core_states *states, uint8_t *bytes, size_t size, aries_error *error)
{
    if (size < core_states_least_size(states))
        return fail_with(error, "the state needs more room than the frontend has given it");
    size_t length = size - LENGTH_BYTES - TAIL_BYTES;
    if (!steady_write(states->packer, states->machine->host.program, bytes + LENGTH_BYTES, length))
        return fail_with(error, "out of memory for the state");
    isa_put_bytes(bytes, LENGTH_BYTES, (uint32_t)length);
    uint8_t *tail = bytes + LENGTH_BYTES + length;
    uint64_t owed = (uint64_t)states->machine->sound.owed;
    core_sound_save(states->sound, tail);
    isa_put_bytes(tail + AT_OWED, sizeof(uint32_t), (uint32_t)(owed >> 32));
    isa_put_bytes(tail + AT_OWED + sizeof(uint32_t), sizeof(uint32_t), (uint32_t)owed);
    return true;
}

bool core_states_load(core_states *states, const uint8_t *bytes, size_t size, aries_error *error)
{
    static const uint8_t no_tail[TAIL_BYTES];
    if (size < LENGTH_BYTES || isa_get32(bytes) > size - LENGTH_BYTES)
        return fail_with(error, "not a saved state");
    size_t length = isa_get32(bytes);
    if (!aries_load_state(states->machine, bytes + LENGTH_BYTES, length, error))
        return false;
    states->taken = 0;
    const uint8_t *tail = size - LENGTH_BYTES - length >= TAIL_BYTES ? bytes + LENGTH_BYTES + length : no_tail;
    core_sound_load(states->sound, tail);
    int64_t owed = (int64_t)((uint64_t)isa_get32(tail + AT_OWED) << 32 | isa_get32(tail + AT_OWED + sizeof(uint32_t)));
    if (owed / ARIES_BUS_HZ > -MOST_OWED_FRAMES && owed / ARIES_BUS_HZ < MOST_OWED_FRAMES)
        states->machine->sound.owed = owed;
    return true;
}

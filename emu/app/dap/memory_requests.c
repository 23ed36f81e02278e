/* The requests that read memory and disassemble it, as the chosen core sees it. */
#include "emu/app/dap/requests.h"
#include "emu/io/markup.h"
#include "emu/tools/common/expression.h"

#include <stdlib.h>

enum { MOST_READ_BYTES = 1 << 20, MOST_PACKETS = 4096, PIECE_BYTES = 256 };

json_t *memory_requests_reference(uint32_t address)
{
    return json_sprintf("0x%08x", address);
}

bool memory_requests_address(dap_server *server, const json_t *arguments, const char *key, uint32_t *address)
{
    if (!expression_value(debugger_map(server->session), server->session->mpe, channel_string(arguments, key), address,
                          &server->error))
        return false;
    *address += (uint32_t)channel_integer(arguments, "offset", 0);
    return true;
}

/* Returns how many there are before the first that is missing. */
static uint32_t read_bytes(debugger *session, uint32_t address, uint8_t *bytes, uint32_t size)
{
    uint32_t count = 0;
    for (uint32_t piece = PIECE_BYTES; piece; piece /= PIECE_BYTES)
        while (size - count >= piece &&
               code_map_peek(debugger_map(session), session->mpe, address + count, bytes + count, piece))
            count += piece;
    return count;
}

bool memory_requests_read(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    uint32_t address = 0;
    json_int_t wanted = channel_integer(arguments, "count", -1);
    if (wanted < 0 || wanted > MOST_READ_BYTES)
        return REFUSE("the count is from 0 to %d bytes", MOST_READ_BYTES);
    if (!memory_requests_address(server, arguments, "memoryReference", &address))
        return false;
    char *text = NULL;
    size_t length = 0;
    uint8_t *bytes = malloc((size_t)wanted + 1);
    FILE *stream = bytes ? open_memstream(&text, &length) : NULL;
    if (stream) {
        uint32_t count = read_bytes(server->session, address, bytes, (uint32_t)wanted);
        markup_put_base64(bytes, count, stream);
        fclose(stream);
        json_object_update_new(body, json_pack("{so ss sI}", "address", memory_requests_reference(address), "data",
                                               text, "unreadableBytes", wanted - count));
    }
    free(bytes);
    free(text);
    return json_object_size(body) || REFUSE("out of memory");
}

/* What is no packet, or would run over the address that was asked for, counts as two bytes. */
static bool decode(debugger *session, uint32_t address, uint32_t anchor, isa_packet *packet)
{
    bool is_packet = code_decode(debugger_map(session), session->mpe, address, packet) &&
                     anchor - address - 1 >= packet->length - 1U;
    packet->length = is_packet ? packet->length : 2;
    return is_packet;
}

/* Packets differ in length, so those before an address are found from well before it. Decoding soon falls into step. */
static uint32_t move_by(debugger *session, uint32_t anchor, json_int_t packets)
{
    uint32_t starts[MOST_PACKETS];
    size_t count = 0;
    isa_packet packet;
    uint32_t address = packets < 0 ? anchor - (uint32_t)(4 - packets) * ISA_MAX_PACKET_BYTES : anchor;
    for (; packets < 0 ? address != anchor : count < (size_t)packets; address += packet.length) {
        starts[count++ % MOST_PACKETS] = address;
        decode(session, address, anchor, &packet);
    }
    return packets < 0 ? starts[(count - (size_t)-packets) % MOST_PACKETS] : address;
}

static json_t *describe_packet(dap_server *server, uint32_t address, const isa_packet *packet)
{
    code_map *map = debugger_map(server->session);
    code_place place = code_map_place(map, server->session->mpe, address);
    char text[ISA_MAX_PACKET_TEXT];
    char digits[2 * ISA_MAX_PACKET_BYTES + 1] = "";
    uint8_t bytes[ISA_MAX_PACKET_BYTES];
    for (size_t i = 0, count = read_bytes(server->session, address, bytes, packet->length); i < count; i++)
        sprintf(digits + 2 * i, "%02x", bytes[i]);
    code_map_print(map, place, packet, address, text);
    json_t *described = json_pack("{ss ss}", "instruction", text, "instructionBytes", digits);
    if (code_place_is_named(place))
        json_object_set_new(described, "symbol", json_string(code_place_name(place, address).text));
    stack_requests_add_source(server, code_map_source(map, place).line, "location", described);
    return described;
}

bool memory_requests_disassemble(dap_server *server, const json_t *arguments, json_t *body, int variant)
{
    (void)variant;
    uint32_t anchor = 0;
    json_int_t count = channel_integer(arguments, "instructionCount", -1);
    json_int_t offset = channel_integer(arguments, "instructionOffset", 0);
    if (count < 0 || count > MOST_PACKETS || offset < -MOST_PACKETS || offset > MOST_PACKETS)
        return REFUSE("the count and the offset are at most %d packets", MOST_PACKETS);
    if (!memory_requests_address(server, arguments, "memoryReference", &anchor))
        return false;
    anchor &= ~1U;
    json_t *instructions = json_array();
    isa_packet packet;
    for (uint32_t address = move_by(server->session, anchor, offset); count--; address += packet.length) {
        json_t *described = decode(server->session, address, anchor, &packet)
                                ? describe_packet(server, address, &packet)
                                : json_pack("{ss ss}", "instruction", "(no packet)", "presentationHint", "invalid");
        json_object_set_new(described, "address", memory_requests_reference(address));
        json_array_append_new(instructions, described);
    }
    json_object_set_new(body, "instructions", instructions);
    return true;
}

/* The Debug Adapter Protocol's messages on a pair of pipes: a Content-Length header, an empty line, and JSON. */
#ifndef EMU_APP_DAP_CHANNEL_H
#define EMU_APP_DAP_CHANNEL_H

#include "isa/base/error.h"

#include <jansson.h>

enum { CHANNEL_MOST_BYTES = 1 << 20 };

typedef struct {
    int input, output;
    bool is_closed;
    aries_error error; /* why, unless the client simply left */
    json_int_t last_number;
    size_t length;
    char buffer[CHANNEL_MOST_BYTES + 1];
} dap_channel;

/* The next request, or NULL if none is whole within that time. A negative time has no end, except a signal. */
json_t *channel_receive(dap_channel *channel, int milliseconds);

/* Each takes over the body, which may be NULL. */
void channel_send_event(dap_channel *channel, const char *event, json_t *body);
void channel_respond(dap_channel *channel, const json_t *request, json_t *body);

void channel_refuse(dap_channel *channel, const json_t *request, const char *message);

/* A string of any bytes. Those that are not safe to show become question marks. */
json_t *channel_text_of(const char *bytes, size_t size);
json_t *channel_text(const char *text);

/* Members of a request's arguments. One that is absent, or has another type, gives "" or `otherwise`. */
const char *channel_string(const json_t *object, const char *key);
json_int_t channel_integer(const json_t *object, const char *key, json_int_t otherwise);

#endif

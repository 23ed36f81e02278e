#include "emu/app/dap/channel.h"

#include "isa/base/text.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { MOST_HEADER_BYTES = 1024 };

static json_t *give_up(dap_channel *channel, const char *cause)
{
    channel->is_closed = true;
    channel->length = 0;
    fail_with(&channel->error, "standard input is not the Debug Adapter Protocol: %s", cause);
    return NULL;
}

static unsigned long content_length(const char *header, const char *end)
{
    static const char field[] = "Content-Length:";
    for (const char *line = header; line < end; line = strchr(line, '\n') + 1)
        if (strncasecmp(line, field, strlen(field)) == 0)
            return strtoul(line + strlen(field), NULL, 10);
    return 0;
}

static json_t *take_message(dap_channel *channel)
{
    channel->buffer[channel->length] = '\0';
    const char *end = strstr(channel->buffer, "\r\n\r\n");
    if (!end)
        return channel->length > MOST_HEADER_BYTES ? give_up(channel, "a message has no header") : NULL;
    size_t start = (size_t)(end + 4 - channel->buffer);
    size_t size = content_length(channel->buffer, end);
    if (!size || size > CHANNEL_MOST_BYTES - start)
        return give_up(channel, size ? "a message is over the limit of 1 MB" : "a message has no Content-Length");
    if (channel->length < start + size)
        return NULL;
    json_error_t flaw;
    json_t *message = json_loadb(channel->buffer + start, size, 0, &flaw);
    channel->length -= start + size;
    memmove(channel->buffer, channel->buffer + start + size, channel->length);
    if (json_is_integer(json_object_get(message, "seq")) && json_is_string(json_object_get(message, "command")))
        return message;
    bool is_json = message;
    json_decref(message);
    return give_up(channel, is_json ? "a request needs a seq and a command" : flaw.text);
}

json_t *channel_receive(dap_channel *channel, int milliseconds)
{
    json_t *message = NULL;
    while (!channel->is_closed && !(message = take_message(channel)) && !channel->is_closed &&
           poll(&(struct pollfd){.fd = channel->input, .events = POLLIN}, 1, milliseconds) > 0) {
        ssize_t count = read(channel->input, channel->buffer + channel->length, CHANNEL_MOST_BYTES - channel->length);
        if (count > 0)
            channel->length += (size_t)count;
        else if (count == 0 && channel->length)
            give_up(channel, "it ends in the middle of a message");
        else
            channel->is_closed = count == 0 || errno != EINTR;
    }
    return message;
}

static void write_all(dap_channel *channel, const char *text)
{
    for (size_t left = strlen(text); left;) {
        ssize_t count = write(channel->output, text, left);
        if (count < 0 && errno == EAGAIN) {
            poll(&(struct pollfd){.fd = channel->output, .events = POLLOUT}, 1, -1);
        } else if (count < 0) {
            channel->is_closed = true;
            return;
        } else {
            text += count;
            left -= (size_t)count;
        }
    }
}

static void send_message(dap_channel *channel, json_t *message)
{
    json_object_set_new(message, "seq", json_integer(++channel->last_number));
    char *text = json_dumps(message, JSON_COMPACT);
    char header[64];
    if (text) {
        snprintf(header, sizeof header, "Content-Length: %zu\r\n\r\n", strlen(text));
        write_all(channel, header);
        write_all(channel, text);
    }
    free(text);
    json_decref(message);
}

void channel_send_event(dap_channel *channel, const char *event, json_t *body)
{
    send_message(channel, json_pack("{ss ss so*}", "type", "event", "event", event, "body", body));
}

static json_t *response_to(const json_t *request, bool is_success, json_t *body)
{
    return json_pack("{ss sO sO sb so*}", "type", "response", "request_seq", json_object_get(request, "seq"), "command",
                     json_object_get(request, "command"), "success", is_success, "body", body);
}

void channel_respond(dap_channel *channel, const json_t *request, json_t *body)
{
    send_message(channel, response_to(request, true, body));
}

void channel_refuse(dap_channel *channel, const json_t *request, const char *message)
{
    json_t *response = response_to(request, false, json_object());
    json_object_set_new(response, "message", channel_text(message));
    send_message(channel, response);
}

json_t *channel_text_of(const char *bytes, size_t size)
{
    char *copy = calloc(size + 1, 1);
    if (!copy)
        return json_string("");
    memcpy(copy, bytes, size);
    for (char *at = copy; at < copy + size;) {
        size_t length = *at && strchr("\n\r\t", *at) ? 1 : *at ? isa_printable_length(at) : 0;
        *at = length ? *at : '?';
        at += length ? length : 1;
    }
    json_t *text = json_string(copy);
    free(copy);
    return text ? text : json_string("?");
}

json_t *channel_text(const char *text)
{
    return channel_text_of(text, strlen(text));
}

const char *channel_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t channel_integer(const json_t *object, const char *key, json_int_t otherwise)
{
    return json_is_integer(json_object_get(object, key)) ? json_integer_value(json_object_get(object, key)) : otherwise;
}

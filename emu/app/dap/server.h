/* A Debug Adapter Protocol server. It has one thread, and looks for requests between the frames of a run. */
#ifndef EMU_APP_DAP_SERVER_H
#define EMU_APP_DAP_SERVER_H

#include "emu/app/dap/channel.h"
#include "emu/app/window/debug_window.h"

typedef struct dap_server dap_server;

/* NULL if there is no memory. */
dap_server *dap_open(int input, int output);

/* Answers a disconnect request, if that is what ended it. False if the client did not keep to the protocol. */
bool dap_close(dap_server *server, aries_error *error);

/* Serves the client until it asks for a launch, and returns that request's arguments; or NULL if it has left. */
const json_t *dap_await_launch(dap_server *server);

/* One of these answers the launch. The second returns when the client has finished with the session. */
void dap_refuse_launch(dap_server *server, const char *cause);
void dap_serve(dap_server *server, debugger *session, debug_window *window);

/* A line for the client's console. */
void dap_say(dap_server *server, const char *text);

#endif

/* The server's state, and the functions that answer requests. */
#ifndef EMU_APP_DAP_REQUESTS_H
#define EMU_APP_DAP_REQUESTS_H

#include "emu/app/dap/server.h"

#define REFUSE(...) fail_with(&server->error, __VA_ARGS__)

typedef enum { BREAK_ON_LINE, BREAK_ON_FUNCTION, BREAK_ON_INSTRUCTION, BREAK_ON_DATA } breakpoint_kind;

/* What the client asked for, which may not have a trap. */
typedef struct {
    json_int_t id;
    breakpoint_kind kind;
    json_t *wish, *source; /* the second is NULL except for a line */
    unsigned trap;         /* its number, or 0 */
} client_breakpoint;

typedef enum { PARTS_OF_VALUE, PARTS_LOCALS, PARTS_GLOBALS, PARTS_REGISTERS, PARTS_CYCLES } parts_kind;

/* What a variablesReference stands for, until the next move. */
typedef struct {
    parts_kind kind;
    json_int_t frame;
    c_value value;
    char expression[200];
} variable_parts;

enum { DAP_MOST_BREAKPOINTS = 1024, DAP_MOST_DATA_IDS = 64 };

struct dap_server {
    dap_channel channel;
    debugger *session; /* NULL before the launch */
    debug_window *window;
    aries_error error; /* of a request */
    json_t *waiting;   /* requests that came during a run, oldest first */
    json_t *launch, *farewell;
    bool is_greeted, is_initialized, is_configured, has_started, has_ended;
    bool stops_on_entry, ignores_breakpoints;
    json_int_t first_line, first_column; /* 0 or 1 */

    bool wants_motion, wants_pause;
    debug_motion motion;
    debug_stop since; /* the cycles since the last stop that the client saw */

    json_t *client_paths; /* by a file's index, as the client last spelt it */
    json_int_t last_id;
    size_t breakpoint_count;
    client_breakpoint breakpoints[DAP_MOST_BREAKPOINTS];
    size_t data_count; /* ever, of which the last few are kept */
    debug_trap data[DAP_MOST_DATA_IDS];
    size_t parts_count, parts_room;
    variable_parts *parts;
};

/* Fills in the response's body, or returns false with the server's error. `variant` tells apart those that share one.
 */
typedef bool dap_request(dap_server *server, const json_t *arguments, json_t *body, int variant);

/* The variant is a breakpoint_kind. */
dap_request breakpoint_requests_set;
dap_request breakpoint_requests_describe_data;

/* Sets those that came before the launch, and tells the client. */
void breakpoint_requests_catch_up(dap_server *server);

/* The ids of those that were hit. */
json_t *breakpoint_requests_hits(const dap_server *server);
void breakpoint_requests_free(dap_server *server);

dap_request stack_requests_threads, stack_requests_trace, stack_requests_scopes;

/* Frames are numbered through all the cores, from 1. NULL, with the error, if there is none. 0 is the chosen one. */
const stack_frame *stack_requests_frame(dap_server *server, json_int_t id);

/* The core of the arguments' threadId. */
bool stack_requests_thread(dap_server *server, const json_t *arguments, unsigned *mpe);

/* Adds `source`, under that key, and `line`, if the file can be shown. Returns whether it did. */
bool stack_requests_add_source(const dap_server *server, const image_line *line, const char *key, json_t *object);

dap_request variable_requests_list, variable_requests_evaluate, variable_requests_set;

/* A variablesReference, or 0 if there is no memory. */
json_int_t variable_requests_refer(dap_server *server, variable_parts parts);

/* What the arguments' name means: a part of their variablesReference, or without one, an expression in their frame. */
bool variable_requests_find(dap_server *server, const json_t *arguments, variable_parts *found);

dap_request memory_requests_read, memory_requests_disassemble;

/* The arguments' reference, under that key, plus their offset. */
bool memory_requests_address(dap_server *server, const json_t *arguments, const char *key, uint32_t *address);
json_t *memory_requests_reference(uint32_t address);

/* The variant has a step_reach, and any of these. */
enum { RUN_BACKWARDS = 4, RUN_TO_TRAP = 8 };
dap_request run_requests_move, run_requests_pause, run_requests_terminate, run_requests_describe_fault;

/* Once the launch and the configuration are both done. */
void run_requests_start(dap_server *server);

/* Makes the motion that was asked for, or a part of it if other requests come meanwhile, and reports any stop. */
void run_requests_go(dap_server *server);

void run_requests_end(dap_server *server);

#endif

/* A problem in Boolean logic, for CaDiCaL. A literal is a variable's number, or its negative for "not". */
#ifndef EMU_TOOLS_OPTIMISE_SOLVER_H
#define EMU_TOOLS_OPTIMISE_SOLVER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { ALWAYS = 1, NEVER = -1 };

typedef struct {
    struct CCaDiCaL *engine;
    int variable_count;
    int64_t clause_count;
    int64_t *effort; /* what is left. It counts work and not time, so that every run gives the same result. */
    int model_size;
    bool *model; /* the last solution */
} sat_solver;

void solver_open(sat_solver *solver, int64_t *effort);
void solver_close(sat_solver *solver);
int solver_variable(sat_solver *solver);

/* At least one of the literals holds. */
void solver_add(sat_solver *solver, const int *literals, int count);

#define SOLVER_LITERALS(...) (const int[]){__VA_ARGS__}, (int)(sizeof((const int[]){__VA_ARGS__}) / sizeof(int))
#define CLAUSE(solver, ...) solver_add(solver, SOLVER_LITERALS(__VA_ARGS__))

void solver_at_most_one(sat_solver *solver, const int *literals, int count);

/* Literals that hold exactly when both do, and when any does. */
int solver_both(sat_solver *solver, int a, int b);
int solver_any(sat_solver *solver, const int *literals, int count);

/* Looks for a solution in which `wish` holds. False if there is none, or none was found within so many conflicts. */
bool solver_solve(sat_solver *solver, int wish, int conflicts);

/* After a solution: makes `wish` hold from now on, if that is easy. Returns whether it does. */
bool solver_prefer(sat_solver *solver, int wish);

/* In the last solution. */
bool solver_holds(const sat_solver *solver, int literal);

#endif

#include "emu/tools/optimise/solver.h"

#include <ccadical.h>
#include <stdio.h>
#include <stdlib.h>

enum { SATISFIABLE = 10, MOST_IN_PAIRS = 6, CONFLICTS_FOR_A_WISH = 150 };

/* A unit of effort is roughly a microsecond. */
enum { CLAUSES_TO_A_UNIT_OF_SOLVING = 40, UNITS_FOR_A_CONFLICT = 20, CLAUSES_TO_A_UNIT_OF_CONFLICT = 350 };

/* CaDiCaL can unpack a file through a shell. It is never given one, and this keeps Aries unable to start a program. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved */
FILE *popen(const char *command, const char *mode)
{
    (void)command;
    (void)mode;
    return NULL;
}

static void count_conflict(void *context, int *clause) // NOLINT(readability-non-const-parameter): CaDiCaL's type
{
    sat_solver *solver = context;
    (void)clause;
    *solver->effort -= UNITS_FOR_A_CONFLICT + solver->clause_count / CLAUSES_TO_A_UNIT_OF_CONFLICT;
}

void solver_open(sat_solver *solver, int64_t *effort)
{
    *solver = (sat_solver){.engine = ccadical_init(), .variable_count = ALWAYS};
    solver->effort = effort;
    ccadical_set_option(solver->engine, "quiet", 1);
    ccadical_set_option(solver->engine, "phase", 0);
    ccadical_set_option(solver->engine, "lucky", 0);
    ccadical_set_option(solver->engine, "elim", 0); /* later wishes would undo it */
    ccadical_set_learn(solver->engine, solver, INT_MAX, count_conflict);
    ccadical_add(solver->engine, ALWAYS);
    ccadical_add(solver->engine, 0);
}

void solver_close(sat_solver *solver)
{
    ccadical_release(solver->engine);
    g_free(solver->model);
}

int solver_variable(sat_solver *solver)
{
    return ++solver->variable_count;
}

void solver_add(sat_solver *solver, const int *literals, int count)
{
    for (int i = 0; i < count; i++)
        if (literals[i] == ALWAYS)
            return;
    for (int i = 0; i < count; i++)
        if (literals[i] != NEVER)
            ccadical_add(solver->engine, literals[i]);
    ccadical_add(solver->engine, 0);
    solver->clause_count++;
    --*solver->effort;
}

void solver_at_most_one(sat_solver *solver, const int *literals, int count)
{
    for (int i = 0; i < count && count <= MOST_IN_PAIRS; i++)
        for (int j = 0; j < i; j++)
            CLAUSE(solver, -literals[i], -literals[j]);
    for (int i = 0, earlier = NEVER; i < count && count > MOST_IN_PAIRS; i++) {
        if (literals[i] == NEVER)
            continue;
        int so_far = solver_variable(solver);
        CLAUSE(solver, -earlier, -literals[i]);
        CLAUSE(solver, -earlier, so_far);
        CLAUSE(solver, -literals[i], so_far);
        earlier = so_far;
    }
}

int solver_any(sat_solver *solver, const int *literals, int count)
{
    int open_count = 0;
    int last_open = NEVER;
    for (int i = 0; i < count; i++) {
        if (literals[i] == ALWAYS)
            return ALWAYS;
        open_count += literals[i] != NEVER;
        last_open = literals[i] == NEVER ? last_open : literals[i];
    }
    if (open_count <= 1)
        return last_open;
    int any = solver_variable(solver);
    for (int i = 0; i < count; i++)
        CLAUSE(solver, -literals[i], any);
    ccadical_add(solver->engine, -any); /* the next call adds the rest of the clause */
    solver_add(solver, literals, count);
    return any;
}

int solver_both(sat_solver *solver, int a, int b)
{
    return -solver_any(solver, SOLVER_LITERALS(-a, -b));
}

bool solver_solve(sat_solver *solver, int wish, int conflicts)
{
    *solver->effort -= solver->clause_count / CLAUSES_TO_A_UNIT_OF_SOLVING;
    ccadical_freeze(solver->engine, solver->variable_count); /* so that it knows of them all */
    ccadical_assume(solver->engine, wish);
    ccadical_limit(solver->engine, "conflicts", conflicts);
    if (ccadical_solve(solver->engine) != SATISFIABLE)
        return false;
    solver->model_size = solver->variable_count + 1;
    solver->model = g_renew(bool, solver->model, (size_t)solver->model_size);
    for (int variable = 1; variable < solver->model_size; variable++)
        solver->model[variable] = ccadical_val(solver->engine, variable) > 0;
    return true;
}

bool solver_holds(const sat_solver *solver, int literal)
{
    return abs(literal) < solver->model_size && solver->model[abs(literal)] == (literal > 0);
}

bool solver_prefer(sat_solver *solver, int wish)
{
    bool is_open = wish != NEVER && *solver->effort > 0 && ccadical_fixed(solver->engine, wish) >= 0;
    if (!solver_holds(solver, wish) && !(is_open && solver_solve(solver, wish, CONFLICTS_FOR_A_WISH)))
        return false;
    CLAUSE(solver, wish);
    return true;
}

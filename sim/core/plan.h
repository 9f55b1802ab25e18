/* A list of passes, as the core writes it and a solver runs it. */
#ifndef CORE_PLAN_H
#define CORE_PLAN_H

#include "core/volume.h"
#include "direct/direct.h"

typedef struct job {
    pass pass;
    union {
        fields f;
        cl_mem roles[ROLE_COUNT];
    };
    bool totals;           /* Conclude from the operator's sums. */
    bool small;            /* A pass on a level so coarse that one work-group had best take it. */
    direct_solver *direct; /* For OP_direct_solve, which solves `pressure` in place. */
} job;

_Static_assert(sizeof(fields) == ROLE_COUNT * sizeof(cl_mem), "ROLES must list all of `fields`");

typedef struct plan {
    job *jobs;
    int count, capacity;
    bool out_of_memory;
    job spare; /* Handed out once memory has run out, so that callers need not check. */
} plan;

/* The new job is all zeros. The pointer is valid until the next one is added. */
job *plan_add(plan *p, int op);
void plan_clear(plan *p);
void plan_free(plan *p);

/* Goes on at job `to` if control.state has all the bits in `needs`; always if there are none. */
void plan_jump(plan *p, int needs, int to);

/* The same, to a place yet to be planned. Pass the result to plan_land there. */
int plan_skip(plan *p, int needs);
void plan_land(plan *p, int skip);

void job_visit(job *j, box cells);

/* Visits the first cell of each of the box's lines along the slowest axis. */
void job_visit_lines(job *j, const billow_grid *grid, box cells);
void job_bind(cl_mem roles[3], vector buffers);

#endif

/* What the parts of a projection's plan share. */
#ifndef CORE_PROJECTION_H
#define CORE_PROJECTION_H

#include "core/flow.h"

typedef struct projection {
    parameters with;
    cl_mem outflow; /* Times with.project.expansion: what each cell should be left with. */
    cl_mem pressure;
} projection;

/* A pass with the projection's parameters and buffers. */
job *plan_part(flow *f, const projection *p, int op);

/* --- balance.c --- */

/* Whether a sealed region can have a net excess. Otherwise its cells' excesses cancel. */
bool may_be_unbalanced(const flow *f, const projection *p);

/* Replaces the outflow with one that can be met, in a buffer to give back. */
cl_mem plan_balance(flow *f, projection *p);

/* --- iteration.c --- */

/* Improves on the pressure. Unless it is refining, that may move to another buffer. */
void plan_iterative_solve(flow *f, projection *p);

/* Stores the residual that the pressure leaves, and judges it. */
void plan_residual(flow *f, const projection *p, cl_mem residual);

#endif

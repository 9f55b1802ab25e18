#include "core/plan.h"

#include <stdlib.h>
#include <string.h>

job *plan_add(plan *p, int op)
{
    if (p->count == p->capacity && !p->out_of_memory) {
        const int capacity = 2 * p->capacity + 64;
        job *grown = realloc(p->jobs, (size_t)capacity * sizeof *grown);
        p->out_of_memory = !grown;
        if (grown) {
            p->jobs = grown;
            p->capacity = capacity;
        }
    }
    job *j = p->out_of_memory ? &p->spare : &p->jobs[p->count++];
    memset(j, 0, sizeof *j);
    j->pass.op = op;
    return j;
}

void plan_clear(plan *p)
{
    p->count = 0;
    p->out_of_memory = false;
}

void plan_free(plan *p)
{
    free(p->jobs);
    *p = (plan){0};
}

void plan_jump(plan *p, int needs, int to)
{
    job *j = plan_add(p, OP_jump);
    j->pass.with.jump.needs = needs;
    j->pass.with.jump.to = to;
}

int plan_skip(plan *p, int needs)
{
    plan_jump(p, needs, 0);
    return p->count - 1;
}

void plan_land(plan *p, int skip)
{
    if (!p->out_of_memory)
        p->jobs[skip].pass.with.jump.to = p->count;
}

void job_visit(job *j, box cells)
{
    for (int axis = 0; axis < 3; axis++) {
        j->pass.lower[axis] = cells.lower[axis];
        j->pass.extent[axis] = cells.upper[axis] - cells.lower[axis];
    }
}

void job_visit_lines(job *j, const billow_grid *grid, box cells)
{
    job_visit(j, cells);
    int *extent = &j->pass.extent[grid_memory_axis(grid, grid_dimensions(grid) - 1)];
    j->pass.per_visit = *extent;
    *extent = 1;
}

void job_bind(cl_mem roles[3], vector buffers)
{
    memcpy(roles, buffers.axis, sizeof buffers.axis);
}

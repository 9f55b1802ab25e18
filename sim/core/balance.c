/* Giving sealed regions an outflow that they can meet. kernels/regions.cl has the passes. */
#include <math.h>

#include "core/projection.h"

static bool may_be_divided(const flow *f)
{
    return f->divided || f->obstacles_move;
}

/* A moving obstacle may shut an inflow off for a while, as a valve does. */
static bool may_trap_inflow(const flow *f)
{
    return f->divided && !f->obstacles_move && f->world.inflow_sides;
}

bool traps_inflow(const flow *f)
{
    const billow_grid *grid = &f->volume->grid;
    double inflow = 0.0;
    for (int side = 0; side < 6; side++) {
        const int axis = side / 2;
        const double faces = (double)grid_cell_count(grid) / grid->cells[axis];
        if (f->world.inflow_sides >> side & 1)
            inflow += faces * fabsf(f->world.sides[side].velocity[axis]);
    }
    return may_trap_inflow(f) && inflow > 0.0 && f->solver->state.imbalance > 0.01 * inflow;
}

bool may_be_unbalanced(const flow *f, const projection *p)
{
    const bool may_be_sealed = !f->world.open_sides || may_be_divided(f);
    return may_be_sealed && (p->outflow || f->world.inflow_sides || f->obstacles_move);
}

static vector plan_ledger(flow *f, const projection *p, cl_mem labels)
{
    volume *v = f->volume;
    const vector ledger = {{volume_take(v), volume_take(v), volume_take(v)}};
    for (int n = 0; n < 3; n++)
        job_visit(plan_combine(f, ledger.axis[n], 0.0f, NULL, 0.0f), f->labelled);
    job *j = plan_part(f, p, OP_sum_pockets);
    job_visit_lines(j, &v->grid, f->labelled);
    j->f.labels = labels;
    job_bind(j->f.ledger, ledger);
    return ledger;
}

cl_mem plan_balance(flow *f, projection *p)
{
    volume *v = f->volume;
    cl_mem labels = may_be_divided(f) ? plan_label_regions(f) : NULL;
    const vector ledger = labels ? plan_ledger(f, p, labels) : (vector){{NULL}};
    if (!f->world.open_sides) {
        job *j = plan_part(f, p, OP_sum_outside);
        j->f.labels = labels;
        j->totals = true;
    }
    cl_mem balanced = volume_take(v);
    job *j = plan_part(f, p, OP_share_imbalance);
    j->totals = may_trap_inflow(f);
    j->f.labels = labels;
    j->f.output = balanced;
    job_bind(j->f.ledger, ledger);
    volume_give_vector(v, ledger);
    volume_give(v, labels);
    p->outflow = balanced;
    p->with.project.expansion = 1.0f;
    return balanced;
}

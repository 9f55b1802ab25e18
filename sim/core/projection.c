/* The order of a projection. kernels/project.cl has its passes. */
#include "core/projection.h"

job *plan_part(flow *f, const projection *p, int op)
{
    job *j = plan_pass(f, op);
    j->pass.with = p->with;
    j->f.source = p->outflow;
    j->f.pressure = p->pressure;
    return j;
}

static void plan_solve(flow *f, projection *p)
{
    if (!f->direct) {
        plan_iterative_solve(f, p);
        return;
    }
    if (!direct_feeder(f->direct)) {
        job *j = plan_part(f, p, OP_divergence);
        j->f.output = p->pressure;
        j->f.pressure = NULL;
    }
    plan_part(f, p, OP_direct_solve)->direct = f->direct;
}

static void plan_gradient(flow *f, const projection *p, vector result)
{
    job *j = plan_part(f, p, OP_project);
    job_bind(j->f.next_velocity, result);
    j->f.scalar[FUEL] = j->f.scalar[HEAT] = NULL;
    j->totals = true;
    f->volume->now.velocity = result;
    plan_set_bound(f, ALL_GHOSTS);
}

/* A pressure in FP32 may be too coarse to meet the tolerance. Then what is left is projected in
 * turn, with a pressure of its own. */
static void plan_refinement(flow *f, const projection *first, vector spare)
{
    volume *v = f->volume;
    const vector result = v->now.velocity;
    projection again = *first;
    again.with.project.refining = true;
    again.pressure = volume_take(v);

    const int done = plan_skip(&f->plan, PROJECTED);
    each_axis (axis, &v->grid)
        plan_combine(f, spare.axis[axis], 0.0f, result.axis[axis], 1.0f);
    plan_combine(f, again.pressure, 0.0f, NULL, 0.0f);
    v->now.velocity = spare;
    volume_give_vector(v, result);
    plan_solve(f, &again);
    volume_retake_vector(v, result);
    plan_gradient(f, &again, result);
    plan_combine(f, first->pressure, 1.0f, again.pressure, 1.0f);
    plan_jump(&f->plan, 0, done);
    plan_land(&f->plan, done);
    volume_give(v, again.pressure);
}

void plan_project(flow *f, cl_mem *pressure, double dt, int stage)
{
    volume *v = f->volume;
    const billow_fire *fire = &f->scene->fire;
    const double h = v->grid.cell_size, expansion = fire->expansion * fire->burn_rate * h;
    projection p = {
        .with.project = {.push = push_of(f, dt),
                         .expansion = (float)expansion,
                         .tolerance = (float)f->scene->solver.tolerance,
                         .quantum = (float)(0x1p-32 * h / dt),
                         .stage = stage},
        .outflow = expansion != 0.0 ? v->now.flame : NULL,
        .pressure = *pressure,
    };
    if (f->world.inflow_sides)
        plan_set_bound(f, FACES_ONLY);
    cl_mem balanced = may_be_unbalanced(f, &p) ? plan_balance(f, &p) : NULL;

    const vector before = v->now.velocity;
    plan_solve(f, &p);
    plan_gradient(f, &p, volume_take_vector(v));
    plan_refinement(f, &p, before);
    volume_give_vector(v, before);
    volume_give(v, balanced);
    *pressure = p.pressure;
}

/* With these factors A p = -h^2 rhs, and norms are in the units of the right side. */
static projection poisson_of(const flow *f, cl_mem outflow, cl_mem pressure)
{
    const double h = f->volume->grid.cell_size;
    return (projection){
        .with.project = {.push = (float)(1.0 / (h * h)),
                         .expansion = 1.0f,
                         .tolerance = (float)f->scene->solver.tolerance},
        .outflow = outflow,
        .pressure = pressure,
    };
}

cl_mem plan_poisson_source(flow *f, cl_mem rhs, double largest)
{
    projection p = poisson_of(f, rhs, NULL);
    p.with.project.expansion = -1.0f;
    p.with.project.quantum = (float)(0x1p-30 * largest);
    return plan_balance(f, &p);
}

void plan_poisson(flow *f, cl_mem outflow, cl_mem *pressure)
{
    projection p = poisson_of(f, outflow, *pressure);
    plan_combine(f, p.pressure, 0.0f, NULL, 0.0f);
    plan_solve(f, &p);
    *pressure = p.pressure;
    p.with.project.refining = !f->direct;
    const int known = plan_skip(&f->plan, CYCLED | SOLVED); /* Cycles end on the true residual. */
    plan_residual(f, &p, volume_take(f->volume));
    plan_land(&f->plan, known);
}

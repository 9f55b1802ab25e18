/* The order of an iterative solve for the pressure. kernels/iterate.cl has its passes. */
#include "core/projection.h"

void plan_residual(flow *f, const projection *p, cl_mem residual)
{
    job *j = plan_part(f, p, OP_start_solve);
    j->f.residual[0] = residual;
    j->totals = true;
}

/* Ends with the state SOLVED, unless the cycles were too slow. */
static void plan_cycles(flow *f, projection *p)
{
    volume *v = f->volume;
    cycle c = {volume_take(v), p->pressure, volume_take(v), p->with, 0};
    c.with.project.own_guess = true;
    job *j = plan_part(f, p, OP_pose);
    j->f.residual[0] = c.residual;
    j->totals = true;
    const cycle result = plan_open_cycle(f, &c);

    /* A GPU would idle while the host looked at the state. So it gets as many cycles as it last
     * needed, and skips any that are too many. */
    c.unless = f->solver->has_tiles ? CYCLED : 0;
    const int expected = c.unless ? f->solver->state.cycles[p->with.project.stage] : 0;
    for (int n = 0; n < expected; n++)
        plan_next_cycle(f, &c);
    const int done = plan_skip(&f->plan, CYCLED);
    plan_next_cycle(f, &c);
    plan_jump(&f->plan, 0, done);
    plan_land(&f->plan, done);

    p->pressure = result.correction;
    volume_give(v, result.residual);
    volume_give(v, result.draft);
}

/* `direction` is the last search direction, if there is one, and the next goes to `spare`. */
static void plan_iteration(flow *f, const projection *p, cl_mem residual, cl_mem correction,
                           cl_mem direction, cl_mem spare)
{
    plan_v_cycle(f, &(cycle){residual, correction, spare, p->with, 0});

    job *j = plan_part(f, p, direction ? OP_turn : OP_first_turn);
    j->f.correction[0] = correction;
    j->f.input = direction;
    j->f.output = spare;
    j->totals = true;

    j = plan_part(f, p, OP_descend);
    j->f.residual[0] = residual;
    j->f.input = spare;
    j->totals = true;
}

static void plan_conjugate_gradients(flow *f, const projection *p)
{
    volume *v = f->volume;
    plan *list = &f->plan;
    cl_mem residual = volume_take(v), correction = volume_take(v);
    cl_mem even = volume_take(v), odd = volume_take(v);

    plan_residual(f, p, residual);
    const int guess_helps = plan_skip(list, GUESS_HELPS);
    plan_combine(f, p->pressure, 0.0f, NULL, 0.0f);
    plan_residual(f, p, residual);
    plan_land(list, guess_helps);

    /* The directions take turns in two buffers, so the loop holds two iterations. */
    int exits[3];
    exits[0] = plan_skip(list, SOLVED);
    plan_iteration(f, p, residual, correction, NULL, even);
    exits[1] = plan_skip(list, SOLVED);
    plan_iteration(f, p, residual, correction, even, odd);
    exits[2] = plan_skip(list, SOLVED);
    plan_iteration(f, p, residual, correction, odd, even);
    plan_jump(list, 0, exits[1]);
    for (int n = 0; n < 3; n++)
        plan_land(list, exits[n]);

    volume_give(v, residual);
    volume_give(v, correction);
    volume_give(v, even);
    volume_give(v, odd);
}

void plan_iterative_solve(flow *f, projection *p)
{
    if (p->with.project.refining) {
        plan_conjugate_gradients(f, p);
        return;
    }
    plan_cycles(f, p);
    const int solved = plan_skip(&f->plan, SOLVED);
    plan_conjugate_gradients(f, p);
    plan_land(&f->plan, solved);
}

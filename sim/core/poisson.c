/* The pressure solver on its own, for a right side that the caller gives. */
#include <float.h>
#include <math.h>

#include "base/fail.h"
#include "base/os.h"
#include "core/sim.h"

bool billow_sim_solve_poisson(billow_sim *sim, const float *rhs, billow_solve *solve,
                              billow_error *error)
{
    if (!billow_sim_write(sim, BILLOW_PRESSURE, rhs, error))
        return false;
    flow *f = &sim->flow;
    volume *v = f->volume;
    stored_fields before = v->now;

    /* It is the projection of still air that is to end up with this divergence. */
    volume_equip_multigrid(v, true); /* The residual needs its stencils. */
    cl_mem zeros = volume_take(v);
    plan_coarsen(f, box_of_layout(&v->layout));
    plan_combine(f, zeros, 0.0f, NULL, 0.0f);
    each_axis (axis, &v->grid)
        v->now.velocity.axis[axis] = zeros;
    float largest = FLT_MIN * 0x1p30f;
    for (int64_t n = 0; n < grid_cell_count(&v->grid); n++)
        largest = fabsf(rhs[n]) > largest ? fabsf(rhs[n]) : largest;
    cl_mem balanced = plan_poisson_source(f, v->now.pressure, largest);
    bool solved = flow_run(f, error);

    const double start = os_seconds();
    if (solved) {
        plan_poisson(f, balanced, &before.pressure);
        solved = flow_run(f, error);
    }
    const control *state = &f->solver->state;
    *solve = (billow_solve){
        .iterations = f->direct ? 1 : state->iterations[0],
        .residual = state->residual_norm > 0.0f ? state->residual_norm / state->initial_norm : 0.0,
        .seconds = os_seconds() - start,
    };
    volume_roll_back(v, &before);
    volume_equip_multigrid(v, !f->direct);
    if (solved && solve->residual > f->scene->solver.tolerance)
        return fail(error, BILLOW_DIVERGED,
                    "a solution in FP32 leaves a residual of %.2g, above solver.tolerance",
                    solve->residual);
    return solved;
}

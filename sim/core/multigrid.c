/* The order of a V-cycle. kernels/multigrid.cl has its passes. */
#include <string.h>

#include "core/flow.h"

/* Levels of at most this many cells take less time than a launch. */
enum { SMALL_LEVEL = 512 };

/* Jacobi's weights in 2D and in 3D, after Chebyshev's for the upper part of the spectrum. A cycle
 * from zero must be symmetric, but one from a guess may have four different ones. In 3D they are
 * tuned for the fewest iterations. The short sweep is last, to damp the long one's rounding. */
typedef enum leg { EITHER_WAY, DOWN_FROM_GUESS, UP_TO_GUESS } leg;
static const float sweep_weights[2][3][2] = {
    {{1.39f, 0.562f}, {1.79f, 0.515f}, {1.04f, 0.651f}},
    {{1.56f, 0.6f}, {1.88f, 0.53f}, {1.34f, 0.77f}},
};

static cycle weighted(const flow *f, cycle c, leg way)
{
    const float *weights = sweep_weights[grid_dimensions(&f->volume->grid) - 2][way];
    memcpy(c.with.project.sweeps, weights, sizeof c.with.project.sweeps);
    return c;
}

typedef enum target { THIS_LEVEL, NEXT_LEVEL } target;

/* Level 0 is the grid itself. */
static const layout *level_of(const flow *f, int level)
{
    return level == 0 ? &f->volume->layout : &f->volume->coarse.levels[level - 1];
}

static bool is_small(const flow *f, int level)
{
    const int *cells = level_of(f, level)->cells;
    return level > 0 && cells[0] * cells[1] * cells[2] <= SMALL_LEVEL;
}

/* Tiles take cells in pairs, which cannot straddle a periodic side. */
static bool is_tiled(const flow *f, int level)
{
    bool tiled = f->solver->has_tiles && !is_small(f, level);
    for (int axis = 0; axis < 2; axis++)
        tiled &= f->world.edges >> 2 * axis & 1 || level_of(f, level)->cells[axis] % 2 == 0;
    return tiled;
}

static job *plan_level(flow *f, const cycle *c, int level, int finest_op, int coarse_op,
                       target visits)
{
    const volume *v = f->volume;
    job *j = plan_pass(f, level == 0 ? finest_op : coarse_op);
    j->pass.grid = *level_of(f, level);
    if (level < v->coarse.count)
        j->pass.other = *level_of(f, level + 1);
    job_visit(j, box_of_layout(visits == THIS_LEVEL ? &j->pass.grid : &j->pass.other));
    j->f.weights = v->coarse_weights;
    if (!c)
        return j;

    j->small = is_small(f, level);
    j->pass.with = c->with;
    j->pass.unless = c->unless;
    j->f.residual[0] = c->residual;
    j->f.correction[0] = c->correction;
    j->f.draft[0] = c->draft;
    j->f.residual[1] = v->coarse_residual;
    j->f.correction[1] = v->coarse_correction;
    j->f.draft[1] = v->coarse_draft;
    return j;
}

void plan_coarsen(flow *f, box changed)
{
    for (int level = 0; f->volume->links && level < f->volume->coarse.count; level++) {
        for (int axis = 0; axis < 3; axis++) {
            changed.lower[axis] /= 2;
            changed.upper[axis] = (changed.upper[axis] + 1) / 2;
        }
        job_visit(plan_level(f, NULL, level, OP_coarsen_finest, OP_coarsen, NEXT_LEVEL), changed);
    }
}

static cycle swapped(cycle c)
{
    cl_mem correction = c.correction;
    c.correction = c.draft;
    c.draft = correction;
    return c;
}

static void plan_down(flow *f, const cycle *c, int level)
{
    if (is_tiled(f, level)) {
        plan_level(f, c, level, OP_down_tiled_finest, OP_down_tiled, NEXT_LEVEL);
        return;
    }
    plan_level(f, c, level, OP_presmooth_finest, OP_presmooth, THIS_LEVEL);
    if (level < f->volume->coarse.count)
        plan_level(f, c, level, OP_restrict_finest, OP_restrict_coarse, NEXT_LEVEL);
}

/* Returns the last job. */
static job *plan_up(flow *f, const cycle *c, int level)
{
    if (is_tiled(f, level))
        return plan_level(f, c, level, OP_up_tiled_finest, OP_up_tiled, NEXT_LEVEL);
    const int row = grid_memory_axis(&f->volume->grid, 0);
    job *j = plan_level(f, c, level, OP_prolong_finest, OP_prolong, THIS_LEVEL);
    if (f->solver->by_rows) /* It takes the cells of a row in pairs. */
        j->pass.extent[row] = j->pass.other.cells[row];
    return plan_level(f, c, level, OP_postsmooth_finest, OP_postsmooth, THIS_LEVEL);
}

/* These passes are the same from step to step, so their list stays on the device. */
static void plan_coarse_levels(flow *f, const cycle *finest)
{
    cycle c = *finest;
    memset(&c.with, 0, sizeof c.with);
    c = weighted(f, c, EITHER_WAY);
    const int coarsest = f->volume->coarse.count;
    for (int level = 1; level <= coarsest; level++)
        plan_down(f, &c, level);
    for (int level = coarsest - 1; level > 0; level--)
        plan_up(f, &c, level);
}

void plan_v_cycle(flow *f, const cycle *given)
{
    const cycle c = weighted(f, *given, EITHER_WAY);
    plan_down(f, &c, 0);
    plan_coarse_levels(f, &c);
    plan_up(f, &c, 0)->totals = true;
}

cycle plan_open_cycle(flow *f, const cycle *given)
{
    const cycle c = weighted(f, *given, DOWN_FROM_GUESS);
    if (is_tiled(f, 0)) {
        plan_level(f, &c, 0, OP_down_tiled_guess, 0, NEXT_LEVEL)->totals = true;
        return swapped(c);
    }
    cycle first = swapped(c);
    first.with.project.sweeps[1] = c.with.project.sweeps[0];
    plan_level(f, &first, 0, OP_postsmooth_finest, 0, THIS_LEVEL);
    plan_level(f, &c, 0, OP_postsmooth_finest, 0, THIS_LEVEL);
    plan_level(f, &c, 0, OP_restrict_finest, 0, NEXT_LEVEL)->totals = true;
    return c;
}

void plan_next_cycle(flow *f, const cycle *given)
{
    const cycle c = weighted(f, *given, UP_TO_GUESS);
    plan_coarse_levels(f, &c);
    plan_up(f, &c, 0);
    plan_open_cycle(f, &c);
}

/* Keeping the grid's closed faces up with the obstacles. */
#include <math.h>

#include "core/flow.h"

/* Cells about an obstacle's bounds that may learn of it, and that those read in turn. */
enum { INFLUENCE = 6, READ_MARGIN = 2 };

typedef struct bounds {
    double lower[3], upper[3];
} bounds;

static const bounds NOTHING = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

static bounds including(bounds b, const flow *f, int obstacle, double time)
{
    const shape_state state = shape_set_state(f->shapes, obstacle, time);
    for (int axis = 0; axis < 3; axis++) {
        b.lower[axis] = fmin(b.lower[axis], state.lower[axis]);
        b.upper[axis] = fmax(b.upper[axis], state.upper[axis]);
    }
    return b;
}

static bounds including_all(bounds b, const flow *f, double time, bool moving_only)
{
    for (int n = 0; n < f->scene->obstacle_count; n++) {
        if (!moving_only || shape_moves(&f->scene->obstacles[n].shape))
            b = including(b, f, n, time);
    }
    return b;
}

/* A box that comes near a periodic side takes in the whole axis, to see across it. */
static box cells_about(const flow *f, bounds b, int margin)
{
    const billow_grid *grid = &f->volume->grid;
    const box widest = box_about(grid, b.lower, b.upper, INFLUENCE + READ_MARGIN);
    box cells = box_about(grid, b.lower, b.upper, margin);
    each_axis (axis, grid) {
        const bool periodic = !(f->world.edges >> 2 * axis & 1);
        if (periodic && (widest.lower[axis] == 0 || widest.upper[axis] == grid->cells[axis])) {
            cells.lower[axis] = 0;
            cells.upper[axis] = grid->cells[axis];
        }
    }
    return cells;
}

box obstacle_box(const flow *f, int obstacle, double time)
{
    return cells_about(f, including(NOTHING, f, obstacle, time), INFLUENCE);
}

static int spanned_axes(const billow_grid *grid, box cells)
{
    int count = 0;
    each_axis (axis, grid)
        count += cells.lower[axis] == 0 && cells.upper[axis] == grid->cells[axis];
    return count;
}

/* All that lies outside it is connected. */
static box box_to_label(const flow *f, double time)
{
    const billow_grid *grid = &f->volume->grid;
    const box cells = cells_about(f, including_all(NOTHING, f, time, false), INFLUENCE);
    const bool parts = spanned_axes(grid, cells) >= grid_dimensions(grid) - 1;
    return parts ? box_of_layout(&f->volume->layout) : cells;
}

/* `dt` is how long the obstacles took to get here, or 0 if they were put here. */
static void plan_voxelise(flow *f, bounds b, double dt, bool resampled)
{
    const box cells = cells_about(f, b, INFLUENCE);
    const box faces = box_with_faces(&f->volume->grid, cells);
    const struct {
        int op;
        box visits;
    } passes[] = {
        {OP_survey_cells, cells_about(f, b, INFLUENCE + READ_MARGIN)},
        {OP_close_faces, faces},
        {OP_measure_walls, faces},
        {OP_refill, cells},
    };
    cl_mem survey = volume_take(f->volume);
    for (size_t n = 0; n < sizeof passes / sizeof *passes; n++) {
        job *j = plan_pass(f, passes[n].op);
        job_visit(j, passes[n].visits);
        j->f.labels = survey;
        j->totals = passes[n].op == OP_refill;
        j->pass.opens_account = true;
        j->pass.with.survey.resampled = resampled;
        j->pass.with.survey.dt = (float)dt;
        j->pass.with.survey.viscous = f->scene->fluid.viscosity > 0.0;
    }
    volume_give(f->volume, survey);
    if (f->volume->now.scalar[SMOKE]) { /* Take back what the refill added or covered. */
        plan_pass(f, OP_weigh)->totals = true;
        plan_restore_mass(f);
    }
}

void plan_place_obstacles(flow *f, double time, bool resampled)
{
    if (f->scene->obstacle_count > 0) {
        plan_voxelise(f, including_all(NOTHING, f, time, false), 0.0, resampled);
        f->labelled = box_to_label(f, time);
        volume_give(f->volume, plan_label_regions(f));
    }
    plan_coarsen(f, box_of_layout(&f->volume->layout));
}

void plan_move_obstacles(flow *f, interval when)
{
    if (!f->obstacles_move)
        return;
    const bounds before = including_all(NOTHING, f, when.start, true);
    const bounds swept = including_all(before, f, when.start + when.length, true);
    plan_voxelise(f, swept, when.length, false);
    plan_coarsen(f, cells_about(f, swept, INFLUENCE));
    f->labelled = box_to_label(f, when.start + when.length);
}

void plan_hold_walls(flow *f, double time)
{
    if (f->scene->obstacle_count == 0)
        return;
    const box cells = cells_about(f, including_all(NOTHING, f, time, false), INFLUENCE);
    job_visit(plan_pass(f, OP_hold_walls), box_with_faces(&f->volume->grid, cells));
}

void count_regions(flow *f)
{
    const billow_grid *grid = &f->volume->grid;
    const bool outside =
        f->world.open_sides || spanned_axes(grid, f->labelled) < grid_dimensions(grid);
    f->divided = f->scene->obstacle_count > 0 && f->solver->state.pockets + outside > 1;
}

cl_mem plan_label_regions(flow *f)
{
    volume *v = f->volume;
    cl_mem forest = volume_take(v), labels = volume_take(v);
    plan_combine(f, labels, 0.0f, NULL, 0.0f);
    job *j = plan_pass(f, OP_label_runs);
    job_visit_lines(j, &v->grid, f->labelled);
    j->f.labels = forest;
    j = plan_pass(f, OP_join_runs);
    job_visit(j, f->labelled);
    j->f.labels = forest;
    j = plan_pass(f, OP_name_regions);
    job_visit_lines(j, &v->grid, f->labelled);
    j->f.ledger[0] = forest;
    j->f.labels = labels;
    j->totals = true;
    volume_give(v, forest);
    return labels;
}

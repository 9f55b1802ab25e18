/* Carrying, burning and diffusing smoke, fuel and heat. */
#include <math.h>

#include "core/flow.h"

static reaction reaction_over(const billow_scene *scene, double dt)
{
    const billow_fire *fire = &scene->fire;
    const double burnt = -expm1(-fire->burn_rate * dt);
    return (reaction){
        .smoke_kept = (float)exp(-scene->fluid.fading * dt),
        .heat_kept = (float)exp(-scene->fluid.cooling * dt),
        .radiated = (float)(fire->radiation * dt / pow(1000.0, 3)),
        .ignition = (float)(fire->ignition - scene->fluid.temperature),
        .burnt = (float)burnt,
        /* The mean over the interval, so that the gas made is that of the fuel burnt. */
        .alight = burnt > 0.0 ? (float)(burnt / (fire->burn_rate * dt)) : 0.0f,
        .heat = (float)fire->heat,
        .soot = (float)fire->soot,
    };
}

/* A sweep should not drain a cell of more than its volume, or the amount in that cell comes out
 * wrong. In a single region that is taken back from the whole, so the few most strained cells may
 * go up to twice as far. */
static int parts_for(const flow *f, double dt)
{
    const volume *v = f->volume;
    const bool lenient = !f->divided && f->scene->solver.advection != BILLOW_FLUX;
    const double strain = f->solver->state.peak_stretch * dt / v->grid.cell_size;
    return (int)fmax(ceil(lenient ? 0.5 * strain : strain), 1.0);
}

/* One sweep along each axis. */
typedef struct transport {
    double dt;
    bool reversed;
    int reach;   /* In bricks: enough for cells that earlier sweeps have halved in volume. */
    bool sparse; /* It passes over clear air. */
} transport;

/* Looking for clear air repays only where there is plenty, and on a GPU only in a large grid. */
enum { SPARSE_GPU_CELLS = 1 << 22, SPARSE_REACH = 2 };
#define SPARSE_SHARE 0.5

static transport transport_over(const flow *f, double dt, bool reversed)
{
    const billow_grid *grid = &f->volume->grid;
    const double travel = fmin(f->solver->state.peak_speed * dt / grid->cell_size, 500.0);
    const int reach = (int)ceil((2.0 * travel + 1.0) / BRICK);
    const double cells = (double)grid_cell_count(grid);
    const bool sparse = reach <= SPARSE_REACH &&
                        f->solver->state.smoky_cells < SPARSE_SHARE * cells &&
                        (!f->solver->is_gpu || cells >= SPARSE_GPU_CELLS);
    return (transport){dt, reversed, reach, sparse};
}

static int axis_in_turn(const flow *f, const transport *t, int turn)
{
    const billow_grid *grid = &f->volume->grid;
    return grid_memory_axis(grid, t->reversed ? grid_dimensions(grid) - 1 - turn : turn);
}

static job *plan_by_bricks(flow *f, int op, int sweep_number)
{
    job *j = plan_pass(f, op);
    j->f.bricks = f->volume->bricks;
    j->pass.other = grid_bricks(&f->volume->grid);
    j->pass.sweep_number = sweep_number;
    return j;
}

static job *plan_over_bricks(flow *f, int op)
{
    job *j = plan_by_bricks(f, op, 0);
    job_visit(j, box_of_layout(&j->pass.other));
    j->pass.per_visit = BRICK * BRICK;
    return j;
}

static void plan_bricks(flow *f, const transport *t)
{
    const billow_grid *grid = &f->volume->grid;
    const int layer_axis = grid_memory_axis(grid, 2);
    job *j = plan_over_bricks(f, OP_search_brick);
    j->pass.extent[layer_axis] = grid->cells[layer_axis];
    j->f.flame = f->volume->now.flame;

    j = plan_over_bricks(f, OP_assign_sweeps);
    j->pass.with.bricks.reach = t->reach;
    for (int turn = 0; turn < grid_dimensions(grid); turn++)
        j->pass.with.bricks.turn[axis_in_turn(f, t, turn)] = turn;
}

static void plan_restore(flow *f, int sweep_number)
{
    for (int s = 0; s < AMOUNT_COUNT && f->volume->now.scalar[s]; s++) {
        job *j = plan_by_bricks(f, OP_restore_mass, sweep_number);
        j->f.output = j->f.scalar[s];
        j->pass.with.restore.amount = s;
    }
}

void plan_restore_mass(flow *f)
{
    plan_restore(f, 0);
}

/* The scalars and the cells' volumes, between one sweep and the next. */
typedef struct carried {
    cl_mem scalar[SCALAR_COUNT], volumes;
} carried;

/* The first sweep reads the stored scalars and the last writes them, so clear air stays clear. */
static job *plan_sweep(flow *f, const transport *t, int turn, carried *held)
{
    volume *v = f->volume;
    const bool last = turn == grid_dimensions(&v->grid) - 1;
    job *j = plan_by_bricks(f, OP_advect_x + axis_in_turn(f, t, turn), t->sparse ? turn + 1 : 0);
    j->pass.with.sweep.courant = (float)(t->dt / v->grid.cell_size);
    j->pass.with.sweep.steepness = f->scene->solver.advection != BILLOW_SEMI_LAGRANGIAN;
    j->pass.with.sweep.farthest = t->reach * BRICK - 1; /* A slope reads one cell more. */
    j->pass.with.sweep.reaction = reaction_over(f->scene, 0.0);
    j->f.flame = last ? v->now.flame : NULL; /* So every part takes the same kernels. */

    carried next = {.volumes = last ? NULL : volume_take(v)};
    for (int s = 0; s < SCALAR_COUNT; s++)
        next.scalar[s] = v->now.scalar[s] && !last ? volume_take(v) : NULL;
    j->f.input = held->volumes;
    j->f.output = next.volumes;
    volume_replace(v, &held->volumes, next.volumes);
    for (int s = 0; s < SCALAR_COUNT; s++) {
        j->f.scalar[s] = turn == 0 ? v->now.scalar[s] : held->scalar[s];
        j->f.next_scalar[s] = last ? v->now.scalar[s] : next.scalar[s];
        volume_replace(v, &held->scalar[s], next.scalar[s]);
    }
    return j;
}

/* Reversing the order of the axes each time cancels the first-order error of splitting them. */
void plan_advect_scalars(flow *f, double dt, bool reversed)
{
    const volume *v = f->volume;
    const bool has_amounts = v->now.scalar[SMOKE] != NULL; /* Fuel never comes without smoke. */
    bool carries = false;
    for (int s = 0; s < SCALAR_COUNT; s++)
        carries |= v->now.scalar[s] != NULL;
    if (!carries)
        return;
    const int parts = parts_for(f, dt), last = grid_dimensions(&v->grid) - 1;
    transport t = transport_over(f, dt / parts, reversed);
    carried held = {0};
    bool account_open = false;
    for (int part = 0; part < parts; part++, t.reversed = !t.reversed) {
        if (t.sparse)
            plan_bricks(f, &t);
        for (int turn = 0; turn <= last; turn++) {
            job *j = plan_sweep(f, &t, turn, &held);
            j->totals = has_amounts && (turn == last || f->obstacles_move);
            j->pass.opens_account = !account_open;
            account_open |= j->totals;
            if (turn == last && part == parts - 1)
                j->pass.with.sweep.reaction = reaction_over(f->scene, dt);
        }
    }
    plan_restore(f, t.sparse ? last + 1 : 0);
}

void plan_diffuse_scalars(flow *f, double dt)
{
    const billow_grid *grid = &f->volume->grid;
    for (int s = 0; s < SCALAR_COUNT; s++) {
        const billow_fluid *fluid = &f->scene->fluid;
        const double diffusivity = s == HEAT ? fluid->thermal_diffusivity : fluid->diffusivity;
        if (!f->volume->now.scalar[s] || diffusivity == 0.0)
            continue;
        /* Crank-Nicolson, leaning towards backward Euler as far as it takes to stay positive. */
        const double alpha = diffusivity * dt / (grid->cell_size * grid->cell_size);
        const double theta = fmax(0.5, 1.0 - 1.0 / (2 * grid_dimensions(grid) * alpha));
        plan_implicit_scalar(f, s, theta * alpha, theta);
    }
}

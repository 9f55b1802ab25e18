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

void plan_restore_mass(flow *f)
{
    for (int s = 0; s < AMOUNT_COUNT && f->volume->now.scalar[s]; s++) {
        job *j = plan_pass(f, OP_restore_mass);
        j->f.output = j->f.scalar[s];
        j->pass.with.restore.amount = s;
    }
}

/* `volumes` carries the cells' volumes from one axis to the next. */
static job *plan_sweep(flow *f, int axis, double dt, cl_mem *volumes, bool last)
{
    volume *v = f->volume;
    job *j = plan_pass(f, OP_advect_x + axis);
    j->pass.with.sweep.courant = (float)(dt / v->grid.cell_size);
    j->pass.with.sweep.steepness = f->scene->solver.advection != BILLOW_SEMI_LAGRANGIAN;
    j->pass.with.sweep.reaction = reaction_over(f->scene, 0.0);
    j->f.input = *volumes;
    j->f.output = last ? NULL : volume_take(v);
    for (int s = 0; s < SCALAR_COUNT; s++)
        j->f.next_scalar[s] = v->now.scalar[s] ? volume_take(v) : NULL;
    for (int s = 0; s < SCALAR_COUNT; s++)
        volume_replace(v, &v->now.scalar[s], j->f.next_scalar[s]);
    volume_replace(v, volumes, j->f.output);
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
    cl_mem volumes = NULL;
    bool account_open = false;
    for (int part = 0; part < parts; part++, reversed = !reversed) {
        for (int n = 0; n <= last; n++) {
            const int axis = grid_memory_axis(&v->grid, reversed ? last - n : n);
            job *j = plan_sweep(f, axis, dt / parts, &volumes, n == last);
            j->totals = has_amounts && (n == last || f->obstacles_move);
            j->pass.opens_account = !account_open;
            account_open |= j->totals;
            j->f.flame =
                n == last ? v->now.flame : NULL; /* So every part takes the same kernels. */
            if (n == last && part == parts - 1)
                j->pass.with.sweep.reaction = reaction_over(f->scene, dt);
        }
    }
    plan_restore_mass(f);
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

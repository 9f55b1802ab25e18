/* The order of a step, for both solvers. */
#include "core/flow.h"

typedef struct step {
    interval when;
    puff_list puffs;
    vector stirring;
} step;

static double end_of(const step *s)
{
    return s->when.start + s->when.length;
}

static bool is_viscous(const flow *f)
{
    return f->scene->fluid.viscosity > 0.0;
}

/* Carries the stored velocity for `dt`, adds the forces, and stores the result in new buffers. The
 * old ones stay taken. */
static job *plan_advect_velocity(flow *f, int op, const step *s, double dt)
{
    volume *v = f->volume;
    job *j = plan_face_pass(f, op);
    v->now.velocity = volume_take_vector(v);
    job_bind(j->f.next_velocity, v->now.velocity);
    job_bind(j->f.acceleration, s->stirring);
    j->f.scalar[FUEL] = NULL;
    if (f->scene->fluid.smoke_weight == 0.0)
        j->f.scalar[SMOKE] = NULL;
    j->f.pressure = is_viscous(f) ? v->now.pressure : NULL;
    j->pass.with.advect.dt = (float)dt;
    j->pass.with.advect.courant = (float)(dt / v->grid.cell_size);
    j->pass.with.advect.push = push_of(f, dt);
    j->pass.with.advect.correction = f->scene->solver.advection != BILLOW_SEMI_LAGRANGIAN;
    return j;
}

/* All that follows the advection of the velocity. */
static void plan_constrain(flow *f, const step *s, double dt, double implicit_share, int stage)
{
    plan_add_motion(f, s->when, s->puffs);
    plan_hold_walls(f, end_of(s));
    if (is_viscous(f))
        plan_implicit_velocity(f, dt, implicit_share);
    plan_project(f, &f->volume->now.pressure, dt, stage);
}

static void plan_traced_step(flow *f, step *s, bool reversed)
{
    const double dt = s->when.length;
    plan_advect_scalars(f, dt, reversed);
    plan_move_obstacles(f, s->when);
    plan_add_sources(f, s->when, s->puffs);
    plan_diffuse_scalars(f, dt);

    const vector before = f->volume->now.velocity;
    s->stirring = plan_stir(f, end_of(s));
    plan_advect_velocity(f, OP_advect_velocity, s, dt);
    volume_give_vector(f->volume, s->stirring);
    volume_give_vector(f->volume, before);
    plan_constrain(f, s, dt, 1.0, 0);
}

/* Three Runge-Kutta stages, each from the old velocity over 1/3, 1/2 and all of the step (Wicker
 * and Skamarock). The last takes viscosity with Radau's weights, 3/4 of the first stage and 1/4 of
 * its own result, which is second order and damps the stiffest modes. */
static void plan_stages(flow *f, const step *s)
{
    const double lengths[MAX_STAGES] = {1.0 / 3.0, 1.0 / 2.0, 1.0}, explicit_share = 0.75;
    volume *v = f->volume;
    const double h = v->grid.cell_size;
    const vector base = v->now.velocity;
    vector early = {{NULL}};
    for (int stage = 0; stage < MAX_STAGES; stage++) {
        const double dt = lengths[stage] * s->when.length;
        const bool last = stage == MAX_STAGES - 1;
        const vector carrier = v->now.velocity;
        job *j = plan_advect_velocity(f, OP_advect_momentum, s, dt);
        job_bind(j->f.base_velocity, base);
        if (last) {
            job_bind(j->f.early_velocity, early);
            j->pass.with.advect.viscosity =
                (float)(explicit_share * f->scene->fluid.viscosity * dt / (h * h));
            volume_give_vector(v, early);
            volume_give_vector(v, base);
        }
        if (stage == 1 && is_viscous(f))
            early = carrier;
        else if (stage > 0)
            volume_give_vector(v, carrier);
        plan_constrain(f, s, dt, last ? 1.0 - explicit_share : 1.0, stage);
    }
}

/* The scalars move half a step before the velocity does and half a step after, so that each sees
 * the other at the middle of the step. */
static void plan_flux_step(flow *f, step *s)
{
    const double dt = s->when.length;
    plan_advect_scalars(f, 0.5 * dt, false);
    plan_move_obstacles(f, s->when);
    plan_diffuse_scalars(f, 0.5 * dt);
    plan_add_sources(f, (interval){s->when.start, 0.5 * dt}, s->puffs);

    s->stirring = plan_stir(f, end_of(s));
    plan_stages(f, s);
    volume_give_vector(f->volume, s->stirring);

    const int before = f->plan.count;
    plan_diffuse_scalars(f, 0.5 * dt);
    plan_advect_scalars(f, 0.5 * dt, true);
    plan_add_sources(f, (interval){s->when.start + 0.5 * dt, 0.5 * dt}, (puff_list){0});
    if (f->plan.count > before)
        plan_measure(f);
}

void plan_step(flow *f, interval when, int64_t number, puff_list puffs)
{
    step s = {.when = when, .puffs = puffs};
    if (f->scene->solver.advection == BILLOW_FLUX)
        plan_flux_step(f, &s);
    else
        plan_traced_step(f, &s, number % 2);
    plan_reports(f, end_of(&s));
}

void plan_settle(flow *f, double time)
{
    /* The impulse that this takes is no part of the flow's pressure. */
    cl_mem impulse = volume_take(f->volume);
    plan_combine(f, impulse, 0.0f, NULL, 0.0f);
    plan_hold_walls(f, time);
    plan_project(f, &impulse, f->volume->grid.cell_size, 0);
    volume_give(f->volume, impulse);
}

/* One Runge-Kutta stage of the `flux` scheme: du/dt = -div(u u) + forces.
 *
 * Central fluxes on a staggered grid conserve momentum and kinetic energy, so the scheme is stable
 * at any Reynolds number. A weak fourth difference drains the energy that reaches the cell size. */
#ifndef ADVECT_MOMENTUM_CL
#define ADVECT_MOMENTUM_CL

#include "add_force.cl"
#include "walls.cl"

/* Third-order upwinding has 1/12 here. A wave four cells long, the shortest that central fluxes
 * carry along, then decays at 4 DAMPING |u| / h. Viscosity gives 2 nu / h^2 of that and the fourth
 * difference only the rest, so a flow with |u| h / nu under 24 gets none. */
#define DAMPING (1.0f / 48.0f)

/* Twice the speed along `axis` between face `c` of component `along` and the face below it. */
INLINE float carrier(const task *t, cell c, int along, int axis)
{
    return t->f.velocity[axis][c.index] + t->f.velocity[axis][c.index - stride(t, along)];
}

/* Adds to `sum` four times what leaves the face through its high or low side, beyond what the same
 * fluid would take at the face's own velocity. That part cancels but in expanding gas, which is
 * born moving with the flow. */
INLINE float add_outflow(const task *t, cell c, int along, int axis, int high, bool near_solid,
                         float sum)
{
    c = moved(t, c, axis, high);
    global const float *v = t->f.velocity[along] + c.index;
    const int s = stride(t, axis);
    const float speed = carrier(t, c, along, axis), rise = v[0] - v[-s];
    const uint walls =
        near_solid ? wall_at(t, c, along) | wall_at(t, moved(t, c, axis, -1), along) : 0;
    const bool reaches_wall = walls & (WALL_CLOSED | face_bit(axis, 0) | face_bit(axis, 1));
    const float wiggle = reaches_wall ? 0.0f : (v[s] - v[-2 * s]) - 3.0f * rise;
    const float damping = 2.0f * DAMPING * magnitude(speed) - 2.0f * t->world.viscous_speed;
    return (high ? wiggle : -wiggle) * at_least(damping, 0.0f) + (speed * rise + sum);
}

/* The same through all its sides. */
INLINE float outflow_of(const task *t, cell c, int along, bool near_solid)
{
    float sum = 0.0f;
    each_axis (axis) {
        sum = add_outflow(t, c, along, axis, 1, near_solid, sum);
        sum = add_outflow(t, c, along, axis, 0, near_solid, sum);
    }
    return sum;
}

/* All the momentum that flows into a face near a solid. */
INLINE float momentum_inflow(const task *t, cell c, int along)
{
    float spreading = 0.0f;
    each_axis (axis)
        spreading += carrier(t, moved(t, c, axis, 1), along, axis) - carrier(t, c, along, axis);
    return -0.25f * outflow_of(t, c, along, true) -
           0.5f * spreading * t->f.velocity[along][c.index];
}

INLINE void momentum_stage(const task *t, cell c, bool near_solid)
{
    each_axis (along) {
        float gain = -0.25f * t->pass.with.advect.courant * outflow_of(t, c, along, near_solid);
        if (HAS(t, early_velocity, along)) {
            gain += t->pass.with.advect.viscosity *
                    linked_laplacian(t, t->f.early_velocity[along], c,
                                     near_solid ? wall_at(t, c, along) : 0);
        }
        t->f.next_velocity[along][c.index] =
            t->f.base_velocity[along][c.index] + (gain + impulse(t, c, along));
    }
}

WALL_OPERATOR(advect_momentum, momentum_stage)

#endif

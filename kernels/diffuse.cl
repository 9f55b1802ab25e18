/* Implicit diffusion: solves x - alpha h^2 laplacian(x) = b by Chebyshev iteration on Jacobi's.
 * The spectrum is known, so the host knows how many iterations reach the tolerance. Each one
 * overwrites the iterate before last, and conserves what the equation conserves. */
#include "add_force.cl"
#include "walls.cl"

/* `imbalance` is the equation's residual at `current`, and `diagonal` bounds its stencil. */
INLINE float chebyshev(const task *t, float rhs, float current, global const float *next,
                       float imbalance, float diagonal)
{
    const int base = t->pass.with.diffuse.base;
    const float before = base == BASE_CURRENT ? current : base == BASE_RHS ? rhs : *next;
    return blend(before, current + imbalance * reciprocal(diagonal), t->pass.with.diffuse.omega);
}

INLINE void diffuse_scalar(const task *t, cell c, tally *total)
{
    const bool is_heat = t->pass.with.diffuse.scalar == HEAT;
    const int barriers = barriers_of(t, c);
    const int heated = is_heat ? edges_of(t, c) & t->world.heated_sides & ~solids_of(t, c) : 0;
    const float alpha = t->pass.with.diffuse.alpha;
    const float rhs = t->f.source[c.index], here = t->f.input[c.index];

    float laplacian = 0.0f;
    each_axis (axis) {
        each_side (high) {
            const float to_wall = 2.0f * (t->world.sides[2 * axis + high].heat - here);
            const float to_cell = value_beside(t, t->f.input, c, barriers, axis, high) - here;
            laplacian += heated & face_bit(axis, high) ? to_wall : to_cell;
        }
    }
    float value = chebyshev(t, rhs, here, t->f.output + c.index, rhs - here + alpha * laplacian,
                            1.0f + 2 * DIMENSIONS * alpha);
    if (t->pass.with.diffuse.last) {
        /* An implicit step over theta dt, stretched to dt, is the theta method. */
        value += t->pass.with.diffuse.overshoot * (value - rhs);
        value = t->pass.with.diffuse.scalar < AMOUNT_COUNT && value < 0.0f ? 0.0f : value;
    }
    t->f.output[c.index] = value;
}

INLINE void viscous_iteration(const task *t, cell c, bool near_solid)
{
    const float alpha = t->pass.with.diffuse.alpha, wall_alpha = t->pass.with.diffuse.wall_alpha;
    each_axis (along) {
        global float *next = t->f.next_velocity[along] + c.index;
        const float rhs = t->f.base_velocity[along][c.index], here = t->f.velocity[along][c.index];
        const uint wall = near_solid ? wall_at(t, c, along) : 0;
        const float grip = wall_alpha * grip_of(wall);
        const float imbalance = rhs - here +
                                alpha * linked_laplacian(t, t->f.velocity[along], c, wall) +
                                (wall_alpha * wall_pull(t, c, along, wall) - grip * here);
        float value =
            chebyshev(t, rhs, here, next, imbalance, 1.0f + 2 * DIMENSIONS * alpha + grip);
        /* The projection applies the whole pressure, so the old one comes out again. */
        if (HAS(t, pressure, 0))
            value += t->pass.with.diffuse.push * pressure_rise(t, c, along);
        /* A cell that is left to be finished still needs the iterate before last. */
        if (near_solid || !(solids_of(t, c) & NEAR_SOLID))
            *next = wall & WALL_CLOSED ? rhs : value;
    }
}

WALL_OPERATOR(diffuse_velocity, viscous_iteration)

/* The projection: finds the pressure p with A p = -excess / push, where a cell's excess is h times
 * the divergence that it should not have, and takes push times its rise off each face.
 *
 * An operator that sums has a `conclude` function, which runs once on the totals. */
#ifndef PROJECT_CL
#define PROJECT_CL

#include "multigrid.cl"

enum { MAX_ROUNDS = 8 };

/* The velocity on a cell's faces. */
typedef struct faces {
    float speed[3][2];
} faces;

/* It needs no `set_bound` beforehand, but for inflows. */
INLINE faces faces_of(const task *t, cell c)
{
    const int walls = edges_of(t, c) & ~(t->world.open_sides | t->world.inflow_sides);
    faces f = {{{0.0f}}};
    each_axis (axis) {
        each_side (high) {
            const cell face = high ? neighbor(t, c, axis, 1) : c;
            const bool shut = walls & face_bit(axis, high);
            f.speed[axis][high] = only_if(!shut, t->f.velocity[axis][face.index]);
        }
    }
    return f;
}

INLINE float speed_squared(const faces *f)
{
    float sum = 0.0f;
    each_axis (axis) {
        each_side (high)
            sum += f->speed[axis][high] * f->speed[axis][high];
    }
    return 0.5f * sum;
}

/* The outflow that the cell should have. */
INLINE float expansion_of(const task *t, cell c)
{
    return t->pass.with.project.expansion * OPTIONAL(t, source, 0, c);
}

INLINE float excess_of(const task *t, cell c, const faces *f)
{
    float outflow = 0.0f;
    each_axis (axis)
        outflow += f->speed[axis][1] - f->speed[axis][0];
    return only_if(!is_dead(t, c), outflow - expansion_of(t, c));
}

/* What the norm of the excess is measured against. The second term is the floor that FP32 sets,
 * and the third keeps squares from underflowing as a flow dies away. */
INLINE float reference_norm(const task *t, float initial_norm, float speeds_squared)
{
    const float count = (float)cells(t, 0) * cells(t, 1) * cells(t, 2);
    const float noise = at_least(1e-6f * sqrt(speeds_squared), 1e-14f * sqrt(count));
    return at_least(initial_norm, noise / t->pass.with.project.tolerance);
}

INLINE void give_up(global control *state, int failure)
{
    state->failure = state->failure ? state->failure : failure;
    state->state = GUESS_HELPS | CYCLED | SOLVED | PROJECTED;
}

/* For a direct solve. */
INLINE float right_side(const task *t, cell c)
{
    const faces f = faces_of(t, c);
    return excess_of(t, c, &f) * -reciprocal(t->pass.with.project.push);
}

INLINE void divergence(const task *t, cell c, tally *total)
{
    t->f.output[c.index] = right_side(t, c);
}

/* --- The result --- */

INLINE void tally_flow(const task *t, cell c, const faces *f, tally *total)
{
    float speed = 0.0f, transit = 0.0f, stretch = 0.0f;
    each_axis (axis) {
        const float low = f->speed[axis][0], high = f->speed[axis][1];
        const float faster = at_least(magnitude(low), magnitude(high));
        speed = at_least(speed, faster);
        transit += faster;
        stretch += at_least(high - low, 0.0f);
    }
    total->sum[0] += speed_squared(f);
    const float smoke = OPTIONAL(t, scalar, SMOKE, c);
    total->sum[1] += smoke;
    total->sum[2] += smoke != 0.0f ? 1.0f : 0.0f;
    raise_peak(total, 0, speed);
    raise_peak(total, 1, transit);
    raise_peak(total, 2, stretch);
}

INLINE void measure(const task *t, cell c, tally *total)
{
    const faces f = faces_of(t, c);
    tally_flow(t, c, &f, total);
}

INLINE void conclude_measure(const task *t, const tally *total)
{
    global control *state = t->f.control;
    state->speed_squared = total->sum[0];
    state->smoke = total->sum[1];
    state->smoky_cells = total->sum[2];
    state->peak_speed = as_float(total->peak[0]);
    state->peak_transit = as_float(total->peak[1]);
    state->peak_stretch = as_float(total->peak[2]);
    if (!isfinite(total->sum[0] + total->sum[1]))
        give_up(state, NOT_FINITE);
}

INLINE faces corrected(const task *t, cell c, faces f)
{
    const int barriers = barriers_of(t, c), outlets = outlets_of(t, c);
    const star pressure = star_of(t, t->f.pressure, c);
    each_axis (axis) {
        each_side (high) {
            const int face = face_bit(axis, high);
            const float mirrored = outlets & face ? -pressure.here : pressure.here;
            const float drop =
                pressure.here - (barriers & face ? mirrored : pressure.beside[axis][high]);
            f.speed[axis][high] += t->pass.with.project.push * (high ? drop : -drop);
        }
    }
    return f;
}

enum { HIGH_FACES = 0x2a };

/* Each cell works out all its faces, so the divergence that it reports is that of the result. */
INLINE void project(const task *t, cell c, tally *total)
{
    const faces old = faces_of(t, c), f = corrected(t, c, old);
    const float before = excess_of(t, c, &old), after = excess_of(t, c, &f);
    each_axis (axis)
        t->f.next_velocity[axis][c.index] = f.speed[axis][0];
    tally_flow(t, c, &f, total);
    total->sum[3] += before * before;
    total->sum[4] += after * after;
    total->unfinished |= edges_of(t, c) & t->world.open_sides & HIGH_FACES;
}

/* A cell stores its low faces, which leaves those on the high sides of the domain. */
INLINE void project_finish(const task *t, cell c, tally *total)
{
    each_axis (axis) {
        if (edges_of(t, c) & t->world.open_sides & face_bit(axis, 1))
            t->f.next_velocity[axis][c.index + stride(t, axis)] =
                corrected(t, c, faces_of(t, c)).speed[axis][1];
    }
}

INLINE void conclude_project(const task *t, const tally *total)
{
    global control *state = t->f.control;
    const int stage = t->pass.with.project.stage;
    if (!t->pass.with.project.refining) {
        state->initial_norm = sqrt(total->sum[3]);
        state->rounds[stage] = 0;
    }
    state->rounds[stage]++;
    state->divergence[stage] =
        sqrt(total->sum[4]) / reference_norm(t, state->initial_norm, total->sum[0]);
    state->state = state->divergence[stage] <= t->pass.with.project.tolerance ? PROJECTED : 0;
    conclude_measure(t, total);
    if (!state->state && (state->failure || state->rounds[stage] >= MAX_ROUNDS))
        give_up(state, NOT_CONVERGED);
}

#endif

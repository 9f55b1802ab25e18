/* The iterative solve for the pressure: V-cycles, and conjugate gradients if those are slow. */
#include "project.cl"

enum { MAX_SOLVE_ITERATIONS = 400 };

/* Stores the residual that the pressure leaves, or that none would. */
INLINE void store_residual(const task *t, cell c, bool from_zero, tally *total)
{
    const faces f = faces_of(t, c);
    const stencil s = stencil_of(t, c, FINEST);
    const float excess = excess_of(t, c, &f);
    const star pressure = from_zero ? (star){0} : star_of(t, t->f.pressure, c);
    const float residual =
        excess * -reciprocal(t->pass.with.project.push) - (from_zero ? 0.0f : apply(&s, pressure));
    t->f.residual[FINEST][c.index] = s.inverse * residual;
    total->sum[0] += residual * residual;
    total->sum[1] += s.diagonal > 0.0f ? pressure.here : 0.0f;
    total->sum[2] += s.diagonal > 0.0f ? 1.0f : 0.0f;
    total->sum[3] += excess * excess;
    total->sum[4] += speed_squared(&f);
}

/* It aims a little low, since the velocity's divergence differs from the residual by rounding. */
INLINE void take_aim(const task *t, const tally *total)
{
    global control *state = t->f.control;
    if (!t->pass.with.project.refining)
        state->initial_norm = sqrt(total->sum[3]);
    const float reference = reference_norm(t, state->initial_norm, total->sum[4]);
    state->target_norm = 0.95f * t->pass.with.project.tolerance * reference;
    state->unknowns = at_least(total->sum[2], 1.0f);
    state->solve_iterations = 0;
}

INLINE float norm_of(const task *t, const tally *total)
{
    return t->pass.with.project.push * sqrt(total->sum[0]);
}

INLINE void judge_solve(const task *t, const tally *total)
{
    global control *state = t->f.control;
    const float norm = norm_of(t, total);
    state->residual_norm = norm;
    state->pressure_mean = t->world.open_sides ? 0.0f : total->sum[1] / state->unknowns;
    if (!isfinite(norm))
        give_up(state, NOT_FINITE);
    else if (norm <= state->target_norm || state->solve_iterations >= MAX_SOLVE_ITERATIONS)
        state->state |= SOLVED;
}

/* --- First, V-cycles on the pressure itself, for as long as they converge fast --- */

/* Conjugate gradients cost twice as much, so they must do better than the square of this. */
#define SLOWEST_CYCLE 0.4f

/* The right side. */
INLINE void pose(const task *t, cell c, tally *total)
{
    store_residual(t, c, true, total);
}

INLINE void conclude_pose(const task *t, const tally *total)
{
    global control *state = t->f.control;
    take_aim(t, total);
    state->residual_norm = norm_of(t, total);
    state->state = 0;
}

/* Each cycle is judged on its way down, and the first time that only judges the guess. A guess may
 * be somewhat worse than none. So may the first cycle's residual, on a fine grid, where it trades a
 * smooth error for a far smaller rough one. */
INLINE void conclude_restrict(const task *t, const tally *total)
{
    global control *state = t->f.control;
    const int stage = t->pass.with.project.stage, cycles = state->solve_iterations++;
    const float limit = (cycles < 2 ? 2.0f : SLOWEST_CYCLE) * state->residual_norm;
    state->iterations[stage] = state->cycles[stage] = cycles;
    judge_solve(t, total);
    if (state->state & SOLVED || state->residual_norm > limit)
        state->state |= CYCLED;
}

/* --- Then conjugate gradients. `input` is the search direction. --- */

INLINE void start_solve(const task *t, cell c, tally *total)
{
    store_residual(t, c, false, total);
}

INLINE void conclude_start_solve(const task *t, const tally *total)
{
    global control *state = t->f.control;
    const float norm = norm_of(t, total), cold_norm = sqrt(total->sum[3]);
    take_aim(t, total);
    /* The recurrence cannot be trusted past five digits: further ones come from another round. */
    state->target_norm = at_least(state->target_norm, 5e-6f * norm);
    state->state = norm <= 1.01f * cold_norm || norm <= state->target_norm ? GUESS_HELPS : 0;
    judge_solve(t, total);
}

INLINE void conclude_postsmooth(const task *t, const tally *total)
{
    global control *state = t->f.control;
    state->turn_weight = state->solve_iterations ? total->sum[0] / state->alignment : 0.0f;
    state->alignment = total->sum[0];
}

INLINE void store_direction(const task *t, cell c, star direction, tally *total)
{
    const stencil s = stencil_of(t, c, FINEST);
    t->f.output[c.index] = direction.here;
    total->sum[0] += direction.here * apply(&s, direction);
}

/* d = z. */
INLINE void first_turn(const task *t, cell c, tally *total)
{
    store_direction(t, c, star_of(t, t->f.correction[FINEST], c), total);
}

/* d = z + beta d. */
INLINE void turn(const task *t, cell c, tally *total)
{
    const star correction = star_of(t, t->f.correction[FINEST], c), old = star_of(t, t->f.input, c);
    store_direction(t, c, star_plus(correction, t->f.control->turn_weight, old), total);
}

INLINE void conclude_turn(const task *t, const tally *total)
{
    global control *state = t->f.control;
    state->step_length = total->sum[0] > 0.0f ? state->alignment / total->sum[0] : 0.0f;
}

/* p += alpha d, r -= alpha A d. In a closed domain, the mean pressure is kept at zero. */
INLINE void descend(const task *t, cell c, tally *total)
{
    const stencil s = stencil_of(t, c, FINEST);
    const star direction = star_of(t, t->f.input, c);
    const float length = t->f.control->step_length;
    const float residual =
        s.diagonal * t->f.residual[FINEST][c.index] - length * apply(&s, direction);
    const float shifted =
        t->f.pressure[c.index] + (length * direction.here - t->f.control->pressure_mean);
    const float pressure = s.diagonal > 0.0f ? shifted : 0.0f;
    t->f.residual[FINEST][c.index] = s.inverse * residual;
    t->f.pressure[c.index] = pressure;
    total->sum[0] += residual * residual;
    total->sum[1] += pressure;
}

INLINE void conclude_descend(const task *t, const tally *total)
{
    t->f.control->solve_iterations++;
    t->f.control->iterations[t->pass.with.project.stage]++;
    judge_solve(t, total);
}

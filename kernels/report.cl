/* Probes, and what is measured of obstacles. */
#include "advect_momentum.cl"
#include "solids.cl"

/* Interpolates a field at a place given in cells. It leaves out cells that are dead, and, for a
 * field without ghosts, those outside the domain. */
INLINE float interpolate(const task *t, global const float *field, int along)
{
    float sum = 0.0f, weights = 0.0f;
    for (int corner = 0; field && corner < 1 << DIMENSIONS; corner++) {
        int at[3] = {0, 0, 0}, bits = corner;
        float weight = 1.0f;
        each_axis (axis) {
            const float place = t->pass.with.report.position[axis] - (axis == along ? 0.0f : 0.5f);
            const float below = floor(place);
            at[axis] = (int)below + (bits & 1);
            weight *= bits & 1 ? place - below : 1.0f - (place - below);
            bits >>= 1;
        }
        cell c = cell_in(&t->pass.grid, at);
        if (along < 0) {
            c = nearest_inside(t, c);
            weight = is_dead(t, c) ? 0.0f : weight;
        }
        sum += weight * field[c.index];
        weights += weight;
    }
    return weights > 0.0f ? sum / weights : 0.0f;
}

INLINE void probe(const task *t, cell c, tally *total)
{
    global float *report = t->f.report + t->pass.with.report.slot * REPORT_SIZE;
    each_axis (along)
        report[along] = interpolate(t, t->f.velocity[along], along);
    report[3] = interpolate(t, t->f.pressure, -1);
    report[4] = interpolate(t, t->f.scalar[SMOKE], -1);
    report[5] = interpolate(t, t->f.scalar[HEAT], -1);
}

/* The force on an obstacle is the momentum that the fluid's own equations lose to it: pressure and
 * flux on its closed faces, and the pull of the links that it cuts. */
INLINE void sum_force(const task *t, cell c, tally *total)
{
    each_axis (along) {
        const uint wall = wall_at(t, c, along);
        if (!wall || owner_of(wall) != t->pass.with.report.obstacle ||
            (wraps(t, along) && c.at[along] == cells(t, along)))
            continue;
        if (!(wall & WALL_CLOSED)) {
            total->sum[3 + along] +=
                t->pass.with.report.viscous_scale *
                (grip_of(wall) * t->f.velocity[along][c.index] - wall_pull(t, c, along, wall));
            continue;
        }
        const cell below = neighbor(t, c, along, 0);
        float drop = 0.0f;
        if (below.at[along] >= 0 && !is_dead(t, below))
            drop += t->f.pressure[below.index];
        if (c.at[along] < cells(t, along) && !is_dead(t, c))
            drop -= t->f.pressure[c.index];
        const float inflow =
            t->pass.with.report.momentum_scale != 0.0f ? momentum_inflow(t, c, along) : 0.0f;
        total->sum[along] +=
            t->pass.with.report.pressure_scale * drop + t->pass.with.report.momentum_scale * inflow;
    }
}

INLINE void sum_volume(const task *t, cell c, tally *total)
{
    global const shape *body = t->f.shapes + t->pass.with.report.obstacle;
    total->sum[0] +=
        solids_of(t, c) & IN_SOLID && shape_contains(body, t->f.meshes, nudged(t, center_of(t, c)));
}

/* Takes one cell of each line along the axis, and counts the lines on which a face is closed. */
INLINE void sum_shadow(const task *t, cell c, tally *total)
{
    each_axis (axis) {
        bool blocked = false;
        for (int n = 0; axis == t->pass.with.report.axis && n <= cells(t, axis); n++) {
            const uint wall = wall_at(t, moved(t, c, axis, n - c.at[axis]), axis);
            blocked |= wall & WALL_CLOSED && owner_of(wall) == t->pass.with.report.obstacle;
        }
        total->sum[0] += blocked;
    }
}

INLINE void conclude_report(const task *t, const tally *total)
{
    for (int n = 0; n < REPORT_SIZE; n++)
        t->f.report[t->pass.with.report.slot * REPORT_SIZE + n] = total->sum[n];
}

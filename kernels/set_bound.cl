/* Fills the ghost layers of the velocity, and the faces that the domain's sides prescribe.
 * Scalars and pressure need no ghosts: their stencils stop at barriers. */
#include "grid.cl"

/* The pass numbers the cells of one slab per axis, each holding the layers at both its ends. */
INLINE bool shell_cell(const task *t, int number, cell *found)
{
    const int low = t->pass.with.bound.depth, high = low + 1;
    each_axis (slab) {
        int size[3] = {1, 1, 1}, at[3] = {0, 0, 0};
        each_axis (axis)
            size[axis] = low + (axis == slab ? 1 : cells(t, axis)) + high;
        const int count = size[0] * size[1] * size[2];
        if (number < count) {
            each_axis (axis) {
                at[axis] = (axis == LINE_AXIS ? number : number % size[axis]) - low;
                number /= size[axis];
            }
            at[slab] += at[slab] > 0 ? cells(t, slab) - 1 : 0;
            *found = cell_in(&t->pass.grid, at);
            return true;
        }
        number -= count;
    }
    return false;
}

/* The speed through a side. A parabola spans each pair of no-slip walls, and keeps the mean. */
INLINE float normal_velocity(const task *t, cell inside, int axis, int high)
{
    const world *w = &t->world;
    const int no_slip = w->edges & ~(w->open_sides | w->slip_sides | w->inflow_sides);
    float speed = t->world.sides[2 * axis + high].velocity[axis];
    if (w->parabolic_sides & face_bit(axis, high)) {
        each_axis (across) {
            const float s = (inside.at[across] + 0.5f) * (1.0f / cells(t, across));
            if (across != axis && (no_slip >> 2 * across & 3) == 3)
                speed *= 6.0f * s * (1.0f - s);
        }
    }
    return speed;
}

INLINE bool flows_in(const task *t, cell inside, int axis, int high)
{
    const float speed = t->f.velocity[axis][inside.index + high * stride(t, axis)];
    return high ? speed < 0.0f : speed > 0.0f;
}

/* A ghost's value is offset + scale times the value at `from`. */
typedef struct reflection {
    cell from;
    float offset, scale;
} reflection;

/* For a place on or beyond a side that the component points through. */
INLINE reflection through_side(const task *t, cell c, cell inside, int axis, int high)
{
    const int side = face_bit(axis, high);
    const cell face = moved(t, inside, axis, high);
    if (!(t->world.open_sides & side)) {
        const bool covered = solids_of(t, inside) & side;
        return (reflection){face, covered ? 0.0f : normal_velocity(t, inside, axis, high), 0.0f};
    }
    if (face.at[axis] != c.at[axis] && flows_in(t, inside, axis, high))
        return (reflection){face, t->world.sides[2 * axis + high].velocity[axis], 0.0f};
    return (reflection){face, 0.0f, 1.0f};
}

/* For a place beyond a side that the component runs along. */
INLINE reflection along_side(const task *t, reflection r, cell c, cell inside, int along, int axis,
                             int high)
{
    const int side = face_bit(axis, high);
    const float outer = t->world.sides[2 * axis + high].velocity[along];
    if (t->world.open_sides & side)
        return flows_in(t, inside, axis, high)
                   ? (reflection){r.from, r.offset + r.scale * outer, 0.0f}
                   : r;
    const int depth = min((int)abs(c.at[axis] - inside.at[axis]), cells(t, axis)) - 1;
    r.from = moved(t, r.from, axis, high ? -depth : depth);
    if (t->world.slip_sides & side)
        return r;
    return (reflection){r.from, r.offset + r.scale * 2.0f * outer, -r.scale};
}

/* Each side that the place lies beyond turns it into a linear function of a place further in. */
INLINE void bound_component(const task *t, cell c, int along)
{
    const cell inside = nearest_inside(t, c);
    reflection r = {inside, 0.0f, 1.0f};
    each_side (high) {
        if (!wraps(t, along) && (high ? c.at[along] >= cells(t, along) : c.at[along] <= 0))
            r = through_side(t, c, inside, along, high);
    }
    each_axis (axis) {
        each_side (high) {
            const bool beyond = high ? c.at[axis] >= cells(t, axis) : c.at[axis] < 0;
            if (axis != along && beyond && !wraps(t, axis))
                r = along_side(t, r, c, inside, along, axis, high);
        }
    }
    global float *velocity = t->f.velocity[along];
    if (r.scale == 0.0f)
        velocity[c.index] = r.offset;
    else if (r.from.index != c.index)
        velocity[c.index] = r.offset + r.scale * velocity[r.from.index];
}

INLINE void set_bound(const task *t, cell place, tally *total)
{
    cell c;
    if (!shell_cell(t, place.at[ROW_AXIS] + place.at[COLUMN_AXIS] * t->pass.extent[ROW_AXIS], &c))
        return;
    each_axis (along) {
        const bool on_side = c.at[along] == 0 || c.at[along] == cells(t, along);
        if (on_side || t->pass.with.bound.depth > 0)
            bound_component(t, c, along);
    }
}

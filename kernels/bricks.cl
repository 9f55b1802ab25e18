/* Finds where the sweeps of the scalars have work to do. Most of a scene is often clear air, which
 * stays clear unless something lies within reach of it. Passing over it changes no result.
 *
 * These operators visit bricks, whose layout is the pass's `other`. */
#ifndef BRICKS_CL
#define BRICKS_CL

#include "grid.cl"

INLINE global brick *brick_at(const task *t, const int at[3])
{
    return t->f.bricks + cell_in(&t->pass.other, at).index;
}

/* Whether the pass leaves out the brick that holds this cell. */
INLINE bool is_idle(const task *t, cell c)
{
    const int at[3] = {c.at[0] >> BRICK_BITS, c.at[1] >> BRICK_BITS, c.at[2] >> BRICK_BITS};
    return t->pass.sweep_number && brick_at(t, at)->sweeps < t->pass.sweep_number;
}

/* Whether one layer of a brick holds anything. Its rows are aligned, and padded to its width. */
INLINE bool layer_holds(const task *t, global const float *field, cell first)
{
    const int last_row = cells(t, COLUMN_AXIS) - 1 - first.at[COLUMN_AXIS];
    int8 bits = 0;
#pragma unroll
    for (int row = 0; row < BRICK; row++)
        bits |= *(global const int8 *)(field +
                                       moved(t, first, COLUMN_AXIS, smaller(row, last_row)).index);
    return any((bits != 0) &
               (first.at[ROW_AXIS] + (int8)(0, 1, 2, 3, 4, 5, 6, 7) < cells(t, ROW_AXIS)));
}

INLINE bool lets_heat_in(const task *t, cell b)
{
    bool found = false;
    each_axis (axis) {
        each_side (high) {
            found |= b.at[axis] == (high ? t->pass.other.cells[axis] - 1 : 0) &&
                     (t->world.open_sides | t->world.inflow_sides) & face_bit(axis, high) &&
                     t->world.sides[2 * axis + high].heat != 0.0f;
        }
    }
    return found;
}

/* Visits each layer of each brick. */
INLINE void search_brick(const task *t, cell b, tally *total)
{
    const int layer = b.at[LAYER_AXIS];
    int corner[3] = {b.at[0] * BRICK, b.at[1] * BRICK, b.at[2] * BRICK};
    corner[LAYER_AXIS] = layer;
    b.at[LAYER_AXIS] = layer >> BRICK_BITS;

    const cell first = cell_in(&t->pass.grid, corner);
    bool occupied = lets_heat_in(t, b);
    each_scalar (t, s)
        occupied = occupied || layer_holds(t, t->f.scalar[s], first);
    occupied = occupied || (HAS(t, flame, 0) && layer_holds(t, t->f.flame, first));
    brick_at(t, b.at)->layers[layer % BRICK] = occupied;
}

/* The last sweep takes every brick within reach of an occupied one. Each sweep before it also takes
 * those that the later ones read: twice as far along their axes. */
INLINE void assign_sweeps(const task *t, cell b, tally *total)
{
    int reach[3] = {0, 0, 0}, lower[3] = {0, 0, 0}, upper[3] = {0, 0, 0};
    each_axis (axis) {
        /* Across a periodic side, the way may lead through a brick that is cut short. */
        reach[axis] = t->pass.with.bricks.reach + (wraps(t, axis) && cells(t, axis) % BRICK);
        const int span = t->pass.with.bricks.turn[axis] == 0 ? reach[axis] : 2 * reach[axis];
        lower[axis] = wraps(t, axis) ? -span : larger(-span, -b.at[axis]);
        upper[axis] =
            wraps(t, axis) ? span : smaller(span, t->pass.other.cells[axis] - 1 - b.at[axis]);
    }
    int sweeps = 0, by[3];
    for (by[2] = lower[2]; by[2] <= upper[2]; by[2]++) {
        for (by[1] = lower[1]; by[1] <= upper[1]; by[1]++) {
#pragma unroll 5
            for (by[0] = lower[0]; by[0] <= upper[0]; by[0]++) {
                int at[3] = {0, 0, 0}, needed = DIMENSIONS;
                each_axis (axis) {
                    at[axis] = b.at[axis] + by[axis];
                    at[axis] =
                        wraps(t, axis) ? wrapped(at[axis], t->pass.other.cells[axis]) : at[axis];
                    if (by[axis] > reach[axis] || by[axis] < -reach[axis])
                        needed = smaller(needed, t->pass.with.bricks.turn[axis]);
                }
                global const int *any_layer = brick_at(t, at)->any_layer;
                sweeps = larger(sweeps, any_layer[0] | any_layer[1] ? needed : 0);
            }
        }
    }
    brick_at(t, b.at)->sweeps = sweeps;
}

#endif

/* Moves a field between grids or buffers. */
#include "advect_scalars.cl"
#include "solids.cl"

/* output = a input + b output. With b = 0, what the output held does not matter. */
INLINE void combine(const task *t, cell c, tally *total)
{
    const float b = t->pass.with.combine.output;
    t->f.output[c.index] = (b != 0.0f ? b * t->f.output[c.index] : 0.0f) +
                           t->pass.with.combine.input * value_or_zero(t, t->f.input, c);
}

INLINE float3 place_in(const task *t, const float size[3], const int at[3])
{
    const float3 middle = (float3)(at[0], at[1], at[2]) + 0.5f;
    return middle * (float3)(size[0], size[1], size[2]) +
           size[ROW_AXIS] * ANCHOR_OFFSET * (1.0f - unit_vector(FLAT_AXIS));
}

/* Each new cell, or the box about each new face, takes the mean of the old field over itself. The
 * two grids differ along one axis, and cover the same length of it. Near an obstacle, a cell takes
 * only from the old cells in its sight, or else from the next ones out. */
INLINE float resampled(const task *t, cell c, int axis)
{
    const float *old_size = t->pass.with.resample.old_size, *size = t->pass.with.resample.size;
    const int component = t->pass.with.resample.component, staggered = component == axis;
    const float3 center = place_in(t, size, c.at);
    vicinity near = all_obstacles(t);
    if (SOLIDS && component < 0)
        near = vicinity_of(near, center, 2.5f * old_size[axis] + size[axis]);
    const int guarded = SOLIDS && component < 0 && near.last >= 0;

    /* Lengths count halves of an old cell divided by the number of new ones, and so are exact. With
     * at most 16,384 cells a side, they fit an int. */
    const int old_cells = t->pass.other.cells[axis], count = old_cells + staggered;
    const int width = 2 * cells(t, axis), step = stride_in(&t->pass.other, axis);
    const int start = 2 * c.at[axis] * old_cells + staggered * (cells(t, axis) - old_cells);
    const int from = larger(start, 0), to = smaller(start + 2 * old_cells, count * width);

    float sum = 0.0f, weights = 0.0f;
    for (int at = larger(from / width - guarded, 0); at < count && (at - guarded) * width < to;
         at++) {
        int owner;
        c.at[axis] = at;
        if (guarded && first_hit(near, center, place_in(t, old_size, c.at), &owner) <= 1.0f)
            continue;
        const int low = smaller(larger(from - at * width, 0), width);
        const int high = smaller(larger(to - at * width, 0), width);
        global const float *old = t->f.input + cell_in(&t->pass.other, c.at).index;
        const float slope =
            limited_slope(old[at > 0 ? -step : 0], *old, old[at < count - 1 ? step : 0]);
        const float weight = (high - low) + guarded * 1e-6f;
        sum += weight * (*old + slope * ((low + high - width) / (float)width));
        weights += weight;
    }
    return weights > 0.0f ? sum / weights : 0.0f;
}

INLINE void resample(const task *t, cell c, tally *total)
{
    each_axis (axis) {
        if (axis == t->pass.with.resample.axis)
            t->f.output[c.index] = t->pass.with.resample.scale * resampled(t, c, axis);
    }
}

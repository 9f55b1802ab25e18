/* The first transform of a projection on a GPU. It works out the right side on its way in, which
 * saves a trip through memory. */
/* Checked with: FLAT_AXIS=-1,1 SOLIDS=0 PERIODIC=1 BY_ROWS=0 LINES=4 BATCH=4 ALONE=0 */
#include "direct/tile.cl"
#include "project.cl"

/* Its lines are rows. Those beyond the box repeat the last one within it. */
INLINE bundle right_sides(const task *t, place p, int count, int along_row)
{
    bundle_lines value;
#pragma unroll
    for (int line = 0; line < LINES; line++) {
        int at[3];
        at[ROW_AXIS] = along_row;
        at[COLUMN_AXIS] = p.line + line_offset(line, count, 1);
        at[LAYER_AXIS] = p.sheet;
        value.line[line] = right_side(t, cell_in(&t->pass.grid, at));
    }
    return value.all;
}

INLINE void feed(const task *t, mover m, bool usual)
{
    const int count = usual ? LINES : m.place.count;
#pragma unroll 1
    for (int j = m.share.worker; j < m.entry.pairs; j += m.share.workers) {
        const int mirror = cells(t, ROW_AXIS) - 1 - j;
        couple in = {0.0f, 0.0f};
        if (usual) {
            in =
                (couple){right_sides(t, m.place, count, j), right_sides(t, m.place, count, mirror)};
        } else { /* With both halves' loads at once, fewer groups would fit in the registers. */
#pragma unroll 1
            for (int side = 0; side < 2; side++)
                in = (couple){in.second, right_sides(t, m.place, count, side ? mirror : j)};
        }
        admit(m, j, in);
    }
}

#define FED_KERNEL(name, light)                                                      \
    kernel void name(TRANSFORM_PARAMETERS, world w, pass p FLOW_KIT(ROLE_PARAMETER)) \
    {                                                                                \
        BEGIN_TASK(FLOW_KIT)                                                         \
        mover m = mover_of(lines, tile, slots, matrices, shape, false);              \
        if (m.place.count >= LINES && !source)                                       \
            feed(&t, m, true);                                                       \
        else if (m.place.count > 0)                                                  \
            feed(&t, m, false);                                                      \
        complete(m, to, lines, tile, table, stages, shape, light);                   \
    }

FED_KERNEL(direct_fed, false)
FED_KERNEL(direct_fed_light, true)

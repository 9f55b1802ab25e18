/* Transforms every line of a field. */
/* Checked with: LINES=2,4,16 BATCH=4 ALONE=0,1 */
#include "direct/tile.cl"

/* Reads come in batches, to keep enough of them in flight. A short batch repeats its first. */
INLINE void enter(mover m, direct_lines lines, int count, bool whole, global const float *from)
{
    int pairs = m.entry.pairs, workers = m.share.workers;
    for (int start = m.share.worker; start < pairs; start += BATCH * workers) {
        couple in[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int j = start + i * workers < pairs ? start + i * workers : start;
            int mirror = lines.length - 1 - j;
            in[i].first = read_bundle(from + j * lines.cell_step, lines.line_step, count, whole);
            in[i].second =
                read_bundle(from + mirror * lines.cell_step, lines.line_step, count, whole);
        }
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            admit(m, start + i * workers < pairs ? start + i * workers : start, in[i]);
    }
}

/* Each gate's kind and the set of radices are constants in a kernel of their own. */
#define TRANSFORM_KERNEL(name, is_backward, light)                            \
    kernel void name(TRANSFORM_PARAMETERS)                                    \
    {                                                                         \
        mover m = mover_of(lines, tile, slots, matrices, shape, is_backward); \
        if (m.place.whole)                                                    \
            enter(m, lines, LINES, true, from + m.place.origin);              \
        else if (m.place.count > 0)                                           \
            enter(m, lines, m.place.count, false, from + m.place.origin);     \
        complete(m, to, lines, tile, table, stages, shape, light);            \
    }

TRANSFORM_KERNEL(direct_forward, false, false)
TRANSFORM_KERNEL(direct_backward, true, false)
#if !ALONE
TRANSFORM_KERNEL(direct_forward_light, false, true)
TRANSFORM_KERNEL(direct_backward_light, true, true)
#endif

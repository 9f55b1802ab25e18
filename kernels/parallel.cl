/* The parallel solver: a kernel for each operator. All take the same arguments. */
/* Checked with: FLAT_AXIS=-1,1 SOLIDS=0,1 PERIODIC=1 BY_ROWS=0,1 */
/* clang-format off */
/* Checked with: FLAT_AXIS=-1 SOLIDS=1 PERIODIC=0 BY_ROWS=0 BOUND=-1L OPERATOR=advect_z RUN=4 SUMS=4 PEAKS=0 KIT=SWEEP_KIT */
/* clang-format on */
#include "group.cl"

#if BY_ROWS
#define VISIT(name, run) total = name##_rows(&t, get_global_id(0) * batch, batch);
#else
/* A work-item takes `batch` runs, one above another. A full run is unrolled without checks, so that
 * its loads can all be in flight at once, and its cells can share their work. */
#define VISIT(name, run)                                                                        \
    const int along = IS_SWEEP(OP_##name) ? OP_##name - OP_advect_x : LAYER_AXIS;               \
    const int x = get_global_id(0) * (along == ROW_AXIS ? run : 1);                             \
    const int y = get_global_id(1) * (along == COLUMN_AXIS ? run : 1);                          \
    const int rise = along == LAYER_AXIS ? run : 1, first = layer_of_group(&p) * rise * batch;  \
    const int end = min(first + rise * batch, p.extent[LAYER_AXIS]);                            \
    const bool inside = !is_skipped(&t) && x < p.extent[ROW_AXIS] && y < p.extent[COLUMN_AXIS]; \
    _Pragma("unroll 1") for (int z = first; inside && z < end; z += rise)                       \
    {                                                                                           \
        const cell start = visited(&t, x, y, z);                                                \
        if (IS_SPARSE(OP_##name) && is_idle(&t, start))                                         \
            continue;                                                                           \
        const int length = min(run, t.pass.lower[along] + p.extent[along] - start.at[along]);   \
        total.unfinished = 0;                                                                   \
        if (run == 1 || (along != FLAT_AXIS && length == run)) {                                \
            cell c = start;                                                                     \
            _Pragma("unroll") for (int n = 0; n < run; n++, c = moved(&t, c, along, 1))         \
                name(&t, c, &total);                                                            \
        } else {                                                                                \
            _Pragma("unroll 1") for (int n = 0; n < length; n++)                                \
                name(&t, moved(&t, start, along, n), &total);                                   \
        }                                                                                       \
        _Pragma("unroll 1") for (int n = 0; total.unfinished && n < length; n++)                \
            name##_finish(&t, moved(&t, start, along, n), &total);                              \
    }
#endif

#ifdef BOUND
THE_OPERATOR(PASS_KERNEL)
#else
PLAIN_OPERATORS(PASS_KERNEL)

/* Planes that the operator does not have repeat the first, so that no load waits on a branch. */
INLINE tally tally_from(global const float *entry, int groups, int sums, int peaks)
{
    tally part = EMPTY_TALLY;
#pragma unroll
    for (int n = 0; n < MAX_SUMS; n++)
        part.sum[n] = entry[n < sums ? n * groups : 0];
#pragma unroll
    for (int n = 0; n < MAX_PEAKS; n++)
        part.peak[n] = as_int(entry[n < peaks ? (sums + n) * groups : 0]);
    return part;
}

/* One work-group merges the partial results of a pass, and concludes. */
kernel void total(world w, pass p, int groups, global const float *restrict partials, int sums,
                  int peaks, global control *state, global float *report)
{
    local float planes[MAX_TOTALS * GROUP_SIZE];
    tally total = EMPTY_TALLY;
    const int step = get_local_size(0), depth = 8;
    for (int first = get_local_id(0); first < groups; first += depth * step) {
#pragma unroll
        for (int n = 0; n < depth; n++) {
            const int group = first + n * step;
            const tally part = tally_from(partials + min(group, groups - 1), groups, sums, peaks);
            merge(&total, &part, group < groups ? sums : 0, peaks);
        }
    }
    merge_group(&total, planes, sums, sums + peaks);
    if (!BY_ROWS)
        barrier(CLK_LOCAL_MEM_FENCE);
    if (group_member() == 0) {
#pragma unroll
        for (int n = 0; n < MAX_SUMS; n++)
            total.sum[n] = n < sums ? planes[n * GROUP_SIZE] : 0.0f;
#pragma unroll
        for (int n = 0; n < MAX_PEAKS; n++)
            total.peak[n] = n < peaks ? as_int(planes[(sums + n) * GROUP_SIZE]) : 0;
        const task t = {w, p, {.control = state, .report = report}};
        if (!is_skipped(&t))
            conclude(&t, &total);
    }
}

#if BY_ROWS
#define VISIT_AS_GROUP(name) name##_rows(&t, 0, count);
#else
#define VISIT_AS_GROUP(name)                                               \
    for (int n = get_local_id(0); n < count; n += get_local_size(0)) {     \
        tally unused = EMPTY_TALLY;                                        \
        const int row = n / width;                                         \
        name(&t, visited(&t, n % width, row % rows, row / rows), &unused); \
    }
#endif

#define COARSE_CASE(name, run, sums, peaks, kit) \
    case OP_##name:                              \
        VISIT_AS_GROUP(name)                     \
        break;

/* One work-group runs `batch` passes on the smallest multigrid levels, which are not worth a launch
 * each. They share their bindings. */
kernel void coarse_cycle(world w, pass p, int batch,
                         global const pass *list LEVEL_KIT(SHARED_ROLE_PARAMETER))
{
    local pass passes[MAX_COARSE_PASSES];
    for (int n = get_local_id(0); n < batch * (int)(sizeof(pass) / sizeof(int));
         n += get_local_size(0))
        ((local int *)passes)[n] = ((global const int *)list)[n];
    BEGIN_TASK(LEVEL_KIT)
    batch = is_skipped(&t) ? 0 : batch;
    for (int next = 0; next < batch; next++) {
        if (!BY_ROWS)
            barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        t.pass = passes[next];
        const int width = t.pass.extent[ROW_AXIS], rows = t.pass.extent[COLUMN_AXIS];
        const int count = width * rows * t.pass.extent[LAYER_AXIS];
        switch (t.pass.op) {
            COARSE_OPERATORS(COARSE_CASE)
        }
    }
}
#endif

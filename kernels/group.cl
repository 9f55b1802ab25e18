/* What the parallel solver's kernels share: their outline, and a work-group's totals. */
#include "operators.cl"

/* A group adds up each of its values in this many lanes first. */
enum { LANES = 32 };

INLINE int group_member(void)
{
    return get_local_id(0) + get_local_size(0) * get_local_id(1);
}

/* Value n of a tally counts through its sums, then its peaks. */
INLINE float merged(float a, float b, bool is_sum)
{
    return is_sum ? a + b : as_float(larger(as_int(a), as_int(b)));
}

/* Merges each of the group's values into planes[n * GROUP_SIZE], always in the same order. */
INLINE void merge_group(const tally *mine, local float *planes, int sums, int count)
{
    const int member = BY_ROWS ? 0 : group_member();
#pragma unroll
    for (int n = 0; n < MAX_SUMS; n++) {
        if (n < sums)
            planes[n * GROUP_SIZE + member] = mine->sum[n];
    }
#pragma unroll
    for (int n = 0; n < MAX_PEAKS; n++) {
        if (sums + n < count)
            planes[(sums + n) * GROUP_SIZE + member] = as_float(mine->peak[n]);
    }
    if (BY_ROWS)
        return;

    const int size = get_local_size(0) * get_local_size(1);
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int job = member; job < count * LANES; job += size) {
        local float *lane = planes + job / LANES * GROUP_SIZE + job % LANES;
        float value = 0.0f;
#pragma unroll
        for (int n = 0; n < GROUP_SIZE; n += LANES)
            value = merged(value, job % LANES + n < size ? lane[n] : 0.0f, job < sums * LANES);
        *lane = value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (int which = member; which < count; which += size) {
        float value = 0.0f;
#pragma unroll 8
        for (int n = 0; n < LANES; n++)
            value = merged(value, planes[which * GROUP_SIZE + n], which < sums);
        planes[which * GROUP_SIZE] = value;
    }
}

/* Launches take turns to go up and down, so that each starts in what the cache still holds. */
INLINE int layer_of_group(const pass *p)
{
    return p->downward ? get_num_groups(2) - 1 - get_group_id(2) : get_group_id(2);
}

/* Partial results lie in planes too, with an entry for each group. */
INLINE void store_partials(const pass *p, global float *partials, local const float *planes,
                           int count)
{
    const int groups = get_num_groups(0) * get_num_groups(1) * get_num_groups(2);
    const int group = get_group_id(0) +
                      get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * layer_of_group(p));
#pragma unroll 1
    for (int n = group_member(); n < count; n += get_local_size(0) * get_local_size(1))
        partials[n * groups + group] = planes[n * GROUP_SIZE];
}

INLINE bool is_skipped(const task *t)
{
    const int asked = t->pass.unless | t->pass.needs;
    return asked && (t->f.control->state & asked) != t->pass.needs;
}

/* Defines NAME_pass. VISIT(name, run) applies the operator to the work-item's cells of task `t`,
 * and adds to `total`. */
#define PASS_KERNEL(name, run, sums, peaks, kit)                                 \
    kernel void name##_pass(world w, pass p, int batch,                          \
                            global float *restrict partials kit(ROLE_PARAMETER)) \
    {                                                                            \
        local float planes[sums ? (sums + peaks) * GROUP_SIZE : 1];              \
        BEGIN_TASK(kit)                                                          \
        tally total = EMPTY_TALLY;                                               \
        VISIT(name, run)                                                         \
        if (sums > 0 && partials) {                                              \
            merge_group(&total, planes, sums, sums + peaks);                     \
            store_partials(&p, partials, planes, sums + peaks);                  \
        }                                                                        \
    }

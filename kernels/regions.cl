/* Sealed regions. Gas that expands in one, or an obstacle that squeezes it, gives it a net excess
 * that no pressure can remove. Each of its cells then keeps the mean.
 *
 * Only a box about the obstacles is labelled. All that reaches the rest of the domain, or an open
 * side, is the region OUTSIDE. Any other is a pocket, named by its lowest cell index. A pocket's
 * sums are in fixed point, so the order of the atomic additions cannot change them. */
#include "project.cl"

enum { OUTSIDE = 0 };
enum { LEDGER_LOW, LEDGER_HIGH, LEDGER_COUNT };

/* With no labels, there are no pockets. */
INLINE uint region_of(const task *t, cell c)
{
    return SOLIDS ? as_uint(value_or_zero(t, (global const float *)t->f.labels, c)) : OUTSIDE;
}

/* Needed only if no side is open. */
INLINE void sum_outside(const task *t, cell c, tally *total)
{
    const faces f = faces_of(t, c);
    const bool alive = !is_dead(t, c), counts = region_of(t, c) == OUTSIDE && alive;
    total->sum[0] += only_if(counts, excess_of(t, c, &f));
    total->sum[1] += only_if(counts, 1.0f);
}

INLINE void conclude_outside(const task *t, const tally *total)
{
    t->f.control->outside_share = total->sum[0] / at_least(total->sum[1], 1.0f);
}

INLINE void enter_in_ledger(const task *t, uint region, float excess, uint count)
{
    if (count == 0)
        return;
    const ulong quanta = as_ulong(convert_long_sat_rte(excess / t->pass.with.project.quantum));
    const uint low = (uint)quanta, before = atomic_add(t->f.ledger[LEDGER_LOW] + region, low);
    atomic_add(t->f.ledger[LEDGER_HIGH] + region, (uint)(quanta >> 32) + (before + low < low));
    atomic_add(t->f.ledger[LEDGER_COUNT] + region, count);
}

/* Takes a line of cells. */
INLINE void sum_pockets(const task *t, cell c, tally *total)
{
    uint region = OUTSIDE, count = 0;
    float excess = 0.0f;
    for (int n = 0; n < t->pass.per_visit; n++, c = moved(t, c, LINE_AXIS, 1)) {
        if (is_dead(t, c) || region_of(t, c) == OUTSIDE)
            continue;
        if (region_of(t, c) != region) {
            enter_in_ledger(t, region, excess, count);
            region = region_of(t, c);
            excess = 0.0f;
            count = 0;
        }
        const faces f = faces_of(t, c);
        excess += excess_of(t, c, &f);
        count++;
    }
    enter_in_ledger(t, region, excess, count);
}

INLINE float pocket_share(const task *t, uint region)
{
    const long quanta =
        upsample(as_int(t->f.ledger[LEDGER_HIGH][region]), t->f.ledger[LEDGER_LOW][region]);
    return t->pass.with.project.quantum * quanta / t->f.ledger[LEDGER_COUNT][region];
}

/* Writes the outflow that each cell should be left with. */
INLINE void share_imbalance(const task *t, cell c, tally *total)
{
    const uint region = region_of(t, c);
    const float wanted = expansion_of(t, c);
    float outflow = wanted;
    if (!is_dead(t, c) && (region != OUTSIDE || !t->world.open_sides)) {
        outflow += region == OUTSIDE ? t->f.control->outside_share : pocket_share(t, region);
        /* Where all the gas expands alike, the difference is only rounding, and has no solution. */
        outflow = magnitude(outflow) < 4e-6f * magnitude(wanted) ? 0.0f : outflow;
    }
    total->sum[0] += magnitude(outflow - wanted);
    t->f.output[c.index] = outflow;
}

/* --- Naming the regions, by union-find. A label points to a lower cell of the same region. --- */

/* Takes a line of cells, and points each to the start of its unbroken run. */
INLINE void label_runs(const task *t, cell c, tally *total)
{
    uint start = c.index;
    for (int n = 0; n < t->pass.per_visit; n++, c = moved(t, c, LINE_AXIS, 1)) {
        start = solids_of(t, c) & face_bit(LINE_AXIS, 0) ? (uint)c.index : start;
        t->f.labels[c.index] = start;
    }
}

/* Other work-items are lowering labels meanwhile. Any label read on the way is a valid one. */
INLINE uint root_of(global uint *labels, uint from)
{
    while (from != OUTSIDE) {
        const uint parent = atomic_or(labels + from, 0);
        if (parent == from || parent == OUTSIDE)
            return parent;
        const uint grandparent = atomic_or(labels + parent, 0);
        if (grandparent != parent)
            atomic_min(labels + from, grandparent);
        from = grandparent;
    }
    return OUTSIDE;
}

NOT_INLINE void unite(global uint *labels, uint a, uint b)
{
    for (;;) {
        a = root_of(labels, a);
        b = root_of(labels, b);
        const uint low = min(a, b), high = max(a, b);
        if (low == high || atomic_cmpxchg(labels + high, high, low) == high)
            return;
    }
}

/* The faces of a cell that lead out of the labelled box, but not out of the domain. */
INLINE int rim_of(const task *t, cell c)
{
    int rim = 0;
    each_axis (axis) {
        each_side (high) {
            const int last = t->pass.lower[axis] + (high ? t->pass.extent[axis] - 1 : 0);
            rim |= c.at[axis] == last && !at_end(t, c, axis, high) ? face_bit(axis, high) : 0;
        }
    }
    return rim;
}

INLINE bool leads_outside(const task *t, cell c)
{
    return outlets_of(t, c) | rim_of(t, c);
}

INLINE void join_runs(const task *t, cell c, tally *total)
{
    const int barriers = barriers_of(t, c) | rim_of(t, c), back = face_bit(LINE_AXIS, 0);
    const bool run_goes_back = c.at[LINE_AXIS] > 0 && !(barriers & back);
    const cell behind = moved(t, c, LINE_AXIS, -1);
    if (leads_outside(t, c) && !(run_goes_back && leads_outside(t, behind)))
        unite(t->f.labels, c.index, OUTSIDE);
    each_axis (axis) {
        if (barriers & face_bit(axis, 0))
            continue;
        /* Two runs that lie side by side need joining only where they first meet. */
        const cell beside = neighbor(t, c, axis, 0);
        const bool met =
            run_goes_back && (axis == LINE_AXIS || !(solids_of(t, beside) & back ||
                                                     solids_of(t, behind) & face_bit(axis, 0)));
        if (!met)
            unite(t->f.labels, c.index, beside.index);
    }
}

/* Takes a line of cells. It follows the forest in `ledger`, writes names to `labels`, and counts
 * the pockets. */
INLINE void name_regions(const task *t, cell c, tally *total)
{
    uint name = OUTSIDE;
    for (int n = 0; n < t->pass.per_visit; n++, c = moved(t, c, LINE_AXIS, 1)) {
        if (n == 0 || solids_of(t, c) & face_bit(LINE_AXIS, 0))
            name = root_of(t->f.ledger[0], c.index);
        total->sum[0] += name == (uint)c.index && !is_dead(t, c);
        t->f.labels[c.index] = name;
    }
}

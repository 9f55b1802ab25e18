/* Transforms lines to or from its eigenvectors: into a tile in local memory, through an FFT in
 * place, and out again. Cells enter and leave in pairs, j with length - 1 - j, each pair through a
 * complex 2 x 2 matrix. The host's tables of slots and matrices alone decide which transform it is:
 * see sim/direct/plan.c. */
#include "direct/bundle.cl"
#include "direct/butterfly.cl"

typedef struct couple {
    bundle first, second;
} couple;

/* One way into or out of the tile: for each pair, its slots and the diagonal of its matrix, and
 * then for each pair the other two entries. Only the modes' side needs those. */
typedef struct gate {
    global const int2 *slots;
    global const float4 *matrices;
    int pairs;
    bool crossed;
} gate;

INLINE couple through(gate g, int j, couple in)
{
    float4 own = g.matrices[j];
    couple out = {times(in.first, own.lo), times(in.second, own.hi)};
    if (g.crossed) {
        float4 other = g.matrices[g.pairs + j];
        out.first += times(in.second, other.lo);
        out.second += times(in.first, other.hi);
    }
    return out;
}

INLINE void leave(local bundle *tile, gate g, direct_lines lines, share s, int count, bool whole,
                  global float *to)
{
#pragma unroll BATCH
    for (int j = s.worker; j < g.pairs; j += s.workers) {
        int2 slots = g.slots[j];
        int mirror = lines.length - 1 - j;
        couple in = {tile[slots.x], tile[slots.y]};
        couple out = through(g, j, in);
        write_bundle(to + j * lines.cell_step, lines.line_step, count, whole, out.first);
        write_bundle(to + mirror * lines.cell_step, lines.line_step, count, whole, out.second);
    }
}

INLINE void run_butterflies(local bundle *tile, share s, direct_stage stage, int gap_bits,
                            int radix, global const float2 *table)
{
#pragma unroll 1
    for (int b = s.worker; b < stage.butterflies; b += s.workers) {
        int block = (int)((b + 0.5f) * stage.inverse_stride);
        int first = b + block * (radix - 1) * stage.stride;
        local bundle *slots = tile + DIRECT_SPACED(first, gap_bits);
        int step = DIRECT_SPACED(stage.stride, gap_bits);
        bundle z[LARGEST_RADIX];
        each_unrolled (t, 0, radix)
            z[t] = slots[t * step];
        butterfly(z, radix, table + stage.roots);
        if (stage.factors >= 0) {
            global const float2 *factors = table + stage.factors + b * radix;
            each_unrolled (t, 0, radix)
                z[t] = times(z[t], factors[t]);
        }
        each_unrolled (t, 0, radix)
            slots[t * step] = z[t];
    }
}

INLINE void run_stage(local bundle *tile, share s, direct_stage stage, int gap_bits, bool light,
                      global const float2 *table)
{
#define OFFER(r)                                                 \
    if ((!light || r <= DIRECT_LIGHT_RADIX) && stage.radix == r) \
        run_butterflies(tile, s, stage, gap_bits, r, table);
    DIRECT_RADICES(OFFER)
}

/* A work-item's part in moving cells into the tile and out again. */
typedef struct mover {
    share share;
    place place;
    local bundle *tile;
    gate entry, exit;
} mover;

INLINE mover mover_of(direct_lines lines, local bundle *tile, global const int2 *slots,
                      global const float4 *matrices, direct_tile shape, bool is_backward)
{
    int pairs = (lines.length + 1) / 2;
    share s = share_of(lines, lines.cell_step != 1);
    return (mover){s,
                   place_of(lines, s),
                   tile + s.lane * shape.pitch,
                   {slots, matrices, pairs, is_backward},
                   {slots + pairs, matrices + 2 * pairs, pairs, !is_backward}};
}

INLINE void admit(mover m, int j, couple in)
{
    couple out = through(m.entry, j, in);
    int2 slots = m.entry.slots[j];
    m.tile[slots.x] = out.first;
    m.tile[slots.y] = out.second;
}

/* All that follows once the cells have been admitted. */
INLINE void complete(mover m, global float *to, direct_lines lines, local bundle *tile,
                     global const float2 *table, global const direct_stage *stages,
                     direct_tile shape, bool light)
{
    share s = share_of(lines, true);
    local bundle *own = tile + s.lane * shape.pitch;
    for (int slot = lines.length + s.worker; slot < shape.size; slot += s.workers)
        own[DIRECT_SPACED(slot, shape.gap_bits)] = 0.0f;
    meet(CLK_LOCAL_MEM_FENCE);

    for (int i = 0; i < shape.stages; i++) {
        run_stage(own, s, stages[i], shape.gap_bits, light, table);
        meet(CLK_LOCAL_MEM_FENCE);
    }

    if (m.place.whole)
        leave(m.tile, m.exit, lines, m.share, LINES, true, to + m.place.origin);
    else if (m.place.count > 0)
        leave(m.tile, m.exit, lines, m.share, m.place.count, false, to + m.place.origin);
}

/* Every transform's kernel starts with these DIRECT_TRANSFORM_ARGUMENTS. */
#define TRANSFORM_PARAMETERS                                                             \
    global const float *from, global float *to, direct_lines lines, local bundle *tile,  \
        global const int2 *restrict slots, global const float4 *restrict matrices,       \
        global const float2 *restrict table, global const direct_stage *restrict stages, \
        direct_tile shape

/* Every cell operator, and what both solvers need to apply one. */
#include "add_force.cl"
#include "add_source.cl"
#include "advect_momentum.cl"
#include "advect_scalars.cl"
#include "advect_velocity.cl"
#include "bricks.cl"
#include "diffuse.cl"
#include "displace.cl"
#include "iterate.cl"
#include "regions.cl"
#include "report.cl"
#include "resample.cl"
#include "set_bound.cl"
#include "solids.cl"

#if SOLIDS
#define BRANCHING_OPERATORS(X) IRREGULAR_OPERATORS(X) SOLID_OPERATORS(X)
#else
#define BRANCHING_OPERATORS(X) IRREGULAR_OPERATORS(X)
#endif
#define PLAIN_OPERATORS(X) REGULAR_OPERATORS(X) BRANCHING_OPERATORS(X)
#define OPERATORS(X) HOT_OPERATORS(X) PLAIN_OPERATORS(X)

#define NOTHING_TO_FINISH(name, run, sums, peaks, kit)             \
    INLINE void name##_finish(const task *t, cell c, tally *total) \
    {                                                              \
    }
PLAIN_OPERATORS(NOTHING_TO_FINISH)

#define EMPTY_TALLY ((tally){{0.0f}, {0}, 0})

INLINE void merge(tally *total, const tally *part, int sums, int peaks)
{
#pragma unroll
    for (int n = 0; n < MAX_SUMS; n++)
        total->sum[n] += n < sums ? part->sum[n] : 0.0f;
#pragma unroll
    for (int n = 0; n < MAX_PEAKS; n++)
        total->peak[n] = larger(total->peak[n], n < peaks ? part->peak[n] : 0);
}

/* The cell of the pass's box at an offset given in the order of memory. */
INLINE cell visited(const task *t, int along_row, int row, int layer)
{
    int at[3];
    at[ROW_AXIS] = t->pass.lower[ROW_AXIS] + along_row;
    at[COLUMN_AXIS] = t->pass.lower[COLUMN_AXIS] + row;
    at[LAYER_AXIS] = t->pass.lower[LAYER_AXIS] + layer;
    return cell_in(&t->pass.grid, at);
}

/* Rows are taken in stretches of this many cells. */
enum { STRETCH = 128 };

/* How many cells from this one on can be taken at once, or left out at once. */
INLINE int stretch_from(const task *t, cell first, bool sparse)
{
    const int rest = t->pass.lower[ROW_AXIS] + t->pass.extent[ROW_AXIS] - first.at[ROW_AXIS];
    const int most = smaller(rest, STRETCH);
    int length = sparse && t->pass.sweep_number ? BRICK : most;
    while (length < most && is_idle(t, moved(t, first, ROW_AXIS, length)) == is_idle(t, first))
        length += BRICK;
    return smaller(length, most);
}

/* Defines NAME_rows, which applies an operator to some rows of the box, counted through all its
 * layers. No cell reads what another writes, so the inner loop may be vectorised. */
#define ROW_VISITOR(name, run, sums, peaks, loop_hint)                                  \
    INLINE void name##_stretch(const task *t, cell first, int length, tally *total)     \
    {                                                                                   \
        int passed_over[STRETCH], any = 0;                                              \
        loop_hint for (int n = 0; n < length; n++)                                      \
        {                                                                               \
            total->unfinished = 0;                                                      \
            name(t, moved(t, first, ROW_AXIS, n), total);                               \
            any |= passed_over[n] = total->unfinished;                                  \
        }                                                                               \
        for (int n = 0; any && n < length; n++) {                                       \
            if (passed_over[n])                                                         \
                name##_finish(t, moved(t, first, ROW_AXIS, n), total);                  \
        }                                                                               \
    }                                                                                   \
    INLINE tally name##_rows(const task *t, int first, int count)                       \
    {                                                                                   \
        const int width = t->pass.extent[ROW_AXIS], rows = t->pass.extent[COLUMN_AXIS]; \
        const int end = min(first + count, rows * t->pass.extent[LAYER_AXIS]);          \
        tally total = EMPTY_TALLY;                                                      \
        for (int row = first; row < end; row++) {                                       \
            for (int x = 0, length = 0; x < width; x += length) {                       \
                const cell c = visited(t, x, row % rows, row / rows);                   \
                length = stretch_from(t, c, IS_SPARSE(OP_##name));                      \
                if (IS_SPARSE(OP_##name) && is_idle(t, c))                              \
                    continue;                                                           \
                tally part = EMPTY_TALLY;                                               \
                name##_stretch(t, c, length, &part);                                    \
                merge(&total, &part, sums, peaks);                                      \
            }                                                                           \
        }                                                                               \
        return total;                                                                   \
    }

/* A hot operator is worth vectorising only when it is compiled for its bindings. */
#pragma clang diagnostic ignored "-Wpass-failed"
#if BY_ROWS
#define VECTORISE _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#define KEEP_SCALAR _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define VECTORISE
#define KEEP_SCALAR
#endif
#define SCALAR_VISITOR(name, run, sums, peaks, kit) ROW_VISITOR(name, run, sums, peaks, KEEP_SCALAR)
#define VECTOR_VISITOR(name, run, sums, peaks, kit) ROW_VISITOR(name, run, sums, peaks, VECTORISE)

#ifdef BOUND
/* The host names one hot operator, and defines the rest from its row of the table. */
#define EXPANDED(X, name, run, sums, peaks, kit) X(name, run, sums, peaks, kit)
#define THE_OPERATOR(X) EXPANDED(X, OPERATOR, RUN, SUMS, PEAKS, KIT)
THE_OPERATOR(VECTOR_VISITOR)
#else
HOT_OPERATORS(SCALAR_VISITOR)
REGULAR_OPERATORS(VECTOR_VISITOR)
BRANCHING_OPERATORS(SCALAR_VISITOR)
#endif

/* Acts on the totals of a pass. */
INLINE void conclude(const task *t, const tally *total)
{
    switch (t->pass.op) {
    case OP_pose:
        conclude_pose(t, total);
        break;
    case OP_restrict_finest:
    case OP_down_tiled_guess:
        conclude_restrict(t, total);
        break;
    case OP_start_solve:
        conclude_start_solve(t, total);
        break;
    case OP_postsmooth_finest:
    case OP_up_tiled_finest:
        conclude_postsmooth(t, total);
        break;
    case OP_first_turn:
    case OP_turn:
        conclude_turn(t, total);
        break;
    case OP_descend:
        conclude_descend(t, total);
        break;
    case OP_project:
        conclude_project(t, total);
        break;
    case OP_measure:
        conclude_measure(t, total);
        break;
    case OP_advect_x:
    case OP_advect_y:
    case OP_advect_z:
    case OP_refill:
    case OP_weigh:
        conclude_gain(t, total);
        break;
    case OP_name_regions:
        t->f.control->pockets = (int)total->sum[0];
        break;
    case OP_sum_outside:
        conclude_outside(t, total);
        break;
    case OP_share_imbalance:
        t->f.control->imbalance = total->sum[0];
        break;
    default:
        conclude_report(t, total);
    }
}

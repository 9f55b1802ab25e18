/* A level's whole part in the way down or up of a V-cycle, with one trip through memory.
 *
 * A work-item takes the 2 x 2 columns of cells under one coarse column, and climbs them. Each sweep
 * follows a layer behind the one that feeds it. So it finds the cells above and below in registers,
 * and those beside it in local memory. Each sweep spoils one more cell at the edge of the group's
 * tile, so tiles overlap. */
/* Checked with: FLAT_AXIS=-1 SOLIDS=1 PERIODIC=0,1 BY_ROWS=0 */
#include "group.cl"
#include "quads.cl"

/* The stages of a way are its sweeps, and then on the way down what they leave. From zero, the
 * first sweep needs no neighbours, and so no stage. */
enum { FIRST_SWEEP, SECOND_SWEEP, LEFT_OVER, MOST_STAGES };

/* A sheet of local memory holds a layer of the tile, as a plane for each corner. Reads past a
 * plane's edge find something else, which only the cells that are spoilt anyway take in. Each stage
 * has two sheets, and fills one while it reads the other. */
enum { PLANE = GROUP_SIZE, SHEET = 4 * PLANE };

typedef struct stage {
    slice held;
    quad below;
} stage;

/* With a stage as its first member, NVIDIA's compiler keeps it in memory, at 20 times the cost. */
typedef struct pipeline {
    local float *sheets; /* At the work-item's place in the first plane. */
    int width;           /* Of the group. */
    stage opening, closing, leaving;
} pipeline;

INLINE star star_in(const stage *s, const quad *above, local const float *sheet, int width, int n)
{
    star values = {s->held.value.at[n], {[2] = {s->below.at[n], above->at[n]}}};
    each_side (axis) {
        const int other = n ^ 1 << axis, step = axis ? width : 1;
        each_side (high) {
            values.beside[axis][high] = (n >> axis & 1) == high
                                            ? sheet[other * PLANE + (high ? step : -step)]
                                            : s->held.value.at[other];
        }
    }
    return values;
}

/* One step of the climb, as each stage sees it. */
typedef struct rung {
    const task *t;
    const column *own;
    leg way;
    equations place;
    int turn; /* The sheet to read. */
} rung;

/* Takes in a layer, and gives out the one below it, worked on. */
INLINE slice advance(const rung *r, const pipeline *p, stage *s, int job, slice above)
{
    local float *sheets = p->sheets + 2 * SHEET * job;
    slice out = s->held;
    each_corner(n)
    {
        const star guess = star_in(s, &above.value, sheets + r->turn * SHEET, p->width, n);
        const stencil its = stencil_in(r->own, &out, n, r->place);
        const float residual = out.residual.at[n];
        out.value.at[n] = job == LEFT_OVER ? left_by(&its, guess, residual)
                                           : jacobi(&its, guess, residual, sweep_weight(r->t, job));
        sheets[(1 - r->turn) * SHEET + n * PLANE] = above.value.at[n];
    }
    s->below = s->held.value;
    s->held = above;
    return out;
}

INLINE slice advance_all(rung r, equations place, pipeline *p, slice s)
{
    r.place = place;
    if (r.way != DOWN_FROM_ZERO)
        s = advance(&r, p, &p->opening, FIRST_SWEEP, s);
    s = advance(&r, p, &p->closing, SECOND_SWEEP, s);
    return r.way == UP ? s : advance(&r, p, &p->leaving, LEFT_OVER, s);
}

/* Whether every layer at work has the column's usual equations, which are far quicker to use. */
INLINE bool is_usual(const pipeline *p)
{
    uint oddity = 0;
    each_side (y)
        oddity |= p->opening.held.oddity[y] | p->closing.held.oddity[y] | p->leaving.held.oddity[y];
    return !oddity;
}

/* Stores a layer and tallies it, as `postsmooth` or `restrict` does. `left` runs on through the two
 * layers of a parent. */
INLINE void deliver(const rung *r, int level, int z, const slice *last, quad smoothed, float *left,
                    tally *total)
{
    const task *t = r->t;
    const cell c = corner_of(t, r->own, z);
    store_quad(t, r->way == UP ? t->f.correction[level] : t->f.draft[level], c, smoothed);
    each_corner(n)
    {
        const stencil its = stencil_in(r->own, last, n, level == FINEST ? IN_LINKS : IN_STENCILS);
        const float result = last->value.at[n];
        if (r->own->ghosts >> n & 1)
            continue;
        total->sum[0] += result * (r->way == UP ? its.diagonal * last->residual.at[n] : result);
        total->sum[1] += smoothed.at[n];
        *left += result;
    }
    if (r->way != UP && (r->turn == 1 || z == cells(t, 2) - 1))
        t->f.residual[COARSE][parent_of(t, c)] = last->parent * *left;
}

/* The way down goes from `correction` to `draft`, and the way up goes back. The group takes `depth`
 * layers, which is even. */
INLINE void climb(const task *t, int level, leg way, int margin, int depth, local float *sheets,
                  tally *total)
{
    const int stages = way == DOWN_FROM_GUESS ? 3 : 2;
    const column own = column_of(t, margin);
    const int first = layer_of_group(&t->pass) * depth, start = first - 2 * stages;
    const int end = is_skipped(t) ? start : min(first + depth, cells(t, 2));
    const float drift = way == UP ? drift_of(t, level) : 0.0f;

    pipeline p = {.width = TILE_WIDTH(margin)};
    p.sheets = sheets + (get_local_id(1) + 1) * p.width + get_local_id(0);
    cargo next = fetch(t, &own, start + stages, level, way);
    slice s = unload(t, &own, &next, level, way, drift);
    int z = start; /* The layer that the last stage gives out. */
    do {
        float left = 0.0f;
#pragma unroll
        for (int turn = 0; turn < 2; turn++, z++) {
            const rung r = {t, &own, way, .turn = turn};
            next = fetch(t, &own, z + stages + 1, level, way);
            if (level == COARSE)
                s = advance_all(r, IN_STENCILS, &p, s);
            else if (is_usual(&p))
                s = advance_all(r, IN_COLUMN, &p, s);
            else
                s = advance_all(r, IN_LINKS, &p, s);
            if (own.owned && z >= first && z < end)
                deliver(&r, level, z, &s, way == UP ? s.value : p.leaving.below, &left, total);
            s = unload(t, &own, &next, level, way, drift);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    } while (z < end);
}

/* Each operator's level and way. */
#define COURSE_down_tiled COARSE, DOWN_FROM_ZERO
#define COURSE_down_tiled_finest FINEST, DOWN_FROM_ZERO
#define COURSE_down_tiled_guess FINEST, DOWN_FROM_GUESS
#define COURSE_up_tiled COARSE, UP
#define COURSE_up_tiled_finest FINEST, UP

#define VISIT(name, margin)                                               \
    local float sheets[2 * MOST_STAGES * SHEET + 2 * TILE_WIDTH(margin)]; \
    climb(&t, COURSE_##name, margin, batch, sheets, &total);

#define TILED_KERNEL(name, margin, sums, peaks, kit)                                  \
    __attribute__((reqd_work_group_size(TILE_WIDTH(margin), TILE_LENGTH(margin), 1))) \
    PASS_KERNEL(name, margin, sums, peaks, kit)
TILED_OPERATORS(TILED_KERNEL)

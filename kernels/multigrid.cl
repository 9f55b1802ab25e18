/* A V-cycle for the pressure equation A p = r, where (A p) is the sum over a cell's faces of
 * weight (p - p_beyond). It is symmetric, so it can precondition conjugate gradients.
 *
 * A coarse cell joins up to eight fine ones, and a coarse face weighs half the sum of the faces it
 * covers: that is its aperture. Residuals are stored divided by the diagonal of A, so that the
 * first two Jacobi sweeps from zero take one pass. */
#ifndef MULTIGRID_CL
#define MULTIGRID_CL

#include "grid.cl"

enum { FINEST, COARSE };

/* A face of the finest level weighs 1 unless it is among `barriers`. The other levels are
 * `weighted`, and keep their ghosts finite. `leak` ties the cell to the zero pressure at open
 * sides, half a cell away. A dead cell's diagonal is 0, and so is the inverse. */
typedef struct stencil {
    int weighted, barriers;
    float weight[3][2], leak, diagonal, inverse;
} stencil;

INLINE bool is_open(const stencil *s, int axis, int high)
{
    return !(s->barriers & face_bit(axis, high));
}

INLINE float inverse_of(float diagonal)
{
    return only_if(diagonal > 0.0f, reciprocal(diagonal));
}

/* The coarse levels store the weight of each low face, then the leak, then 1 over the diagonal. */
enum { LEAK_PLANE = 3, INVERSE_PLANE };

INLINE global float *weight_plane(const task *t, int plane)
{
    return t->f.weights + (size_t)plane * t->world.coarse_size;
}

/* The finest level packs a cell's barriers, diagonal and leak, four bits for each of the last two.
 */
enum { DIAGONAL_SHIFT = 6, LEAK_SHIFT = 10 };

INLINE int packed(int barriers, int outlets)
{
    const int leak = 2 * popcount(outlets), diagonal = popcount(LIVE_FACES & ~barriers) + leak;
    return barriers | diagonal << DIAGONAL_SHIFT | leak << LEAK_SHIFT;
}

INLINE int links_of(const task *t, cell c)
{
    return packed(barriers_of(t, c), outlets_of(t, c));
}

INLINE stencil unpacked(int links)
{
    const float diagonal = links >> DIAGONAL_SHIFT & 15;
    return (stencil){false, links, {{0.0f}}, links >> LEAK_SHIFT, diagonal, inverse_of(diagonal)};
}

/* Completes a coarse stencil from its weights and leak. */
INLINE stencil summed(stencil s)
{
    s.diagonal = s.leak;
    each_axis (axis)
        s.diagonal += s.weight[axis][0] + s.weight[axis][1];
    s.inverse = inverse_of(s.diagonal);
    return s;
}

INLINE stencil stencil_of(const task *t, cell c, int level)
{
    if (level == FINEST)
        return unpacked(t->f.links[c.index]);
    stencil s = {.weighted = true, .leak = weight_plane(t, LEAK_PLANE)[c.index]};
    each_axis (axis) {
        s.weight[axis][0] = weight_plane(t, axis)[c.index];
        s.weight[axis][1] = weight_plane(t, axis)[neighbor(t, c, axis, 1).index];
    }
    return summed(s);
}

/* A field in a cell and in its neighbours. */
typedef struct star {
    float here, beside[3][2];
} star;

INLINE star star_of(const task *t, global const float *field, cell c)
{
    star values = {field[c.index], {{0.0f}}};
    each_axis (axis) {
        each_side (high)
            values.beside[axis][high] = field[neighbor(t, c, axis, high).index];
    }
    return values;
}

INLINE star star_plus(star a, float scale, star b)
{
    a.here += scale * b.here;
    each_axis (axis) {
        each_side (high)
            a.beside[axis][high] += scale * b.beside[axis][high];
    }
    return a;
}

INLINE float apply(const stencil *s, star values)
{
    float sum = s->leak * values.here;
    each_axis (axis) {
        each_side (high) {
            /* Two cells that share a face work out the same rise, so that it can be done once. */
            const float beside = values.beside[axis][high];
            const float rise = high ? beside - values.here : values.here - beside;
            const float flux =
                s->weighted ? s->weight[axis][high] * rise : only_if(is_open(s, axis, high), rise);
            sum += high ? -flux : flux;
        }
    }
    return sum;
}

/* A dead cell of the finest level comes out as 0. */
INLINE float jacobi(const stencil *s, star guess, float residual, float weight)
{
    const float change = residual - apply(s, guess) * s->inverse;
    return only_if(s->weighted || s->inverse > 0.0f, guess.here + weight * change);
}

/* What a guess leaves of the residual, no longer divided by the diagonal. */
INLINE float left_by(const stencil *s, star guess, float residual)
{
    return s->diagonal * residual - apply(s, guess);
}

INLINE element parent_of(const task *t, cell c)
{
    const int at[3] = {c.at[0] >> 1, c.at[1] >> 1, c.at[2] >> 1};
    return cell_in(&t->pass.other, at).index;
}

/* Passes onto the coarser level visit its cells. On an odd grid, some children are ghosts. */
INLINE bool child_of(const task *t, cell parent, int number, cell *child)
{
    bool exists = true;
    *child = (cell){{0, 0, 0}, t->pass.grid.origin};
    each_axis (axis) {
        *child = moved(t, moved(t, *child, axis, parent.at[axis]), axis, parent.at[axis]);
        *child = moved(t, *child, axis, number & 1);
        exists &= child->at[axis] < cells(t, axis);
        number >>= 1;
    }
    return exists;
}

INLINE void coarsen_level(const task *t, cell parent, int level, tally *total)
{
    stencil sum = {.weighted = true};
    for (int number = 0; number < 1 << DIMENSIONS; number++) {
        cell child;
        if (!child_of(t, parent, number, &child))
            continue;
        if (level == FINEST)
            t->f.links[child.index] = links_of(t, child);
        const stencil s =
            level == FINEST ? unpacked(links_of(t, child)) : stencil_of(t, child, level);
        each_axis (axis) {
            each_side (high) {
                const bool outer = child.at[axis] % 2 == high || at_end(t, child, axis, high);
                const float weight = s.weighted ? s.weight[axis][high] : is_open(&s, axis, high);
                sum.weight[axis][high] +=
                    outer && t->pass.other.cells[axis] > 1 ? 0.5f * weight : 0.0f;
            }
        }
        sum.leak += 0.5f * s.leak;
    }
    parent = cell_in(&t->pass.other, parent.at);
    each_axis (axis)
        weight_plane(t, axis)[parent.index] = sum.weight[axis][0];
    weight_plane(t, LEAK_PLANE)[parent.index] = sum.leak;
    weight_plane(t, INVERSE_PLANE)[parent.index] = summed(sum).inverse;
}

INLINE float sweep_weight(const task *t, int sweep)
{
    return t->pass.with.project.sweeps[sweep];
}

INLINE void presmooth_level(const task *t, cell c, int level, tally *total)
{
    const stencil s = stencil_of(t, c, level);
    const star residual = star_of(t, t->f.residual[level], c);
    const float first = sweep_weight(t, 0), second = sweep_weight(t, 1);
    t->f.correction[level][c.index] =
        (first + second) * residual.here - first * second * s.inverse * apply(&s, residual);
}

/* The totals are the squares of what is left, and the guess itself. */
INLINE void restrict_level(const task *t, cell parent, int level, tally *total)
{
    float sum = 0.0f;
#pragma unroll
    for (int number = 0; number < 1 << DIMENSIONS; number++) {
        cell child;
        const bool exists = child_of(t, parent, number, &child);
        const stencil s = stencil_of(t, child, level);
        const star guess = star_of(t, t->f.correction[level], child);
        const float left = only_if(exists, left_by(&s, guess, t->f.residual[level][child.index]));
        sum += left;
        total->sum[0] += left * left;
        total->sum[1] += only_if(exists, guess.here);
    }
    parent = cell_in(&t->pass.other, parent.at);
    t->f.residual[COARSE][parent.index] = weight_plane(t, INVERSE_PLANE)[parent.index] * sum;
}

/* What to take off a correction so that, in a closed domain, the mean pressure stays at zero. */
INLINE float drift_of(const task *t, int level)
{
    return level == FINEST ? only_if(t->pass.with.project.own_guess, t->f.control->pressure_mean)
                           : 0.0f;
}

/* That of the cell across a face. */
INLINE element parent_beside(const task *t, cell c, int axis, int high)
{
    if (wraps(t, axis))
        return parent_of(t, neighbor(t, c, axis, high));
    const int by = (c.at[axis] & 1) + high - 1;
    return parent_of(t, c) + by * stride_in(&t->pass.other, axis);
}

/* Adds the coarser level's correction, and sweeps once. */
INLINE void prolong_cell(const task *t, cell c, int level)
{
    global const float *coarse = t->f.correction[COARSE];
    star inherited = {coarse[parent_of(t, c)], {{0.0f}}};
    each_axis (axis) {
        each_side (high)
            inherited.beside[axis][high] = coarse[parent_beside(t, c, axis, high)];
    }
    const stencil s = stencil_of(t, c, level);
    const star guess = star_plus(star_of(t, t->f.correction[level], c), 1.0f, inherited);
    const float residual = t->f.residual[level][c.index];
    t->f.draft[level][c.index] =
        jacobi(&s, guess, residual, sweep_weight(t, 0)) - drift_of(t, level);
}

/* A CPU visits half of each row and takes cells in pairs, so that their parents lie side by side.
 */
INLINE void prolong_level(const task *t, cell c, int level, tally *total)
{
    if (BY_ROWS) {
        c = moved(t, c, ROW_AXIS, c.at[ROW_AXIS]);
        prolong_cell(t, moved(t, c, ROW_AXIS, 1), level);
    }
    prolong_cell(t, c, level);
}

/* The total is r . z. */
INLINE void postsmooth_level(const task *t, cell c, int level, tally *total)
{
    const stencil s = stencil_of(t, c, level);
    const float residual = t->f.residual[level][c.index];
    const float correction =
        jacobi(&s, star_of(t, t->f.draft[level], c), residual, sweep_weight(t, 1));
    t->f.correction[level][c.index] = correction;
    total->sum[0] += s.diagonal * residual * correction;
}

#define LEVEL_OPERATOR(name, body, level)                 \
    INLINE void name(const task *t, cell c, tally *total) \
    {                                                     \
        body(t, c, level, total);                         \
    }

LEVEL_OPERATOR(coarsen_finest, coarsen_level, FINEST)
LEVEL_OPERATOR(coarsen, coarsen_level, COARSE)
LEVEL_OPERATOR(presmooth_finest, presmooth_level, FINEST)
LEVEL_OPERATOR(presmooth, presmooth_level, COARSE)
LEVEL_OPERATOR(restrict_finest, restrict_level, FINEST)
LEVEL_OPERATOR(restrict_coarse, restrict_level, COARSE)
LEVEL_OPERATOR(prolong_finest, prolong_level, FINEST)
LEVEL_OPERATOR(prolong, prolong_level, COARSE)
LEVEL_OPERATOR(postsmooth_finest, postsmooth_level, FINEST)
LEVEL_OPERATOR(postsmooth, postsmooth_level, COARSE)

#endif

/* A work-item's cells in a tiled pass: the 2 x 2 of each layer that share a parent. Corner n is
 * n & 1 along x and n >> 1 along y. */
#include "multigrid.cl"

#define each_corner(n) _Pragma("unroll") for (int n = 0; n < 4; n++)

typedef enum leg { DOWN_FROM_ZERO, DOWN_FROM_GUESS, UP } leg;

/* --- Where they are --- */

/* A work-item beyond the domain copies the nearest within it, and is never looked at. */
typedef struct column {
    int parent[2];
    int ghosts; /* A bit for each corner that an odd grid lacks. */
    int owned;  /* Whether it stores its results. */

    /* The finest level's equations in most layers, where only the domain's sides are barriers. */
    uint links[2]; /* A row in each. */
    stencil usual[4];
} column;

INLINE cell corner_of(const task *t, const column *own, int z)
{
    const int at[3] = {2 * own->parent[0], 2 * own->parent[1], z};
    return cell_in(&t->pass.grid, at);
}

INLINE column column_of(const task *t, int margin)
{
    column own = {.owned = true};
    each_side (axis) {
        const int item = get_local_id(axis) - margin, count = t->pass.other.cells[axis];
        const int inner = (axis ? TILE_LENGTH(margin) : TILE_WIDTH(margin)) - 2 * margin;
        const int at = get_group_id(axis) * inner + item;
        own.owned &= (item >= 0) & (item < inner) & (at < count);
        own.parent[axis] = wraps(t, axis) ? wrapped(at, count) : clamp(at, 0, count - 1);
        own.ghosts |= 2 * own.parent[axis] + 1 < cells(t, axis) ? 0 : axis ? 0xc : 0xa;
    }
    each_corner(n)
    {
        const cell c = moved(t, moved(t, corner_of(t, &own, 0), 0, n & 1), 1, n >> 1);
        const int edges = edges_of(t, c) & (face_bit(0, n & 1) | face_bit(1, n >> 1));
        const int links = packed(edges, edges & t->world.open_sides);
        own.links[n >> 1] |= links << 16 * (n & 1);
        own.usual[n] = unpacked(links);
        each_axis (axis) {
            each_side (high)
                own.usual[n].weight[axis][high] = edges & face_bit(axis, high) ? 0.0f : 1.0f;
        }
    }
    return own;
}

/* --- What is in memory for them --- */

typedef struct quad {
    float at[4];
} quad;

INLINE global float2 *row_in(const task *t, global float *field, cell c, int y)
{
    return (global float2 *)(field + moved(t, c, 1, y).index);
}

INLINE quad load_quad(const task *t, global float *field, cell c)
{
    const float2 near = *row_in(t, field, c, 0), far = *row_in(t, field, c, 1);
    return (quad){{near.x, near.y, far.x, far.y}};
}

INLINE void store_quad(const task *t, global float *field, cell c, quad q)
{
    each_side (y)
        *row_in(t, field, c, y) = (float2)(q.at[2 * y], q.at[2 * y + 1]);
}

typedef struct cargo {
    quad guess, residual;
    float parent; /* Its correction on the way up, and 1 over its diagonal on the way down. */
    uint links[2];
    quad weights[3][2], leak; /* Each axis has its own, and those of the next quad along it. */
} cargo;

/* It works nothing out, so its loads need not be waited for until the cargo is unloaded. */
INLINE cargo fetch(const task *t, const column *own, int z, int level, leg way)
{
    const int top = cells(t, 2);
    const cell c = corner_of(t, own, wraps(t, 2) ? wrapped(z, top) : clamp(z, 0, top - 1));
    cargo load = {.residual = load_quad(t, t->f.residual[level], c)};
    load.parent =
        (way == UP ? t->f.correction[COARSE] : weight_plane(t, INVERSE_PLANE))[parent_of(t, c)];
    if (way != DOWN_FROM_ZERO)
        load.guess = load_quad(t, way == UP ? t->f.draft[level] : t->f.correction[level], c);
    if (level == FINEST) {
        each_side (y)
            load.links[y] = *(global const uint *)(t->f.links + moved(t, c, 1, y).index);
        return load;
    }
    each_axis (axis) {
        const cell next = neighbor(t, moved(t, c, axis, axis < 2), axis, 1);
        load.weights[axis][0] = load_quad(t, weight_plane(t, axis), c);
        load.weights[axis][1] = load_quad(t, weight_plane(t, axis), next);
    }
    load.leak = load_quad(t, weight_plane(t, LEAK_PLANE), c);
    return load;
}

/* --- Their values and equations --- */

typedef struct slice {
    quad value, residual;
    float parent;
    uint oddity[2];      /* How the finest level's links differ from the column's. */
    stencil stencils[4]; /* Of a coarse level. */
} slice;

typedef enum equations { IN_COLUMN, IN_LINKS, IN_STENCILS } equations;

INLINE stencil stencil_in(const column *own, const slice *s, int n, equations place)
{
    if (place == IN_LINKS)
        return unpacked((s->oddity[n >> 1] ^ own->links[n >> 1]) >> 16 * (n & 1) & 0xffff);
    stencil its = place == IN_COLUMN ? own->usual[n] : s->stencils[n];
    its.weighted = true;
    return its;
}

INLINE stencil coarse_stencil(const cargo *load, int n)
{
    stencil s = {.leak = load->leak.at[n]};
    each_axis (axis) {
        const int across = axis < 2 ? 1 << axis : 0;
        s.weight[axis][0] = load->weights[axis][0].at[n];
        s.weight[axis][1] = load->weights[axis][(n & across) == across].at[n ^ across];
    }
    return summed(s);
}

/* What the first stage starts from. Adding 0 makes this the place where a load is waited for: a
 * plain copy may be made at any time before. */
INLINE slice unload(const task *t, const column *own, const cargo *load, int level, leg way,
                    float drift)
{
    slice s = {.parent = load->parent + 0.0f};
    each_side (y)
        s.oddity[y] = load->links[y] ^ own->links[y];
    each_corner(n)
    {
        s.residual.at[n] = load->residual.at[n] + 0.0f;
        s.value.at[n] = way == DOWN_FROM_ZERO
                            ? sweep_weight(t, 0) * s.residual.at[n]
                            : load->guess.at[n] + (way == UP ? load->parent - drift : 0.0f);
        if (level == COARSE)
            s.stencils[n] = coarse_stencil(load, n);
    }
    return s;
}

/* A mesh's lookup grid: which cells lie inside, and how far each is from the surface.
 *
 * A clear cell gets a vote from each of its six axis rays whose winding number is not zero. Inside
 * a closed mesh that is all six, however its triangles are wound, and in a cavity it is none. A
 * region that is walled in is therefore inside if most of its cells have any vote.
 *
 * A hole joins a body's inside to the open air, but takes votes only from the cells in line with
 * it, while the cells of an open room all lack one. So a region of cells with four votes or more is
 * inside too, if most of them have all six. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shape.h"
#include "shapes/mesh.h"

/* Clear cells around the mesh, of which the outermost is never touched or inside. */
enum { BORDER = 2 };

typedef struct builder {
    mesh *model;
    int count, stride[3];
    int16_t (*windings)[3]; /* Of a cell's triangles, on the line through it along each axis. */
    uint8_t *votes;
    bool *seen;
    int *region;
} builder;

/* The cells from `lower` to `upper`, both included. */
typedef struct cell_range {
    int lower[3], upper[3];
} cell_range;

/* In cells: how far outside a cell a triangle still touches it. */
static const float margin = 2e-3F;

/* --- Triangles --- */

static void mark_cell(builder *grid, const triangle *face, const int cell[3])
{
    int index = cell[0] + cell[1] * grid->stride[1] + cell[2] * grid->stride[2];
    grid->model->cells[index] = 0;
    for (int axis = 0; axis < 3; axis++) {
        int across = (axis + 1) % 3, up = (axis + 2) % 3;
        triangle seen;
        for (int i = 0; i < 3; i++) {
            seen.corner[i][0] = face->corner[i][across] - ((float)cell[across] + 0.5F);
            seen.corner[i][1] = face->corner[i][up] - ((float)cell[up] + 0.5F);
            seen.corner[i][2] = face->corner[i][axis];
        }
        if (all_beyond(seen.corner[0][0], seen.corner[1][0], seen.corner[2][0], 0))
            continue;
        float z;
        int winding = triangle_winding(&seen, &z);
        if (winding && (int)z == cell[axis])
            grid->windings[index][axis] = (int16_t)(grid->windings[index][axis] + winding);
    }
}

static bool touches_range(const triangle *face, const cell_range *range)
{
    triangle seen;
    float reach[3];
    for (int axis = 0; axis < 3; axis++) {
        float middle = 0.5F * (float)(range->lower[axis] + range->upper[axis] + 1);
        reach[axis] = middle - (float)range->lower[axis] + margin;
        for (int i = 0; i < 3; i++)
            seen.corner[i][axis] = face->corner[i][axis] - middle;
    }
    return triangle_touches_box(&seen, reach);
}

/* Halves the range until single cells are left, so that a long, thin triangle costs no more than
 * the cells that it touches. Small triangles just mark their whole `range`. */
static void mark_range(builder *grid, const triangle *face, const cell_range *range, bool small)
{
    int axis = 0;
    for (int other = 1; other < 3; other++)
        if (range->upper[other] - range->lower[other] > range->upper[axis] - range->lower[axis])
            axis = other;
    if (range->upper[axis] == range->lower[axis]) {
        mark_cell(grid, face, range->lower);
        return;
    }
    cell_range halves[2] = {*range, *range};
    halves[0].upper[axis] = (range->lower[axis] + range->upper[axis]) / 2;
    halves[1].lower[axis] = halves[0].upper[axis] + 1;
    for (int side = 0; side < 2; side++)
        if (small || touches_range(face, &halves[side]))
            mark_range(grid, face, &halves[side], small);
}

static void mark_triangle(builder *grid, const mesh_vector corners[3])
{
    const mesh *model = grid->model;
    triangle face;
    cell_range range;
    bool small = true;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = 0;
        for (int i = 0; i < 3; i++) {
            float at =
                corners[i].at[axis] * model->cells_per_unit + 0.5F * (float)model->grid[axis];
            face.corner[i][axis] = at;
            low = shape_min(low, at);
            high = shape_max(high, at);
        }
        range.lower[axis] = (int)(low - margin);
        range.upper[axis] = (int)(high + margin);
        small &= high - low < 1;
    }
    mark_range(grid, &face, &range, small);
}

/* --- Inside and outside --- */

static void vote_along_line(builder *grid, int first, int axis)
{
    int stride = grid->stride[axis], end = first + grid->model->grid[axis] * stride;
    int total = 0, behind = 0;
    for (int index = first; index < end; index += stride)
        total += grid->windings[index][axis];
    for (int index = first; index < end; index += stride) {
        behind += grid->windings[index][axis];
        if (grid->model->cells[index])
            grid->votes[index] += (behind != 0) + (behind != total);
    }
}

static void vote(builder *grid)
{
    for (int axis = 0; axis < 3; axis++) {
        int inner = axis == 0 ? 1 : 0, outer = axis == 2 ? 1 : 2;
        for (int j = 0; j < grid->model->grid[outer]; j++)
            for (int i = 0; i < grid->model->grid[inner]; i++)
                vote_along_line(grid, i * grid->stride[inner] + j * grid->stride[outer], axis);
    }
}

/* Lists the clear cells with `least` votes or more that join `seed`, and returns how many. An index
 * that wraps around a side joins two outermost cells, which are joined anyway. */
static int flood(builder *grid, int seed, int least)
{
    int size = 0;
    grid->region[size++] = seed;
    grid->seen[seed] = true;
    for (int visited = 0; visited < size; visited++) {
        for (int way = 0; way < 6; way++) {
            int next = grid->region[visited] + (way % 2 ? -1 : 1) * grid->stride[way / 2];
            if (next < 0 || next >= grid->count || grid->seen[next] || !grid->model->cells[next] ||
                grid->votes[next] < least)
                continue;
            grid->seen[next] = true;
            grid->region[size++] = next;
        }
    }
    return size;
}

/* Marks each region of cells with `least` votes as inside, if most of them have `quorum`. The one
 * that holds the first cell is the open air. */
static void fill_regions(builder *grid, int least, int quorum)
{
    memset(grid->seen, 0, (size_t)grid->count * sizeof *grid->seen);
    for (int seed = 0; seed < grid->count; seed++) {
        if (grid->seen[seed] || grid->votes[seed] < least || !grid->model->cells[seed] ||
            grid->model->cells[seed] & MESH_INSIDE)
            continue;
        int size = flood(grid, seed, least), agreeing = 0;
        for (int index = 0; index < size; index++)
            agreeing += grid->votes[grid->region[index]] >= quorum;
        if (seed == 0 || 2 * agreeing <= size)
            continue;
        grid->model->solid = true;
        for (int index = 0; index < size; index++)
            grid->model->cells[grid->region[index]] |= MESH_INSIDE;
    }
}

/* --- Clearance --- */

static int least_of_three(const uint8_t *middle)
{
    int least = middle[-1] < middle[0] ? middle[-1] : middle[0];
    return middle[1] < least ? middle[1] : least;
}

/* One sweep of a chamfer transform: each cell looks at the 13 neighbours that the sweep has passed.
 * Neighbours that wrap around a side only make the clearance smaller, which is safe. */
static void sweep(uint8_t *cells, int count, int row, int slice, int direction)
{
    int reach = slice + row + 1;
    uint8_t *cell = cells + (direction > 0 ? reach : count - 1 - reach);
    for (int left = count - reach; left > 0; left--, cell += direction) {
        const uint8_t *behind = cell - (ptrdiff_t)direction * slice;
        const int near[] = {least_of_three(behind - row), least_of_three(behind),
                            least_of_three(behind + row),
                            least_of_three(cell - (ptrdiff_t)direction * row), cell[-direction]};
        int least = *cell;
        for (int index = 0; index < 5; index++)
            least = near[index] + 1 < least ? near[index] + 1 : least;
        *cell = (uint8_t)least;
    }
}

bool mesh_build_grid(mesh *model)
{
    /* A finer mesh makes each ray dearer, so it gets a finer grid, which needs fewer of them. */
    model->cells_per_unit = (float)fmin(fmax(round(2.5 * cbrt(model->triangle_count)), 64), 128);
    builder grid = {model, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        model->grid[axis] = (int)(2 * model->extent[axis] * model->cells_per_unit) + 2 * BORDER + 1;
        grid.stride[axis] = grid.count;
        grid.count *= model->grid[axis];
    }
    size_t count = (size_t)grid.count;
    model->cells = malloc(count);
    grid.windings = calloc(count, sizeof *grid.windings);
    grid.votes = calloc(count, sizeof *grid.votes);
    grid.seen = malloc(count * sizeof *grid.seen);
    grid.region = malloc(count * sizeof *grid.region);
    bool ok = model->cells && grid.windings && grid.votes && grid.seen && grid.region;
    if (ok) {
        memset(model->cells, MESH_CLEARANCE, count);
        for (size_t index = 0; index < (size_t)model->triangle_count; index++)
            mark_triangle(&grid, &model->corners[3 * index]);
        sweep(model->cells, grid.count, grid.stride[1], grid.stride[2], 1);
        sweep(model->cells, grid.count, grid.stride[1], grid.stride[2], -1);
        vote(&grid);
        fill_regions(&grid, 0, 1);
        fill_regions(&grid, 4, 6);
    }
    free(grid.windings);
    free(grid.votes);
    free(grid.seen);
    free(grid.region);
    return ok;
}

#include "core/grid.h"

#include <math.h>
#include <string.h>

billow_grid billow_domain_grid(const billow_domain *domain)
{
    const double *size = domain->size;
    billow_grid grid = {.flat_axis = -1};
    grid.cell_size = fmax(size[0], fmax(size[1], size[2])) / domain->resolution;
    for (int axis = 0; axis < 3; axis++) {
        grid.cells[axis] = (int)fmax(round(size[axis] / grid.cell_size), 1.0);
        if (size[axis] == 0.0)
            grid.flat_axis = axis;
    }
    return grid;
}

size_t billow_field_size(const billow_grid *grid, billow_field field, int size[3])
{
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int length = grid->cells[axis] + ((int)field == BILLOW_U + axis);
        count *= (size_t)length;
        if (size)
            size[axis] = length;
    }
    return count;
}

int grid_dimensions(const billow_grid *grid)
{
    return grid->flat_axis < 0 ? 3 : 2;
}

int64_t grid_cell_count(const billow_grid *grid)
{
    return (int64_t)grid->cells[0] * grid->cells[1] * grid->cells[2];
}

bool grid_equal(const billow_grid *a, const billow_grid *b)
{
    return memcmp(a->cells, b->cells, sizeof a->cells) == 0 && a->flat_axis == b->flat_axis &&
           a->cell_size == b->cell_size;
}

double grid_cell_volume(const billow_grid *grid)
{
    return pow(grid->cell_size, grid_dimensions(grid));
}

int grid_memory_axis(const billow_grid *grid, int rank)
{
    if (grid->flat_axis < 0)
        return rank;
    return rank == 2 ? grid->flat_axis : rank + (rank >= grid->flat_axis);
}

static int64_t round_up(int64_t value, int64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

int64_t grid_lay_out(const billow_grid *grid, int64_t start, layout *result)
{
    /* Rows start on a cache line, or on a sector if they are short. A row's low ghosts are the end
     * of the padding of the row before it. */
    const int alignment = grid->cells[grid_memory_axis(grid, 0)] >= 128 ? 32 : 8;
    const int64_t first = round_up(start + LOW_GHOSTS, alignment);
    int64_t stride = 1, origin = first;
    *result = (layout){.cells = {grid->cells[0], grid->cells[1], grid->cells[2]}};
    for (int rank = 0; rank < grid_dimensions(grid); rank++) {
        const int axis = grid_memory_axis(grid, rank);
        result->stride[axis] = (int)stride;
        origin += rank > 0 ? LOW_GHOSTS * stride : 0;
        stride = round_up(stride * (LOW_GHOSTS + grid->cells[axis] + HIGH_GHOSTS), alignment);
    }
    result->origin = (int)origin;
    return first + stride;
}

layout grid_bricks(const billow_grid *grid)
{
    layout bricks = {0};
    for (int axis = 0, stride = 1; axis < 3; stride *= bricks.cells[axis++]) {
        bricks.cells[axis] = (grid->cells[axis] + BRICK - 1) / BRICK;
        bricks.stride[axis] = stride;
    }
    return bricks;
}

size_t grid_brick_bytes(const billow_grid *grid)
{
    const layout bricks = grid_bricks(grid);
    return (size_t)bricks.stride[2] * (size_t)bricks.cells[2] * sizeof(brick);
}

pyramid grid_pyramid(const billow_grid *grid)
{
    pyramid result = {0};
    billow_grid level = *grid;
    do {
        for (int axis = 0; axis < 3; axis++)
            level.cells[axis] = (level.cells[axis] + 1) / 2;
        result.size = grid_lay_out(&level, result.size, &result.levels[result.count++]);
    } while (grid_cell_count(&level) > 1);
    result.size = round_up(result.size, 32);
    return result;
}

box box_of_layout(const layout *grid)
{
    return (box){.upper = {grid->cells[0], grid->cells[1], grid->cells[2]}};
}

box box_about(const billow_grid *grid, const double lower[3], const double upper[3], int margin)
{
    box cells = {.upper = {1, 1, 1}};
    each_axis (axis, grid) {
        const double from = floor(lower[axis] / grid->cell_size) - margin;
        const double to = ceil(upper[axis] / grid->cell_size) + margin;
        cells.lower[axis] = (int)fmin(fmax(from, 0.0), grid->cells[axis]);
        cells.upper[axis] = (int)fmin(fmax(to, cells.lower[axis]), grid->cells[axis]);
    }
    return cells;
}

box box_with_faces(const billow_grid *grid, box cells)
{
    each_axis (axis, grid) {
        if (cells.upper[axis] == grid->cells[axis] && cells.lower[axis] < cells.upper[axis])
            cells.upper[axis]++;
    }
    return cells;
}

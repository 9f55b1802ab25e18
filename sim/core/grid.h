/* How grids lie in memory, and boxes of their cells. */
#ifndef CORE_GRID_H
#define CORE_GRID_H

#include "billow/sim.h"
#include "pass.h"

/* The loop variable takes each axis that is not flat. */
#define each_axis(axis, grid)                           \
    for (int axis = (grid)->flat_axis == 0; (axis) < 3; \
         (axis) += 1 + ((axis) + 1 == (grid)->flat_axis))

int grid_dimensions(const billow_grid *grid);
int64_t grid_cell_count(const billow_grid *grid);
bool grid_equal(const billow_grid *a, const billow_grid *b);

/* m^3, or m^2 in 2D. */
double grid_cell_volume(const billow_grid *grid);

/* The axis that comes `rank`-th in memory, fastest first. A flat axis is last. */
int grid_memory_axis(const billow_grid *grid, int rank);

/* Lays the grid out with its ghosts from element `start` on, and returns where it ends. The layout
 * is valid only if that is no more than INT_MAX. */
int64_t grid_lay_out(const billow_grid *grid, int64_t start, layout *result);

/* The bricks that cover the grid, with no ghosts or padding. */
layout grid_bricks(const billow_grid *grid);
size_t grid_brick_bytes(const billow_grid *grid);

enum { MAX_LEVELS = 32 };

/* The multigrid levels below the grid, down to one cell, all in one buffer of `size` elements. */
typedef struct pyramid {
    layout levels[MAX_LEVELS];
    int count;
    int64_t size;
} pyramid;

pyramid grid_pyramid(const billow_grid *grid);

/* From `lower` up to but not including `upper`. */
typedef struct box {
    int lower[3], upper[3];
} box;

box box_of_layout(const layout *grid);

/* The cells that a box in metres touches, and `margin` more all round. */
box box_about(const billow_grid *grid, const double lower[3], const double upper[3], int margin);

/* Adds the last face along each axis on which the box reaches the end of the grid. */
box box_with_faces(const billow_grid *grid, box cells);

#endif

/* The pressure equation in a box without obstacles, solved directly by fast transforms.
 *
 * In every cell, the sum over its faces of  weight (p - p_beyond)  equals rhs. The weight is 1
 * inside the box and across periodic sides, 0 at a closed side, and 2 at an open side, where
 * p_beyond is 0. With no open side, the mean of rhs is ignored and p has mean 0. */
#ifndef DIRECT_H
#define DIRECT_H

#include "opencl/opencl.h"

typedef enum direct_end { DIRECT_CLOSED, DIRECT_OPEN, DIRECT_PERIODIC } direct_end;

/* Cell (x, y, z) is the float at origin + x stride[0] + y stride[1] + z stride[2]. A flat axis has
 * one cell, stride 0 and closed ends. */
typedef struct direct_box {
    int cells[3], stride[3], origin;
    direct_end ends[6]; /* x_min, x_max, y_min, y_max, z_min, z_max. */
} direct_box;

/* How the kernels share out their work. That for a CPU makes long loops. */
typedef struct direct_style {
    int transform_lines, elimination_lines; /* In a bundle: 2, 4, 8 or 16. */
    int batch;                              /* Pairs of cells that a transform reads at once. */
    int chunk;  /* Cells of a line that elimination holds in registers. */
    bool alone; /* Each work-group is one work-item. */
} direct_style;

extern const direct_style direct_gpu_style, direct_cpu_style;

/* The kernels, which serve boxes of any size. */
typedef struct direct_kernels direct_kernels;

/* `directory` is as in ocl_source. `feed` is NULL, or the options that kernels/direct/feed.cl needs
 * besides. Failures go to the queue. */
direct_kernels *direct_kernels_create(ocl_queue *queue, const billow_device *device,
                                      const char *directory, const direct_style *style,
                                      const char *feed);
void direct_kernels_destroy(direct_kernels *kernels);

typedef struct direct_solver direct_solver;

/* NULL, with no error in the queue, for a box whose lines are too long for local memory. */
direct_solver *direct_create(direct_kernels *kernels, const direct_box *box);
void direct_destroy(direct_solver *solver);

/* The kernel that works out the right side, for the caller to bind the rest of its arguments. NULL
 * if the solver reads `rhs` instead, as it does unless it starts with a transform of rows. */
ocl_kernel *direct_feeder(const direct_solver *solver);

/* Queues a solve. The box's cells of `rhs` are spoilt, and those of `pressure` written; nothing
 * else is touched. The two may be one buffer. `downward` starts it at the high end of memory,
 * and changes nothing but what the cache holds. */
void direct_solve(direct_solver *solver, cl_mem rhs, cl_mem pressure, bool downward);

#endif

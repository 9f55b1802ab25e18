/* The two ways of running a plan. */
#ifndef CORE_SOLVER_H
#define CORE_SOLVER_H

#include "core/plan.h"

/* All that the kernels are compiled for. The size of the grid is not part of it. */
typedef struct variant {
    billow_solver kind;
    int flat_axis;
    bool solids, periodic;
} variant;

/* A hot operator, compiled for one set of bound roles. */
typedef struct hot_kernel {
    int op;
    uint64_t bound;
    ocl_kernel *kernel;
    struct hot_kernel *next;
} hot_kernel;

typedef struct solver {
    ocl_queue *queue;
    variant variant;
    bool is_gpu, by_rows;
    bool has_tiles; /* Whether it takes the tiled operators. */
    size_t compute_units;
    const char *directory;
    cl_program program;
    cl_mem control;
    control state; /* As last read. */

    /* The list that a kernel walks: a whole plan, or the coarsest part of a V-cycle. */
    cl_mem list;
    void *listed; /* What it holds. */
    size_t list_bytes;

    ocl_kernel *walker; /* The kernel that does so. */

    /* The parallel solver's alone. */
    cl_program tiled_program;
    ocl_kernel *kernels[OPERATOR_COUNT], *total;
    hot_kernel *hot;
    bool downward; /* The way that the last long pass went through memory. */
    cl_mem partials;
    size_t partial_count;
    direct_kernels *direct;
} solver;

/* `directory` is as in ocl_source, and must outlive the solver. */
solver *solver_create(ocl_queue *queue, const billow_device *device, variant wanted,
                      const char *directory, billow_error *error);
void solver_destroy(solver *s);
bool solver_serves(const solver *s, variant wanted);

/* Compiles all that the plan needs, so that running it will not. Failures go to the queue. */
void solver_prepare(solver *s, const plan *p);

/* Runs the plan, and waits until `state` is current. Its last passes may still be under way.
 * Failures go to the queue. */
void solver_run(solver *s, const world *w, const plan *p);

/* The most cells that a solver may be given on a device. */
int64_t solver_cell_limit(const billow_device *device, billow_solver kind);

/* --- For the two of them --- */

void parallel_run(solver *s, const world *w, const plan *p);
void sequential_run(solver *s, const world *w, const plan *p);
void solver_read_state(solver *s);

/* Builds a file of kernels for the solver's variant, with `defines` besides. */
cl_program solver_build(solver *s, const char *file, const char *defines);

/* Makes `list` hold these bytes. */
void solver_upload(solver *s, const void *list, size_t bytes);

#endif

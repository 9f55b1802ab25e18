/* The device's buffers for one grid. */
#ifndef CORE_VOLUME_H
#define CORE_VOLUME_H

#include "core/grid.h"
#include "opencl/opencl.h"

/* A buffer for each component. That of a flat axis is NULL. */
typedef struct vector {
    cl_mem axis[3];
} vector;

/* The buffers that hold the flow from step to step. A field that is not in use is NULL. */
typedef struct stored_fields {
    vector velocity;
    cl_mem scalar[SCALAR_COUNT], flame, pressure;
} stored_fields;

enum { POOL_SIZE = 32 };

typedef struct volume {
    ocl_queue *queue;
    billow_grid grid;
    layout layout;
    size_t elements; /* In a field, ghosts and padding included. */
    pyramid coarse;

    stored_fields now;

    /* Every buffer of a field's size, stored or scratch. They trade places as a step goes on. */
    cl_mem pool[POOL_SIZE];
    bool taken[POOL_SIZE];

    cl_mem bricks, solids, walls[3];
    cl_mem links, coarse_residual, coarse_correction, coarse_draft, coarse_weights;
} volume;

/* Holds no fields yet. Failures here and below go to the queue. */
volume *volume_create(ocl_queue *queue, const billow_grid *grid);
void volume_destroy(volume *v);

/* Allocates or frees what obstacles and multigrid need. */
void volume_equip_solids(volume *v, bool wanted);
void volume_equip_multigrid(volume *v, bool wanted);

/* Brings a stored field into use, as zeros, unless it is. This writes at once, so it cannot be
 * called while a plan waits to run. */
void volume_use(volume *v, cl_mem *field);

/* Lends a buffer with any contents. The pool grows if it must. */
cl_mem volume_take(volume *v);
vector volume_take_vector(volume *v);

/* NULL is allowed. */
void volume_give(volume *v, cl_mem buffer);
void volume_give_vector(volume *v, vector buffers);

/* Takes back these very buffers, which must be free. */
void volume_retake_vector(volume *v, vector buffers);

/* Gives back the field's buffer, and stores the field in `next` from now on. */
void volume_replace(volume *v, cl_mem *field, cl_mem next);

/* Forgets a plan that was never run: the fields are as in `before`, and all else is free. */
void volume_roll_back(volume *v, const stored_fields *before);

/* Where the volume keeps a stored field. */
cl_mem *stored_field(stored_fields *set, billow_field field);

#endif

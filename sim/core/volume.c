#include "core/volume.h"

#include <stdlib.h>

volume *volume_create(ocl_queue *queue, const billow_grid *grid)
{
    volume *v = calloc(1, sizeof *v);
    if (!v) {
        ocl_note(queue, CL_OUT_OF_HOST_MEMORY, "calloc", "the volume");
        return NULL;
    }
    v->queue = queue;
    v->grid = *grid;
    v->elements = (size_t)grid_lay_out(grid, 0, &v->layout);
    v->coarse = grid_pyramid(grid);
    v->bricks = ocl_buffer_create(queue, grid_brick_bytes(grid), "the bricks");
    return v;
}

void volume_destroy(volume *v)
{
    if (!v)
        return;
    volume_equip_solids(v, false);
    volume_equip_multigrid(v, false);
    ocl_buffer_destroy(v->queue, v->bricks);
    for (int n = 0; n < POOL_SIZE; n++)
        ocl_buffer_destroy(v->queue, v->pool[n]);
    free(v);
}

static void equip(volume *v, cl_mem *buffer, bool wanted, size_t bytes, const char *name)
{
    if (wanted && !*buffer)
        *buffer = ocl_buffer_create(v->queue, bytes, name);
    if (!wanted) {
        ocl_buffer_destroy(v->queue, *buffer);
        *buffer = NULL;
    }
}

void volume_equip_solids(volume *v, bool wanted)
{
    equip(v, &v->solids, wanted, v->elements, "the obstacles' faces");
    each_axis (axis, &v->grid)
        equip(v, &v->walls[axis], wanted, v->elements * sizeof(cl_uint), "the obstacles' walls");
}

void volume_equip_multigrid(volume *v, bool wanted)
{
    const size_t bytes = (size_t)v->coarse.size * sizeof(float);
    equip(v, &v->links, wanted, v->elements * sizeof(cl_ushort), "the pressure's stencils");
    equip(v, &v->coarse_residual, wanted, bytes, "the coarse residual");
    equip(v, &v->coarse_correction, wanted, bytes, "the coarse correction");
    equip(v, &v->coarse_draft, wanted, bytes, "the coarse draft");
    equip(v, &v->coarse_weights, wanted, 5 * bytes, "the coarse weights");
}

cl_mem volume_take(volume *v)
{
    for (int n = 0; n < POOL_SIZE; n++) {
        if (v->taken[n])
            continue;
        equip(v, &v->pool[n], true, v->elements * sizeof(float), "a field");
        v->taken[n] = v->pool[n] != NULL;
        return v->pool[n];
    }
    ocl_note(v->queue, CL_OUT_OF_RESOURCES, "volume_take", "a field");
    return NULL;
}

vector volume_take_vector(volume *v)
{
    vector buffers = {{NULL}};
    each_axis (axis, &v->grid)
        buffers.axis[axis] = volume_take(v);
    return buffers;
}

static void mark(volume *v, cl_mem buffer, bool taken)
{
    for (int n = 0; buffer && n < POOL_SIZE; n++) {
        if (v->pool[n] == buffer)
            v->taken[n] = taken;
    }
}

void volume_give(volume *v, cl_mem buffer)
{
    mark(v, buffer, false);
}

void volume_give_vector(volume *v, vector buffers)
{
    for (int axis = 0; axis < 3; axis++)
        mark(v, buffers.axis[axis], false);
}

void volume_retake_vector(volume *v, vector buffers)
{
    for (int axis = 0; axis < 3; axis++)
        mark(v, buffers.axis[axis], true);
}

void volume_use(volume *v, cl_mem *field)
{
    if (*field)
        return;
    *field = volume_take(v);
    ocl_zero(v->queue, *field);
}

void volume_replace(volume *v, cl_mem *field, cl_mem next)
{
    volume_give(v, *field);
    *field = next;
}

void volume_roll_back(volume *v, const stored_fields *before)
{
    v->now = *before;
    for (int n = 0; n < POOL_SIZE; n++)
        v->taken[n] = false;
    for (int field = 0; field < BILLOW_STORED_FIELDS; field++)
        mark(v, *stored_field(&v->now, (billow_field)field), true);
}

cl_mem *stored_field(stored_fields *set, billow_field field)
{
    cl_mem *const places[BILLOW_STORED_FIELDS] = {
        [BILLOW_U] = &set->velocity.axis[0], [BILLOW_V] = &set->velocity.axis[1],
        [BILLOW_W] = &set->velocity.axis[2], [BILLOW_DENSITY] = &set->scalar[SMOKE],
        [BILLOW_FUEL] = &set->scalar[FUEL],  [BILLOW_HEAT] = &set->scalar[HEAT],
        [BILLOW_FLAME] = &set->flame,        [BILLOW_PRESSURE] = &set->pressure,
    };
    return places[field];
}

#include "shapes/mesh_store.h"

#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/os.h"

typedef struct shared_mesh {
    mesh model;
    char file[BILLOW_PATH_SIZE];
    billow_up_axis up;
    uint64_t stamp;
    int users;
} shared_mesh;

typedef struct shared_buffer {
    cl_mem buffer;
    int users;
} shared_buffer;

typedef struct entry {
    shared_mesh *shared;
    stored_mesh stored;
} entry;

struct mesh_store {
    ocl_queue *queue;
    shared_buffer *on_device;
    int count, triangles;
    entry entries[]; /* In the order of the buffer. */
};

mesh_store *mesh_store_create(ocl_queue *queue, int capacity)
{
    mesh_store *store = calloc(1, sizeof *store + (size_t)capacity * sizeof(entry));
    if (store)
        store->queue = queue;
    return store;
}

void mesh_store_destroy(mesh_store *store)
{
    if (!store)
        return;
    if (store->on_device && --store->on_device->users == 0) {
        ocl_buffer_destroy(store->queue, store->on_device->buffer);
        free(store->on_device);
    }
    for (int index = 0; index < store->count; index++) {
        shared_mesh *shared = store->entries[index].shared;
        if (--shared->users == 0) {
            mesh_release(&shared->model);
            free(shared);
        }
    }
    free(store);
}

/* --- Loading --- */

static const entry *find(const mesh_store *store, const billow_shape *form, uint64_t stamp)
{
    for (int index = 0; store && index < store->count; index++) {
        const shared_mesh *shared = store->entries[index].shared;
        if (shared->up == form->up && shared->stamp == stamp && !strcmp(shared->file, form->file))
            return &store->entries[index];
    }
    return NULL;
}

static shared_mesh *read_mesh(const billow_shape *form, uint64_t stamp, billow_error *error)
{
    shared_mesh *shared = malloc(sizeof *shared);
    if (!shared) {
        mesh_no_memory(error, form->file);
        return NULL;
    }
    *shared = (shared_mesh){.up = form->up, .stamp = stamp};
    memcpy(shared->file, form->file, sizeof shared->file);
    mesh *model = &shared->model;
    if (mesh_import(model, form, error) &&
        ((mesh_build_grid(model) && mesh_build_tree(model)) || mesh_no_memory(error, form->file)))
        return shared;
    mesh_release(model);
    free(shared);
    return NULL;
}

const stored_mesh *mesh_store_load(mesh_store *store, const billow_shape *form,
                                   const mesh_store *previous, billow_error *error)
{
    uint64_t stamp = os_file_stamp(form->file);
    const entry *known = find(store, form, stamp);
    if (known)
        return &known->stored;
    known = find(previous, form, stamp);
    shared_mesh *shared = known ? known->shared : read_mesh(form, stamp, error);
    if (!shared)
        return NULL;

    entry *added = &store->entries[store->count++];
    *added = (entry){shared, {.model = &shared->model}};
    shared->users++;
    store->triangles += shared->model.triangle_count;
    if (store->triangles <= BILLOW_MAX_TRIANGLES)
        return &added->stored;
    fail(error, BILLOW_BAD_INPUT,
         "the scene's meshes have more than the limit of %d triangles in all",
         BILLOW_MAX_TRIANGLES);
    return NULL;
}

/* --- The buffer --- */

static int cell_count(const mesh *model)
{
    return model->grid[0] * model->grid[1] * model->grid[2];
}

/* Returns the length of the buffer, in float4. */
static int lay_out(mesh_store *store)
{
    int end = 0;
    for (int index = 0; index < store->count; index++) {
        const mesh *model = store->entries[index].stored.model;
        mesh_layout *layout = &store->entries[index].stored.layout;
        layout->nodes = end;
        layout->triangles = layout->nodes + 2 * model->node_count;
        layout->cells = layout->triangles + 3 * model->piece_count;
        end = layout->cells + cell_count(model) / (int)sizeof(mesh_vector) + 1;
        layout->node_count = model->node_count;
        layout->cells_per_unit = model->cells_per_unit;
        memcpy(layout->grid, model->grid, sizeof layout->grid);
    }
    return end;
}

static bool holds_the_same(const mesh_store *store, const mesh_store *other)
{
    if (!other || other->queue != store->queue || other->count != store->count)
        return false;
    for (int index = 0; index < store->count; index++)
        if (other->entries[index].shared != store->entries[index].shared)
            return false;
    return true;
}

static void write_mesh(ocl_queue *queue, cl_mem buffer, const stored_mesh *stored)
{
    const size_t unit = sizeof(mesh_vector);
    const mesh *model = stored->model;
    const mesh_layout *at = &stored->layout;
    ocl_write(queue, buffer, at->nodes * unit, (at->triangles - at->nodes) * unit, model->nodes);
    ocl_write(queue, buffer, at->triangles * unit, (at->cells - at->triangles) * unit,
              model->corners);
    ocl_write(queue, buffer, at->cells * unit, cell_count(model), model->cells);
}

bool mesh_store_upload(mesh_store *store, const mesh_store *previous)
{
    size_t bytes = lay_out(store) * sizeof(mesh_vector);
    if (bytes == 0)
        return true;
    store->on_device =
        holds_the_same(store, previous) ? previous->on_device : calloc(1, sizeof(shared_buffer));
    if (!store->on_device)
        return false;
    if (store->on_device->users++ > 0)
        return true;
    store->on_device->buffer = ocl_buffer_create(store->queue, bytes, "meshes");
    for (int index = 0; index < store->count; index++)
        write_mesh(store->queue, store->on_device->buffer, &store->entries[index].stored);
    return true;
}

cl_mem mesh_store_buffer(const mesh_store *store)
{
    return store->on_device ? store->on_device->buffer : NULL;
}

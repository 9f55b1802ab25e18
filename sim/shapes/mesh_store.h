/* The meshes of one scene, in one buffer on the device. Each file is read once, for all the shapes
 * and stores that use it. */
#ifndef MESH_STORE_H
#define MESH_STORE_H

#include "opencl/opencl.h"
#include "shape.h"
#include "shapes/mesh.h"

typedef struct mesh_store mesh_store;

typedef struct stored_mesh {
    const mesh *model;
    mesh_layout layout; /* Once the store is uploaded. */
} stored_mesh;

/* With room for `capacity` meshes. NULL without memory. */
mesh_store *mesh_store_create(ocl_queue *queue, int capacity);
void mesh_store_destroy(mesh_store *store);

/* The shape's mesh, from this store, else from `previous`, else from its file. `previous` may be
 * NULL, and may be destroyed first. */
const stored_mesh *mesh_store_load(mesh_store *store, const billow_shape *form,
                                   const mesh_store *previous, billow_error *error);

/* Fills a buffer, or shares that of `previous` if it holds the same. False without host memory. */
bool mesh_store_upload(mesh_store *store, const mesh_store *previous);

/* NULL if there is no mesh. */
cl_mem mesh_store_buffer(const mesh_store *store);

#endif

/* Triangle meshes, from their files to the form that kernels/shape.h describes. */
#ifndef MESH_H
#define MESH_H

#include <stdint.h>
#include <stdio.h>

#include "base/embedded.h"
#include "billow/scene.h"

/* The file that "builtin:NAME" stands for, or NULL. */
const embedded_file *mesh_builtin(const char *file);

/* One float4 on the device. */
typedef struct mesh_vector {
    float at[3];
    union {
        int32_t tag;
        float limit;
    };
} mesh_vector;

/* Centred on the origin, with Z up and a longest side of 1. */
typedef struct mesh {
    double extent[3];     /* Half the sides of its box. */
    double longest_side;  /* In the file's units. */
    mesh_vector *corners; /* Three to a triangle, or to a piece once there is a tree. */
    int triangle_count, piece_count;
    mesh_vector *nodes; /* Two to a node. */
    int node_count;
    uint8_t *cells;
    int grid[3];
    float cells_per_unit;
    bool solid; /* Some cell is inside. */
} mesh;

/* Reads the triangles. Release the mesh afterwards, also on failure. */
bool mesh_import(mesh *model, const billow_shape *form, billow_error *error);
void mesh_release(mesh *model);

/* Fails with BILLOW_OUT_OF_MEMORY, naming the file. */
bool mesh_no_memory(billow_error *error, const char *file);

/* Metres to one unit of the mesh. */
double mesh_scale(const mesh *model, const billow_shape *form);

/* These fail only for want of memory. The grid comes first, as the tree replaces the corners. */
bool mesh_build_grid(mesh *model);
bool mesh_build_tree(mesh *model);

/* assimp takes some damaged files in silence, and aborts on others. These say what is wrong with a
 * file's bytes, which a zero byte follows, or return NULL. */
const char *stl_fault(const char *data, size_t size);
const char *obj_fault(const char *data, size_t size);
const char *ply_fault(const char *data, size_t size);

/* How many triangles a file says that it has, in little memory. They stop once past the limit. */
uint64_t stl_triangles(FILE *stream);
uint64_t obj_triangles(FILE *stream);
uint64_t ply_triangles(FILE *stream);
uint64_t gltf_triangles(FILE *stream);

#endif

/* A scene's obstacles and emitters on the device, for kernels/shapes.cl. */
#ifndef SHAPES_H
#define SHAPES_H

#include "billow/scene.h"
#include "opencl/opencl.h"
#include "shapes/dilution.h"
#include "shapes/motion.h"

/* Shapes are numbered with the obstacles first, then the emitters. */
typedef struct shape_set shape_set;

/* Loads the scene's meshes, or shares those that `previous` (which may be NULL) has loaded, and
 * poses everything at time zero. The scene must outlive the set. */
shape_set *shape_set_create(ocl_queue *queue, const billow_scene *scene, const shape_set *previous,
                            billow_error *error);
void shape_set_destroy(shape_set *set);

/* Puts every shape where it is at `time`, without waiting. It costs nothing if none moves. */
void shape_set_pose(shape_set *set, double time);

cl_mem shape_set_shapes(const shape_set *set);
cl_mem shape_set_meshes(const shape_set *set);

/* A shape at one moment, in the world's axes. */
typedef struct shape_state {
    double lower[3], upper[3]; /* m: a box that holds it. */
    double rotation[3][3];     /* From its own axes to the world's. */
    double speed;              /* m/s: no point of it moves faster. */
    double strength;           /* From its keyframes, else 1. */
} shape_state;

shape_state shape_set_state(const shape_set *set, int index, double time);

/* The same with the tightest box, which takes a pass over a mesh's vertices. */
shape_state shape_set_exact_state(const shape_set *set, int index, double time);

dilution shape_set_dilution(const shape_set *set, int index, double time, double cell_size);

#endif

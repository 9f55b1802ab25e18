/* Where a shape is at a given time. */
#ifndef MOTION_H
#define MOTION_H

#include "billow/scene.h"

typedef struct matrix {
    double at[3][3];
} matrix;

/* In the world's axes. */
typedef struct pose {
    double center[3];   /* m. */
    matrix rotation;    /* From the shape's own axes. */
    double velocity[3]; /* m/s. */
    double spin[3];     /* rad/s. */
    double strength;
} pose;

pose shape_pose(const billow_shape *shape, double time);

/* Whether the shape moves or spins at any time. */
bool shape_moves(const billow_shape *shape);

/* Half the sides of the shape's box, along its own axes. For a mesh, whose file this does not read,
 * it is only an upper bound. */
void shape_extent(const billow_shape *shape, double extent[3]);

/* Half the sides of a box along the world's axes that holds the turned shape. It is the tightest
 * one for all but a mesh. */
void shape_reach(const billow_shape *shape, const double extent[3], const matrix *rotation,
                 double reach[3]);

/* A box that holds the shape at all times from `from` to `until`, which may be infinite. */
void shape_swept_box(const billow_shape *shape, double from, double until, double lower[3],
                     double upper[3]);

double vector_length(const double vector[3]);

#endif

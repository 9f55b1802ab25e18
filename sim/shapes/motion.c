#include "shapes/motion.h"

#include <math.h>
#include <string.h>

#include "scene/keys.h"

static const double radians_per_degree = M_PI / 180;

double vector_length(const double vector[3])
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

static matrix multiply(const matrix *a, const matrix *b)
{
    matrix product = {{{0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            for (int k = 0; k < 3; k++)
                product.at[row][column] += a->at[row][k] * b->at[k][column];
    return product;
}

/* Rodrigues' formula, for a unit axis. Right angles are exact, so that a shape turned by one stays
 * in line with the grid. */
static matrix turn_about(const double axis[3], double degrees)
{
    double angle = fmod(degrees, 360) * radians_per_degree;
    double sine = sin(angle), cosine = cos(angle);
    if (fmod(degrees, 90) == 0) {
        sine = round(sine);
        cosine = round(cosine);
    }
    matrix turn;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            turn.at[row][column] = axis[row] * axis[column] * (1 - cosine);
    for (int i = 0; i < 3; i++) {
        turn.at[i][i] += cosine;
        turn.at[(i + 2) % 3][(i + 1) % 3] += sine * axis[i];
        turn.at[(i + 1) % 3][(i + 2) % 3] -= sine * axis[i];
    }
    return turn;
}

/* Follows the pose's rotation with another, whose angle grows at `rate` degrees a second. */
static void add_turn(pose *now, const double axis[3], double degrees, double rate)
{
    matrix turn = turn_about(axis, degrees);
    double before[3];
    memcpy(before, now->spin, sizeof before);
    now->rotation = multiply(&turn, &now->rotation);
    for (int row = 0; row < 3; row++) {
        now->spin[row] = axis[row] * rate * radians_per_degree;
        for (int column = 0; column < 3; column++)
            now->spin[row] += turn.at[row][column] * before[column];
    }
}

/* How many keyframes lie at or before `time`. */
static int keyframes_passed(const billow_shape *shape, double time)
{
    int low = 0, high = shape->keyframe_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (shape->keyframes[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pose shape_pose(const billow_shape *shape, double time)
{
    static const matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    /* Before the first keyframe and after the last, the shape waits there. */
    int passed = keyframes_passed(shape, time);
    bool between = passed > 0 && passed < shape->keyframe_count;
    billow_keyframe last = keyframe_before(shape, passed == 0 ? shape->keyframe_count > 0 : passed);
    billow_keyframe next = between ? shape->keyframes[passed] : last;
    double duration = between ? next.time - last.time : 1;
    double share = between ? (time - last.time) / duration : 0;

    pose now = {.rotation = identity,
                .strength = last.strength + share * (next.strength - last.strength)};
    for (int axis = 0; axis < 3; axis++) {
        double travel = next.center[axis] - last.center[axis];
        double turn = next.rotation[axis] - last.rotation[axis];
        now.center[axis] = last.center[axis] + share * travel + time * shape->move[axis];
        now.velocity[axis] = travel / duration + shape->move[axis];
        add_turn(&now, identity.at[axis], last.rotation[axis] + share * turn, turn / duration);
    }
    double rate = vector_length(shape->spin);
    if (rate > 0) {
        double axis[3] = {shape->spin[0] / rate, shape->spin[1] / rate, shape->spin[2] / rate};
        add_turn(&now, axis, rate * time, rate);
    }
    return now;
}

void billow_shape_center(const billow_shape *shape, double time, double center[3])
{
    pose now = shape_pose(shape, time);
    memcpy(center, now.center, sizeof now.center);
}

static bool same_vector(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool shape_turns(const billow_shape *shape)
{
    for (int index = 1; index < shape->keyframe_count; index++)
        if (!same_vector(shape->keyframes[index].rotation, shape->keyframes->rotation))
            return true;
    return vector_length(shape->spin) > 0;
}

bool shape_moves(const billow_shape *shape)
{
    for (int index = 1; index < shape->keyframe_count; index++)
        if (!same_vector(shape->keyframes[index].center, shape->keyframes->center))
            return true;
    return vector_length(shape->move) > 0 || shape_turns(shape);
}

void shape_extent(const billow_shape *shape, double extent[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (shape->type == BILLOW_BOX)
            extent[axis] = shape->size[axis] / 2;
        else if (shape->type == BILLOW_MESH)
            extent[axis] = shape->units == BILLOW_NO_UNITS ? shape->size[0] / 2 : 1e30;
        else if (shape->type == BILLOW_TORUS)
            extent[axis] = shape->tube_radius + (axis == 2 ? 0 : shape->radius);
        else if (shape->type == BILLOW_CYLINDER && axis == 2)
            extent[axis] = shape->height / 2;
        else
            extent[axis] = shape->radius;
    }
}

void shape_reach(const billow_shape *shape, const double extent[3], const matrix *rotation,
                 double reach[3])
{
    for (int axis = 0; axis < 3; axis++) {
        const double *row = rotation->at[axis];
        double of_circle = shape->radius * hypot(row[0], row[1]);
        if (shape->type == BILLOW_SPHERE)
            reach[axis] = shape->radius;
        else if (shape->type == BILLOW_CYLINDER)
            reach[axis] = of_circle + fabs(row[2]) * extent[2];
        else if (shape->type == BILLOW_TORUS)
            reach[axis] = of_circle + shape->tube_radius;
        else
            reach[axis] =
                fabs(row[0]) * extent[0] + fabs(row[1]) * extent[1] + fabs(row[2]) * extent[2];
    }
}

void shape_swept_box(const billow_shape *shape, double from, double until, double lower[3],
                     double upper[3])
{
    until = fmin(until, 1e30);
    pose start = shape_pose(shape, from), end = shape_pose(shape, until);
    double extent[3], reach[3];
    shape_extent(shape, extent);
    shape_reach(shape, extent, &start.rotation, reach);
    bool turns = shape->type != BILLOW_SPHERE && shape_turns(shape);

    /* The centre's path is straight between keyframes. */
    int first = keyframes_passed(shape, from), last = keyframes_passed(shape, until);
    for (int axis = 0; axis < 3; axis++) {
        double low = fmin(start.center[axis], end.center[axis]);
        double high = fmax(start.center[axis], end.center[axis]);
        for (int index = first; index < last; index++) {
            const billow_keyframe *keyframe = &shape->keyframes[index];
            double center = keyframe->center[axis] + keyframe->time * shape->move[axis];
            low = fmin(low, center);
            high = fmax(high, center);
        }
        double margin = turns ? vector_length(extent) : reach[axis];
        lower[axis] = low - margin;
        upper[axis] = high + margin;
    }
}

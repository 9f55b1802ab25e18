#include "shapes/shapes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "billow/sim.h"
#include "shapes/mesh_store.h"

/* Poses that may be on their way to the device at once. */
enum { POSE_SLOTS = 16 };

struct shape_set {
    ocl_queue *queue;
    const billow_scene *scene;
    int count, flat_axis;
    mesh_store *store;
    const stored_mesh **meshes; /* For each shape. NULL unless it is a mesh. */
    cl_mem shapes;
    shape *slots;
    int next_slot;
    bool moves;
    double time;
};

static const billow_shape *form_of(const shape_set *set, int index)
{
    const billow_scene *scene = set->scene;
    return index < scene->obstacle_count ? &scene->obstacles[index].shape
                                         : &scene->emitters[index - scene->obstacle_count].shape;
}

/* --- Poses --- */

/* A shape at one moment. */
typedef struct placement {
    pose now;
    double extent[3], reach[3]; /* Half the sides of its box, along its own axes and the world's. */
} placement;

static placement place(const shape_set *set, int index, double time)
{
    const billow_shape *form = form_of(set, index);
    const stored_mesh *stored = set->meshes[index];
    placement at = {.now = shape_pose(form, time)};
    if (set->flat_axis >= 0)
        at.now.center[set->flat_axis] = at.now.velocity[set->flat_axis] = 0;
    shape_extent(form, at.extent);
    for (int axis = 0; stored && axis < 3; axis++)
        at.extent[axis] = stored->model->extent[axis] * mesh_scale(stored->model, form);
    shape_reach(form, at.extent, &at.now.rotation, at.reach);
    return at;
}

shape_state shape_set_state(const shape_set *set, int index, double time)
{
    const billow_shape *form = form_of(set, index);
    const placement at = place(set, index, time);

    /* No point lies farther from the axis of spin than the shape reaches across that axis. */
    double swing = 0;
    for (int corner = 0; corner < 4; corner++) {
        double arm[3] = {at.reach[0], corner & 1 ? at.reach[1] : -at.reach[1],
                         corner & 2 ? at.reach[2] : -at.reach[2]};
        double velocity[3];
        for (int i = 0; i < 3; i++)
            velocity[i] = at.now.spin[(i + 1) % 3] * arm[(i + 2) % 3] -
                          at.now.spin[(i + 2) % 3] * arm[(i + 1) % 3];
        swing = fmax(swing, vector_length(velocity));
    }
    double farthest = form->type == BILLOW_SPHERE ? form->radius : vector_length(at.extent);
    shape_state state = {.speed = vector_length(at.now.velocity) +
                                  fmin(swing, vector_length(at.now.spin) * farthest),
                         .strength = at.now.strength};
    memcpy(state.rotation, at.now.rotation.at, sizeof state.rotation);
    for (int axis = 0; axis < 3; axis++) {
        state.lower[axis] = at.now.center[axis] - at.reach[axis];
        state.upper[axis] = at.now.center[axis] + at.reach[axis];
    }
    return state;
}

shape_state shape_set_exact_state(const shape_set *set, int index, double time)
{
    shape_state state = shape_set_state(set, index, time);
    if (!set->meshes[index])
        return state;
    const mesh *model = set->meshes[index]->model;
    double scale = mesh_scale(model, form_of(set, index));
    for (int axis = 0; axis < 3; axis++) {
        const double *row = state.rotation[axis];
        double center = (state.lower[axis] + state.upper[axis]) / 2;
        double low = INFINITY, high = -INFINITY;
        for (int corner = 0; corner < 3 * model->piece_count; corner++) {
            const float *at = model->corners[corner].at;
            double along = row[0] * at[0] + row[1] * at[1] + row[2] * at[2];
            low = along < low ? along : low;
            high = along > high ? along : high;
        }
        state.lower[axis] = center + scale * low;
        state.upper[axis] = center + scale * high;
    }
    return state;
}

dilution shape_set_dilution(const shape_set *set, int index, double time, double cell_size)
{
    const placement at = place(set, index, time);
    const double *across = set->flat_axis < 0 ? NULL : at.now.rotation.at[set->flat_axis];
    return shape_dilution(form_of(set, index), at.extent, across, cell_size);
}

static shape posed_shape(const shape_set *set, int index, double time)
{
    const billow_shape *form = form_of(set, index);
    const stored_mesh *stored = set->meshes[index];
    const placement at = place(set, index, time);

    shape posed = {.type = (int)form->type,
                   .hollow = form->hollow,
                   .flat_axis = set->flat_axis,
                   .radius = (float)form->radius,
                   .tube_radius = (float)form->tube_radius};
    for (int axis = 0; axis < 3; axis++) {
        posed.center[axis] = (float)at.now.center[axis];
        posed.extent[axis] = (float)at.extent[axis];
        posed.lower[axis] = (float)(at.now.center[axis] - at.reach[axis]);
        posed.upper[axis] = (float)(at.now.center[axis] + at.reach[axis]);
        posed.velocity[axis] = (float)at.now.velocity[axis];
        posed.spin[axis] = (float)at.now.spin[axis];
        for (int own = 0; own < 3; own++)
            posed.axes[own][axis] =
                axis == set->flat_axis ? 0 : (float)at.now.rotation.at[axis][own];
    }
    if (stored) {
        posed.units_per_metre = (float)(1 / mesh_scale(stored->model, form));
        posed.mesh = stored->layout;
    }
    return posed;
}

/* The write from the last slot waits, which frees them all. */
static void write_poses(shape_set *set, double time)
{
    shape *slot = &set->slots[(size_t)set->next_slot * (size_t)set->count];
    for (int index = 0; index < set->count; index++)
        slot[index] = posed_shape(set, index, time);
    set->time = time;
    set->next_slot = (set->next_slot + 1) % POSE_SLOTS;
    (set->next_slot == 0 ? ocl_write : ocl_write_later)(set->queue, set->shapes, 0,
                                                        (size_t)set->count * sizeof *slot, slot);
}

void shape_set_pose(shape_set *set, double time)
{
    if (set->moves && time != set->time)
        write_poses(set, time);
}

/* --- The set --- */

static bool no_memory(billow_error *error)
{
    return fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the scene's shapes");
}

static bool load_meshes(shape_set *set, const mesh_store *previous, billow_error *error)
{
    for (int index = 0; index < set->count; index++) {
        if (form_of(set, index)->type != BILLOW_MESH)
            continue;
        set->meshes[index] = mesh_store_load(set->store, form_of(set, index), previous, error);
        if (!set->meshes[index])
            return false;
    }
    return mesh_store_upload(set->store, previous) || no_memory(error);
}

/* A flat mesh in the plane of a 2D scene has no outline in its cut, so it would block nothing. */
static bool check_cuts(const shape_set *set, billow_error *error)
{
    for (int index = 0; set->flat_axis >= 0 && index < set->scene->obstacle_count; index++) {
        shape_state state = shape_set_state(set, index, 0);
        if (set->meshes[index] && state.lower[set->flat_axis] == state.upper[set->flat_axis])
            return fail(error, BILLOW_BAD_INPUT,
                        "the mesh %s lies flat in the plane of this 2D scene; extrude it, or turn "
                        "it to cross the plane",
                        form_of(set, index)->file);
    }
    return true;
}

static bool fill_set(shape_set *set, const shape_set *previous, billow_error *error)
{
    size_t room = (size_t)set->count + 1;
    set->store = mesh_store_create(set->queue, set->count);
    set->meshes = calloc(room, sizeof(stored_mesh *));
    set->slots = calloc(room * POSE_SLOTS, sizeof *set->slots);
    if (!set->store || !set->meshes || !set->slots)
        return no_memory(error);
    if (!load_meshes(set, previous ? previous->store : NULL, error) || !check_cuts(set, error))
        return false;
    for (int index = 0; index < set->count; index++)
        set->moves |= shape_moves(form_of(set, index));
    set->shapes = ocl_buffer_create(set->queue, room * sizeof(shape), "shapes");
    set->next_slot = POSE_SLOTS - 1;
    if (set->count > 0)
        write_poses(set, 0);
    return ocl_check(set->queue, error);
}

shape_set *shape_set_create(ocl_queue *queue, const billow_scene *scene, const shape_set *previous,
                            billow_error *error)
{
    shape_set *set = malloc(sizeof *set);
    if (!set) {
        no_memory(error);
        return NULL;
    }
    *set = (shape_set){queue, scene, scene->obstacle_count + scene->emitter_count,
                       .flat_axis = billow_domain_grid(&scene->domain).flat_axis};
    if (fill_set(set, previous, error))
        return set;
    shape_set_destroy(set);
    return NULL;
}

void shape_set_destroy(shape_set *set)
{
    if (!set)
        return;
    /* A write may still be reading a slot, even if the queue has failed since. */
    if (set->moves)
        clFinish(ocl_queue_handle(set->queue));
    ocl_buffer_destroy(set->queue, set->shapes);
    mesh_store_destroy(set->store);
    free(set->meshes);
    free(set->slots);
    free(set);
}

cl_mem shape_set_shapes(const shape_set *set)
{
    return set->shapes;
}

cl_mem shape_set_meshes(const shape_set *set)
{
    return mesh_store_buffer(set->store);
}

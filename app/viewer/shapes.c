/* The edited scene's emitters and obstacles: finding, adding and removing them. */
#include <stdio.h>

#include "state.h"

billow_shape *viewer_shape(const viewer *v, int index)
{
    billow_scene *scene = v->document.scene;
    if (index < 0 || index >= scene->emitter_count + scene->obstacle_count)
        return NULL;
    return index < scene->emitter_count ? &scene->emitters[index].shape
                                        : &scene->obstacles[index - scene->emitter_count].shape;
}

bool viewer_handle(const viewer *v, int index, vec3s *point, vec2s *at)
{
    double center[3];
    billow_shape_center(viewer_shape(v, index), billow_sim_clock(v->sim).time, center);
    camera view = screen_camera(v);
    *point = vector_of(center);
    int flat_axis = billow_sim_grid(v->sim).flat_axis;
    if (flat_axis >= 0)
        point->raw[flat_axis] = 0;
    return v->screen.left > 0 && camera_project(&view, *point, at) && fabsf(at->x) < 1 &&
           fabsf(at->y) < 1;
}

/* Sizes a new shape to the domain, puts it `height` of the way up, and selects it. */
static void place_shape(viewer *v, billow_shape *shape, double height, int index)
{
    const double *size = v->document.scene->domain.size;
    double shortest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        shape->center[axis] = size[axis] * (axis == 2 ? height : 0.5);
        shortest = size[axis] > 0 ? fmin(shortest, size[axis]) : shortest;
    }
    shape->radius = 0.1 * shortest;
    shape->tube_radius = 0.03 * shortest;
    shape->height = shape->size[0] = shape->size[1] = shape->size[2] = 0.35 * shortest;
    v->pointer.shape = index;
    document_edited(v, true);
}

void viewer_add_emitter(viewer *v)
{
    billow_error error;
    billow_scene *scene = v->document.scene;
    billow_emitter *emitter = billow_scene_add_emitter(scene, &error);
    if (!emitter) {
        viewer_say(v, "%s", error.message);
        return;
    }
    emitter->temperature = scene->fluid.temperature + 100;
    place_shape(v, &emitter->shape, 0.25, scene->emitter_count - 1);
    viewer_say(v, "Added an emitter");
}

void viewer_add_obstacle(viewer *v, const char *file)
{
    billow_error error;
    billow_scene *scene = v->document.scene;
    billow_obstacle wanted = billow_obstacle_defaults(), *obstacle = NULL;
    billow_mesh_info mesh;
    if (file) {
        wanted.shape.type = BILLOW_MESH;
        snprintf(wanted.shape.file, sizeof wanted.shape.file, "%s", file);
    }
    if (!file || billow_mesh_describe(&wanted.shape, &mesh, &error))
        obstacle = billow_scene_add_obstacle(scene, &error);
    if (!obstacle) {
        viewer_say(v, "%s", error.message);
        return;
    }
    *obstacle = wanted;
    place_shape(v, &obstacle->shape, 0.5, scene->emitter_count + scene->obstacle_count - 1);
    viewer_say(v, "Added %s", file ? file : "an obstacle");
}

void viewer_remove_shape(viewer *v, int index)
{
    billow_scene *scene = v->document.scene;
    if (!viewer_shape(v, index))
        return;
    bool is_emitter = index < scene->emitter_count;
    if (is_emitter)
        billow_scene_remove_emitter(scene, index);
    else
        billow_scene_remove_obstacle(scene, index - scene->emitter_count);
    v->pointer.shape = -1;
    document_edited(v, true);
    viewer_say(v, "Removed an %s", is_emitter ? "emitter" : "obstacle");
}

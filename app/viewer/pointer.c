/* The pointer: it moves the camera and the shapes, and stirs the flow. */
#include "state.h"

/* From the window's coordinates to the picture's. */
static vec2s picture_place(const viewer *v, double x, double y)
{
    const screen *s = &v->screen;
    int width = 1, height = 1;
    glfwGetWindowSize(v->window, &width, &height);
    double across = (x * s->width / fmax(width, 1) - s->left) / (s->width - s->left);
    return (vec2s){{(float)(2 * across - 1), (float)(1 - 2 * y / fmax(height, 1))}};
}

static int shape_under_pointer(const viewer *v)
{
    float aspect = (float)(v->screen.width - v->screen.left) / (float)v->screen.height;
    float nearest = 0.04F;
    int found = -1;
    for (int index = 0; viewer_shape(v, index); index++) {
        vec3s point;
        vec2s at;
        if (!viewer_handle(v, index, &point, &at))
            continue;
        float distance = hypotf((at.x - v->pointer.at.x) * aspect, at.y - v->pointer.at.y);
        if (distance < nearest) {
            nearest = distance;
            found = index;
        }
    }
    return found;
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers)
{
    viewer *v = input_woken(window);
    pointer *p = &v->pointer;
    p->drag = NO_DRAG;
    p->clicked_panel |= p->at.x < -1 && v->screen.left > 0;
    if (action != GLFW_PRESS || p->at.x < -1 || panel_has_pointer() ||
        v->document.asked != NO_QUESTION)
        return;
    int shape = shape_under_pointer(v);
    if (button == GLFW_MOUSE_BUTTON_RIGHT || modifiers & GLFW_MOD_CONTROL) {
        p->drag = DRAG_STIR;
        p->stirred = p->at;
    } else if (button == GLFW_MOUSE_BUTTON_MIDDLE || modifiers & GLFW_MOD_SHIFT) {
        p->drag = DRAG_PAN;
    } else {
        p->shape = shape;
        p->drag = shape >= 0                               ? DRAG_SHAPE
                  : billow_sim_grid(v->sim).flat_axis >= 0 ? DRAG_PAN
                                                           : DRAG_ORBIT;
    }
}

/* How far a point moves, square to the view, to follow the pointer from one place to another. */
static vec3s followed(const viewer *v, vec3s point, vec2s from, vec2s to)
{
    camera view = screen_camera(v);
    return glms_vec3_sub(camera_unproject(&view, to, point), camera_unproject(&view, from, point));
}

static void shift_by(double place[3], vec3s move)
{
    for (int axis = 0; axis < 3; axis++)
        place[axis] += move.raw[axis];
}

static void drag_shape(viewer *v, vec2s from, vec2s to)
{
    billow_shape *shape = viewer_shape(v, v->pointer.shape);
    vec3s point;
    vec2s at;
    if (!shape)
        return;
    viewer_handle(v, v->pointer.shape, &point, &at);
    vec3s move = followed(v, point, from, to);
    shift_by(shape->center, move);
    for (int i = 0; i < shape->keyframe_count; i++)
        shift_by(shape->keyframes[i].center, move);
    document_edited(v, true);
}

static void on_move(GLFWwindow *window, double x, double y)
{
    const double degrees_across = 120; /* For half the picture. */
    viewer *v = input_woken(window);
    billow_camera *keys = &v->document.scene->camera;
    vec2s from = v->pointer.at, to = picture_place(v, x, y);
    v->pointer.at = to;
    if (v->pointer.drag == DRAG_ORBIT) {
        keys->azimuth = remainder(keys->azimuth - degrees_across * (to.x - from.x), 360);
        keys->elevation =
            fmin(fmax(keys->elevation - degrees_across / 2 * (to.y - from.y), -90), 90);
        viewer_refresh(v);
    } else if (v->pointer.drag == DRAG_PAN) {
        shift_by(keys->offset, followed(v, screen_camera(v).target, to, from));
        viewer_refresh(v);
    } else if (v->pointer.drag == DRAG_SHAPE) {
        drag_shape(v, from, to);
    }
}

void pointer_stir(viewer *v, double seconds)
{
    pointer *p = &v->pointer;
    if (p->drag != DRAG_STIR)
        return;
    billow_grid grid = billow_sim_grid(v->sim);
    vec3s extent = grid_extent(&grid), middle = glms_vec3_scale(extent, 0.5F);
    float length = glms_vec3_max(extent), fastest = 2 * length;
    vec3s velocity = glms_vec3_scale(followed(v, middle, p->stirred, p->at), (float)(1 / seconds));
    velocity = glms_vec3_scale(velocity, fastest / fmaxf(glms_vec3_norm(velocity), fastest));
    p->stirred = p->at;

    camera view = screen_camera(v);
    billow_puff puff = {.radius = fmax(0.04 * length, 1.5 * grid.cell_size), .density = 1};
    shift_by(puff.center, camera_unproject(&view, p->at, middle));
    shift_by(puff.velocity, velocity);
    billow_error error;
    if (!billow_sim_add_puff(v->sim, &puff, &error)) {
        viewer_say(v, "%s", error.message);
        p->drag = NO_DRAG;
    }
}

static void on_scroll(GLFWwindow *window, double sideways, double forward)
{
    (void)sideways;
    viewer *v = input_woken(window);
    if (v->pointer.at.x < -1 || panel_has_pointer())
        return;
    billow_camera *keys = &v->document.scene->camera;
    keys->zoom = fmin(fmax(keys->zoom * pow(1.12, forward), 0.05), 200);
    viewer_refresh(v);
}

void pointer_listen(viewer *v)
{
    glfwSetMouseButtonCallback(v->window, on_button);
    glfwSetCursorPosCallback(v->window, on_move);
    glfwSetScrollCallback(v->window, on_scroll);
}

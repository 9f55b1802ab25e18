/* The keyboard, dropped files, and what the window system asks. */
#include <string.h>
#include <strings.h>

#include "state.h"

const char *const input_help[][2] = {
    {"Drag", "Orbit, or move a shape by its handle"},
    {"Middle drag, Shift drag", "Pan"},
    {"Wheel", "Zoom"},
    {"Right drag, Ctrl drag", "Stir and add smoke"},
    {"Space", "Pause or play"},
    {"N", "Take one step"},
    {"R", "Reset"},
    {"+ and -", "Finer or coarser grid"},
    {"S", "Switch solver"},
    {"T", "Run flat out, or at clock speed"},
    {"1, 2, 3", "Lit picture, slice, vortices"},
    {"F, L", "Next field, next kind of lines"},
    {"X, Y, Z", "The axis across the slice"},
    {"Up, Down", "Move the slice"},
    {"C", "Put the camera back"},
    {"E, O", "Add an emitter, an obstacle"},
    {"Delete", "Remove the shape last grabbed"},
    {"P, Shift P", "Save a picture, or the whole window"},
    {"Ctrl S", "Save the scene"},
    {"Tab", "Hide or show the panel"},
    {"H", "Hide or show this help"},
    {"Q, Escape", "Quit"},
    {NULL, NULL},
};

viewer *input_woken(GLFWwindow *window)
{
    viewer *v = glfwGetWindowUserPointer(window);
    v->screen.redraws = 3;
    return v;
}

static void resize_by(viewer *v, double factor)
{
    int now = billow_sim_scene(v->sim)->domain.resolution;
    int notch = now > 64 ? 8 : now > 16 ? 4 : 2;
    int next = notch * (int)lround(now * factor / notch);
    if (next == now)
        next += factor > 1 ? notch : -notch;
    viewer_resize(v, next < 4 ? 4 : next, true);
}

static void save_picture(viewer *v, bool with_panel)
{
    billow_error error;
    if (!screen_save(v, NULL, with_panel, &error))
        viewer_say(v, "Not saved: %s", error.message);
}

static void change_view(viewer *v, unsigned letter)
{
    billow_look *look = &v->document.scene->look;
    if (letter >= '1' && letter <= '3') {
        look->mode = (billow_mode)(BILLOW_MODE_LIT + (letter - '1'));
    } else if (letter >= 'x' && letter <= 'z') {
        look->slice_axis = (billow_axis)(letter - 'x');
    } else if (letter == 'f') {
        if (render_mode(v->document.scene) == BILLOW_MODE_SLICE)
            look->field = (billow_quantity)((look->field + 1) % (BILLOW_SHOW_FLAME + 1));
        look->mode = BILLOW_MODE_SLICE;
        look->low = look->high = 0;
    } else if (letter == 'l') {
        look->lines = (billow_lines)((look->lines + 1) % (BILLOW_STREAMLINES + 1));
    } else if (letter == 'c') {
        v->document.scene->camera = v->document.file_camera;
    }
    viewer_refresh(v);
}

/* Commands go by the character typed, so they follow the keyboard's layout. */
static void on_character(GLFWwindow *window, unsigned typed)
{
    viewer *v = input_woken(window);
    playback *p = &v->playback;
    unsigned letter = typed >= 'A' && typed <= 'Z' ? typed - 'A' + 'a' : typed;
    if (v->document.asked != NO_QUESTION) {
        if (letter == 'y' || letter == 'd')
            document_answer(v, letter == 'y' ? ANSWER_SAVE : ANSWER_DISCARD);
        return;
    }
    if (panel_has_keys() || v->pointer.clicked_panel)
        return;
    switch (letter) {
    case ' ':
        viewer_pause(v, !p->paused);
        break;
    case 'n':
        viewer_step(v);
        break;
    case 'r':
        viewer_reset(v);
        break;
    case '+':
    case '=':
    case '-':
        resize_by(v, letter == '-' ? 0.8 : 1.25);
        break;
    case 's':
        viewer_set_solver(v, billow_sim_solver(v->sim) == BILLOW_PARALLEL ? BILLOW_SEQUENTIAL
                                                                          : BILLOW_PARALLEL);
        break;
    case 't':
        p->unhurried = !p->unhurried;
        viewer_say(v, p->unhurried ? "Running at clock speed" : "Running flat out");
        break;
    case 'e':
        viewer_add_emitter(v);
        break;
    case 'o':
        viewer_add_obstacle(v, NULL);
        break;
    case 'p':
        save_picture(v, v->pointer.shift);
        break;
    case 'h':
    case '?':
        v->screen.show_help = !v->screen.show_help;
        break;
    case 'q':
        document_quit(v);
        break;
    default:
        change_view(v, letter);
    }
}

static void move_slice(viewer *v, int cells)
{
    billow_look *look = &v->document.scene->look;
    double share = (double)cells / billow_sim_grid(v->sim).cells[look->slice_axis];
    look->slice_position = fmin(fmax(look->slice_position + share, 0), 1);
    viewer_refresh(v);
}

static void on_escape(viewer *v)
{
    if (v->document.asked != NO_QUESTION)
        document_answer(v, ANSWER_CANCEL);
    else if (v->screen.show_help)
        v->screen.show_help = false;
    else
        document_quit(v);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    viewer *v = input_woken(window);
    v->pointer.shift = modifiers & GLFW_MOD_SHIFT;
    if (action == GLFW_RELEASE || panel_has_keys() || v->pointer.clicked_panel)
        return;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS)
        on_escape(v);
    if (v->document.asked != NO_QUESTION)
        return;
    if (key == GLFW_KEY_UP || key == GLFW_KEY_DOWN) {
        move_slice(v, key == GLFW_KEY_UP ? 1 : -1);
    } else if (key == GLFW_KEY_TAB) {
        v->screen.show_panel = !v->screen.show_panel;
    } else if (key == GLFW_KEY_F1) {
        v->screen.show_help = !v->screen.show_help;
    } else if (key == GLFW_KEY_DELETE) {
        viewer_remove_shape(v, v->pointer.shape);
    } else if (modifiers & GLFW_MOD_CONTROL && key != GLFW_KEY_UNKNOWN) {
        const char *name = glfwGetKeyName(key, scancode);
        if (name && strcmp(name, "s") == 0)
            document_save(v);
    }
}

static void on_drop(GLFWwindow *window, int count, const char *paths[])
{
    viewer *v = input_woken(window);
    for (int i = 0; i < count && v->document.asked == NO_QUESTION; i++) {
        const char *ending = strrchr(paths[i], '.');
        if (ending && (strcasecmp(ending, ".yaml") == 0 || strcasecmp(ending, ".yml") == 0))
            document_open(v, paths[i]);
        else
            viewer_add_obstacle(v, paths[i]);
    }
}

static void on_close(GLFWwindow *window)
{
    glfwSetWindowShouldClose(window, GLFW_FALSE);
    document_quit(input_woken(window));
}

static void on_expose(GLFWwindow *window)
{
    input_woken(window);
}

void input_listen(viewer *v)
{
    glfwSetWindowUserPointer(v->window, v);
    glfwSetKeyCallback(v->window, on_key);
    glfwSetCharCallback(v->window, on_character);
    glfwSetDropCallback(v->window, on_drop);
    glfwSetWindowCloseCallback(v->window, on_close);
    glfwSetWindowRefreshCallback(v->window, on_expose);
    pointer_listen(v);
}

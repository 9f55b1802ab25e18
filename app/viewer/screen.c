/* Putting a frame on the screen, or in a file. */
#include <glad/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/os.h"
#include "render/png_file.h"
#include "state.h"

/* The running scene, seen as the edited one says. It borrows the running scene's lists. */
static billow_scene scene_to_draw(const viewer *v)
{
    billow_scene scene = *billow_sim_scene(v->sim);
    scene.camera = v->document.scene->camera;
    scene.look = v->document.scene->look;
    return scene;
}

static render_format format_at(const screen *s, double scale)
{
    return (render_format){.width = (int)fmax(round(scale * (s->width - s->left)), 1),
                           .height = (int)fmax(round(scale * s->height), 1),
                           .draft = scale < 0.5};
}

camera screen_camera(const viewer *v)
{
    billow_grid grid = billow_sim_grid(v->sim);
    render_format format = format_at(&v->screen, 1);
    return camera_of(v->document.scene, &grid, &format);
}

/* Follows the window's size. A window too narrow for both shows the picture under the panel. */
static void measure(viewer *v, bool with_panel)
{
    screen *s = &v->screen;
    int width = 0, height = 0, window_width = 0;
    glfwGetFramebufferSize(v->window, &width, &height);
    glfwGetWindowSize(v->window, &window_width, NULL);
    if (width == 0 || height == 0 || window_width == 0)
        return;
    int left = with_panel ? (int)(panel_width() * (float)width / (float)window_width) : 0;
    left = left < width - 64 ? left : 0;
    if (width != s->width || height != s->height)
        s->timed_swaps = 0;
    s->stale |= width != s->width || height != s->height || left != s->left;
    s->width = width;
    s->height = height;
    s->left = left;
}

static bool render(viewer *v, double scale, billow_error *error)
{
    billow_scene scene = scene_to_draw(v);
    render_subject subject = render_subject_of(v->sim);
    subject.scene = &scene;
    render_format format = format_at(&v->screen, scale);
    bool shared = display_shares(v->display);
    bool drawn = display_update(v->display, v->renderer, &subject, &format,
                                billow_sim_stats(v->sim).max_speed, error);
    if (shared && !display_shares(v->display))
        viewer_say(v, "Sharing failed, so pictures are now copied through the host");
    v->screen.stale = false;
    v->screen.coarse = scale < 1;
    v->screen.rendered_at = os_seconds();
    return drawn;
}

/* Vsync is used when the monitor's rate is a multiple of the target. The first swaps at each size
 * go without it, which tells a swap's own work from the wait for the monitor. Returns that work. */
static double swap(viewer *v)
{
    enum { TIMED_SWAPS = 8 };
    screen *s = &v->screen;
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    const GLFWvidmode *mode =
        monitor && s->timed_swaps == TIMED_SWAPS ? glfwGetVideoMode(monitor) : NULL;
    if (s->timed_swaps <= TIMED_SWAPS) {
        double refreshes = mode ? mode->refreshRate / v->playback.tuner.target_fps : 0;
        s->swap_interval = refreshes > 0.9 && fabs(refreshes - round(refreshes)) < 0.05;
        glfwSwapInterval(s->swap_interval);
        s->timed_swaps++;
    }
    double start = os_seconds();
    glfwSwapBuffers(v->window);
    glFinish();
    double seconds = os_seconds() - start;
    if (s->swap_interval == 0)
        s->swap_cost = s->timed_swaps > 1 ? (s->swap_cost + seconds) / 2 : seconds;
    return s->swap_interval ? fmin(seconds, s->swap_cost) : seconds;
}

static void update_title(viewer *v)
{
    const playback *p = &v->playback;
    char pace[64] = "paused", title[sizeof v->screen.title];
    if (!p->paused && p->fps > 0 && p->speed < 0.85)
        snprintf(pace, sizeof pace, "%.0f fps, slow motion (%.2gx)", p->fps, p->speed);
    else if (!p->paused)
        snprintf(pace, sizeof pace, "%.0f fps", p->fps);
    billow_grid grid = billow_sim_grid(v->sim);
    snprintf(title, sizeof title, "billow: %s%s | %d x %d x %d | %s | %.*f s | %s",
             v->document.scene->name, v->document.unsaved ? "*" : "", grid.cells[0], grid.cells[1],
             grid.cells[2], solver_names[billow_sim_solver(v->sim)], p->paused ? 3 : 1,
             billow_sim_clock(v->sim).time, pace);
    if (strcmp(title, v->screen.title) != 0) {
        memcpy(v->screen.title, title, sizeof title);
        glfwSetWindowTitle(v->window, title);
    }
}

void screen_update(viewer *v)
{
    screen *s = &v->screen;
    playback *p = &v->playback;
    double start = os_seconds();
    update_title(v);
    if (glfwGetWindowAttrib(v->window, GLFW_ICONIFIED)) {
        s->redraws = 0;
        return;
    }
    measure(v, s->show_panel);
    if (v->notice_until > 0 && start > v->notice_until) {
        v->notice_until = 0;
        s->redraws = 1;
    }

    /* While it plays, input waits for the next frame, unless that is far off. */
    bool just_stepped = p->cost.stepping > 0 && p->cost.rendering == 0;
    if (!p->paused && !just_stepped && p->due - start < 1 / p->tuner.target_fps &&
        s->rendered_at > 0)
        return;
    bool sharpen = p->paused && s->coarse && !s->stale && start - s->rendered_at > 0.3;
    if (!s->stale && !sharpen && s->redraws == 0)
        return;
    if (s->stale || sharpen) {
        billow_error error;
        double scale = sharpen ? 1 : p->tuner.scale;
        viewer_report(v, PICTURE_TROUBLE, render(v, scale, &error), &error);
    }
    s->redraws -= s->redraws > 0;

    double rendered = os_seconds();
    display_show(v->display, s->left, s->width, s->height);
    panel_draw(v);
    glFinish();
    double drawn = os_seconds();
    p->cost.rendering = rendered - start;
    p->cost.other = drawn - rendered + swap(v);
}

/* Draws off screen, since a window's own pixels are undefined where it is covered. */
static void capture(viewer *v, bool with_panel, uint8_t *pixels)
{
    const screen *s = &v->screen;
    GLuint framebuffer = 0, color = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenRenderbuffers(1, &color);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, s->width, s->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    display_show(v->display, s->left, s->width, s->height);
    if (with_panel)
        panel_draw(v);
    display_read(s->width, s->height, pixels);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &color);
}

bool screen_save(viewer *v, const char *path, bool with_panel, billow_error *error)
{
    char free_name[BILLOW_NAME_SIZE + 32];
    for (int number = 1; !path; number++) {
        snprintf(free_name, sizeof free_name, "%s-%03d.png", v->document.scene->name, number);
        path = os_file_stamp(free_name) ? NULL : free_name;
    }
    screen *s = &v->screen;
    measure(v, with_panel && s->show_panel);
    uint8_t *pixels = malloc(4 * (size_t)s->width * (size_t)s->height);
    bool saved =
        pixels ? render(v, 1, error) : fail(error, BILLOW_OUT_OF_MEMORY, "no memory for %s", path);
    if (saved) {
        capture(v, with_panel, pixels);
        saved = png_file_save(path, &(picture){pixels, s->width, s->height, false}, error);
    }
    free(pixels);
    measure(v, s->show_panel);
    if (saved)
        viewer_say(v, "Saved %s", path);
    return saved;
}

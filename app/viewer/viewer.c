/* The window's life: opening, the main loop, closing. */
#include "viewer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/os.h"
#include "render/gl/sharing.h"
#include "state.h"

static GLFWwindow *open_window(int width, int height, billow_error *error)
{
    GLFWwindow *window = NULL;
    if (glfwInit()) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
        glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
        glfwWindowHint(GLFW_DEPTH_BITS, 0);
        glfwWindowHint(GLFW_STENCIL_BITS, 0);
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
        glfwWindowHint(GLFW_SCALE_TO_MONITOR, width ? GLFW_FALSE : GLFW_TRUE);
        window = glfwCreateWindow(width ? width : 1280, width ? height : 720, "billow", NULL, NULL);
    }
    if (window) {
        glfwMakeContextCurrent(window);
        if (gladLoadGL(glfwGetProcAddress))
            return window;
    }
    const char *cause = NULL;
    glfwGetError(&cause);
    fail(error, BILLOW_DEVICE_FAILED,
         "cannot open a window with OpenGL 3.3 (%s). `billow run SCENE --export png` needs no "
         "display",
         cause ? cause : "its functions are missing");
    return NULL;
}

bool viewer_can_open(billow_error *error)
{
    bool opened = open_window(1, 1, error) != NULL;
    glfwTerminate();
    return opened;
}

/* Opens the device so that it shares memory with GL if it can. If it does not, `why` says why. */
static bool open_for_display(viewer *v, bool *shared, billow_error *why, billow_error *error)
{
    billow_device_info info;
    if (!choose_device(v->given, &info, error))
        return false;
    if (v->given->display == DISPLAY_COPY)
        fail(why, BILLOW_OK, "as asked");
    else if (v->given->threads > 0 && !info.is_gpu)
        fail(why, BILLOW_OK, "--threads needs a context of its own");
    else
        v->device = sharing_open_device(&info, why);

    *shared = v->device != NULL;
    if (!*shared && v->given->display == DISPLAY_SHARED)
        return fail(error, BILLOW_DEVICE_FAILED,
                    "--display shared cannot work on %s: %s. Use --display copy", info.name,
                    why->message);
    if (!*shared)
        v->device = billow_device_open(&info, v->given->threads, error);
    return v->device != NULL;
}

static bool start_flow(viewer *v, billow_error *error)
{
    const options *given = v->given;
    billow_scene *scene = v->document.scene;
    playback *p = &v->playback;
    p->unhurried = true;
    p->tuner.scale = billow_device_describe(v->device)->is_gpu ? 1 : 0.35;
    p->tuner.target_fps = given->target_fps > 0 ? given->target_fps : 30;
    p->tuning =
        !resolution_given(given) && (given->target_fps > 0 || (!given->scene && !given->resume));
    p->parallel_resolution = viewer_first_resolution(v, scene, BILLOW_PARALLEL);
    if (!resolution_given(given))
        scene->domain.resolution = viewer_first_resolution(v, scene, given->solver);

    options started = *given;
    started.profile = true; /* For the panel. */
    v->sim = start_simulation(&started, v->device, scene, error);
    if (v->sim)
        print_banner(v->sim);
    return v->sim != NULL;
}

/* Whether the screenshot can be written is found out now, not after the run. */
static bool check_screenshot(const char *path, billow_error *error)
{
    os_draft draft;
    if (!os_draft_begin(&draft, path, error))
        return false;
    os_draft_discard(&draft);
    return true;
}

static bool start(viewer *v, billow_error *error)
{
    bool shared = false;
    billow_error why;
    const char *screenshot = v->given->screenshot;
    if (!document_load(v, error) || (screenshot && !check_screenshot(screenshot, error)))
        return false;
    v->window = open_window(v->given->width, v->given->height, error);
    if (!v->window || !open_for_display(v, &shared, &why, error) || !start_flow(v, error))
        return false;
    cl_command_queue queue = billow_sim_queue(v->sim);
    v->renderer = renderer_create(v->device, queue, v->given->kernel_directory, error);
    v->display = v->renderer ? display_create(v->device, queue, shared, error) : NULL;
    if (!v->display)
        return false;
    if (shared)
        puts("Display shared between OpenCL and GL");
    else
        printf("Display copied through the host (%s)\n", why.message);

    input_listen(v);
    if (!panel_open(v, error))
        return false;
    glfwShowWindow(v->window);
    viewer_say(v, "Press H for help");
    viewer_refresh(v);
    screen_update(v);
    playback_restart(v);
    return true;
}

/* Sleeps until there is input, a frame is due, or it is time to look at the files. */
static void wait_for_work(const viewer *v)
{
    double until = v->document.next_look;
    if (!v->playback.paused)
        until = fmin(until, v->playback.due);
    if (v->screen.redraws > 0)
        until = fmin(until, os_seconds() + 0.01);
    double seconds = until - os_seconds();
    if (seconds > 0 && v->playback.single_steps == 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
}

static bool reached_last_frame(const viewer *v)
{
    return v->given->frames >= 0 && billow_sim_clock(v->sim).frame >= v->given->frames;
}

/* With --frames there may be nobody to see trouble in the window, so it ends the run. */
static bool may_go_on(const viewer *v, billow_error *error)
{
    bool unattended = v->given->frames >= 0 && !v->document.unsaved;
    for (trouble kind = FLOW_TROUBLE; unattended && kind <= PICTURE_TROUBLE; kind++) {
        if (v->troubles[kind].status != BILLOW_OK) {
            *error = v->troubles[kind];
            return false;
        }
    }
    return true;
}

static bool run(viewer *v, billow_error *error)
{
    bool ended = false;
    while (!v->quit) {
        if (!ended && reached_last_frame(v)) {
            ended = v->playback.paused = true;
            document_quit(v);
            continue;
        }
        wait_for_work(v);
        document_update(v);
        bool stepped = !v->quit && playback_advance(v);
        screen_update(v);
        if (stepped)
            playback_finish_frame(v);
        if (!may_go_on(v, error))
            return false;
    }
    if (v->given->profile)
        print_profile(v->sim);
    return !v->given->screenshot || screen_save(v, v->given->screenshot, false, error);
}

/* OpenCL goes before the GL context that it shares with. */
static void stop(viewer *v)
{
    panel_close(v);
    display_destroy(v->display);
    renderer_destroy(v->renderer);
    billow_sim_destroy(v->sim);
    billow_device_close(v->device);
    billow_scene_free(v->document.scene);
    glfwTerminate();
}

int command_view(const options *given)
{
    billow_error error;
    viewer v = {.given = given, .pointer.shape = -1, .screen.show_panel = true};
    bool worked = start(&v, &error) && run(&v, &error);
    stop(&v);
    return worked ? EXIT_SUCCESS : report_failure(&error);
}

#include "options.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "render/render.h"

/* --- Values --- */

int64_t parse_integer(struct argp_state *state, const char *option, const char *text, int64_t least,
                      int64_t most)
{
    char *end = NULL;
    errno = 0;
    long long value = strtoll(text, &end, 10);
    if (end == text || *end || errno || value < least || value > most)
        argp_error(state, "%s takes a whole number from %lld to %lld, not '%s'", option,
                   (long long)least, (long long)most, text);
    return value;
}

double parse_number(struct argp_state *state, const char *option, const char *text, double least,
                    double most)
{
    char *end = NULL;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        argp_error(state, "%s takes a number from %g to %g, not '%s'", option, least, most, text);
    return value;
}

void parse_pair(struct argp_state *state, const char *option, const char *text, const char *form,
                char separator, int64_t pair[2])
{
    char *middle = NULL;
    char *end = NULL;
    errno = 0;
    pair[0] = strtoll(text, &middle, 10);
    bool split = middle > text && strncasecmp(middle, &separator, 1) == 0;
    pair[1] = split ? strtoll(middle + 1, &end, 10) : 0;
    if (!split || end == middle + 1 || *end || errno || pair[0] < 0 || pair[1] < 0)
        argp_error(state, "%s takes %s, not '%s'", option, form, text);
}

static int find_choice(struct argp_state *state, const char *option, const char *text,
                       size_t length, const char *const *choices)
{
    char list[256] = "";
    for (int i = 0; choices[i]; i++) {
        if (strlen(choices[i]) == length && strncasecmp(text, choices[i], length) == 0)
            return i;
        size_t used = strlen(list);
        const char *joint = choices[i + 1] ? ", " : " or ";
        snprintf(list + used, sizeof list - used, "%s%s", i ? joint : "", choices[i]);
    }
    argp_error(state, "%s takes %s, not '%.*s'", option, list, (int)length, text);
    return 0;
}

int parse_choice(struct argp_state *state, const char *option, const char *text,
                 const char *const *choices)
{
    return find_choice(state, option, text, strlen(text), choices);
}

unsigned parse_choices(struct argp_state *state, const char *option, const char *text,
                       const char *const *choices)
{
    unsigned chosen = 0;
    do {
        size_t length = strcspn(text, ", ");
        chosen |= 1U << find_choice(state, option, text, length, choices);
        text += length + strspn(text + length, ", ");
    } while (*text);
    return chosen;
}

const char *parse_path(struct argp_state *state, const char *option, const char *text)
{
    if (!*text)
        argp_error(state, "%s takes a name, and was given an empty one", option);
    return text;
}

/* --- Groups --- */

const char *const solver_names[] = {"parallel", "sequential", NULL};

enum {
    DEVICE = 256,
    THREADS,
    SOLVER,
    KERNELS,
    PROFILE,
    SET,
    RESOLUTION,
    FRAMES,
    RESUME,
    SIZE,
    TARGET_FPS,
    DISPLAY,
    SCREENSHOT,
};

static error_t parse_device_option(int key, char *text, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case DEVICE:
        given->device = text;
        return 0;
    case THREADS:
        given->threads = (int)parse_integer(state, "--threads", text, 1, 1 << 16);
        return 0;
    case SOLVER:
        given->solver = (billow_solver)parse_choice(state, "--solver", text, solver_names);
        given->solver_given = true;
        return 0;
    case KERNELS:
        given->kernel_directory = parse_path(state, "--kernels", text);
        return 0;
    case PROFILE:
        given->profile = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp device_options = {
    .options =
        (const struct argp_option[]){
            {0, 0, 0, 0, "Device:", 2},
            {"device", DEVICE, "gpu|cpu|INDEX", 0, "Default: the best GPU, or else the CPU", 0},
            {"threads", THREADS, "N", 0, "Use only N threads of a CPU device", 0},
            {"solver", SOLVER, "NAME", 0, "parallel (the default) or sequential", 0},
            {"kernels", KERNELS, "DIR", 0, "Use the kernel sources in DIR", 0},
            {"profile", PROFILE, 0, 0, "End with the time spent in each kernel", 0},
            {0},
        },
    .parser = parse_device_option,
};

void add_setting(options *given, const char *setting)
{
    const char **last = given->settings;
    while (*last)
        last++;
    *last = setting;
}

static error_t parse_scene_option(int key, char *text, struct argp_state *state)
{
    options *given = state->input;
    switch (key) {
    case ARGP_KEY_ARG:
        if (given->scene)
            argp_error(state, "'%s' is not a command, or '%s' is one scene too many", given->scene,
                       text);
        given->scene = text;
        return 0;
    case SET:
        add_setting(given, text);
        return 0;
    case RESOLUTION:
        given->resolution = (int)parse_integer(state, "--resolution", text, 1, INT_MAX);
        return 0;
    case FRAMES:
        given->frames = (int)parse_integer(state, "--frames", text, 0, 1000000000);
        return 0;
    case RESUME:
        given->resume = parse_path(state, "--resume", text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp scene_options = {
    .options =
        (const struct argp_option[]){
            {0, 0, 0, 0, "Scene:", 1},
            {"set", SET, "KEY=VALUE", 0, "Change a key, such as emitters.0.radius=0.1", 0},
            {"resolution", RESOLUTION, "N", 0, "Cells along the longest side", 0},
            {"frames", FRAMES, "N", 0, "Stop after frame N, counted from time zero", 0},
            {"resume", RESUME, "FILE", 0, "Carry on from a checkpoint", 0},
            {0},
        },
    .parser = parse_scene_option,
};

static error_t parse_picture_option(int key, char *text, struct argp_state *state)
{
    static const char *const displays[] = {"auto", "shared", "copy", NULL};
    options *given = state->input;
    int64_t size[2];
    switch (key) {
    case SIZE:
        parse_pair(state, "--size", text, "WIDTHxHEIGHT", 'x', size);
        if (!size[0] || !size[1] || size[0] > RENDER_LARGEST_SIDE || size[1] > RENDER_LARGEST_SIDE)
            argp_error(state, "--size takes 1 to %d pixels a side, not '%s'", RENDER_LARGEST_SIDE,
                       text);
        given->width = (int)size[0];
        given->height = (int)size[1];
        return 0;
    case TARGET_FPS:
        given->target_fps = parse_number(state, "--target-fps", text, 0.1, 1000);
        return 0;
    case DISPLAY:
        given->display = (display_mode)parse_choice(state, "--display", text, displays);
        return 0;
    case SCREENSHOT:
        given->screenshot = parse_path(state, "--screenshot", text);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp size_option = {
    .options =
        (const struct argp_option[]){
            {"size", SIZE, "WxH", 0, "The picture's size in pixels", 9},
            {0},
        },
    .parser = parse_picture_option,
};

const struct argp view_options = {
    .options =
        (const struct argp_option[]){
            {0, 0, 0, 0, "Window:", 9},
            {"target-fps", TARGET_FPS, "F", 0, "Resize the grid to hold this frame rate", 0},
            {"display", DISPLAY, "PATH", 0, "How pictures reach GL: auto, shared or copy", 0},
            {"screenshot", SCREENSHOT, "FILE.png", 0, "Save the last frame", 0},
            {0},
        },
    .parser = parse_picture_option,
};

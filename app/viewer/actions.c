/* What the keys and the panel do to the simulation. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/os.h"
#include "state.h"

void viewer_say(viewer *v, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(v->notice, sizeof v->notice, format, arguments);
    va_end(arguments);
    puts(v->notice);
    v->notice_until = os_seconds() + 4;
    v->screen.redraws = 2;
}

bool viewer_report(viewer *v, trouble kind, bool worked, const billow_error *error)
{
    billow_error *shown = &v->troubles[kind];
    bool was_shown = shown->status != BILLOW_OK;
    if (worked ? !was_shown : was_shown && strcmp(shown->message, error->message) == 0)
        return worked;
    shown->status = BILLOW_OK;
    if (!worked) {
        *shown = *error;
        report_failure(error);
    }
    v->screen.redraws = 2;
    return worked;
}

void viewer_refresh(viewer *v)
{
    v->screen.stale = true;
}

void viewer_pause(viewer *v, bool paused)
{
    playback *p = &v->playback;
    p->paused = paused;
    p->due = p->measured_since = os_seconds();
    p->simulated = p->frames = 0;
    v->screen.redraws = 2;
}

void viewer_step(viewer *v)
{
    viewer_pause(v, true);
    v->playback.single_steps++;
}

static bool resize_quietly(viewer *v, int resolution)
{
    billow_error error;
    if (!billow_sim_resize(v->sim, resolution, &error)) {
        viewer_say(v, "The grid stays as it is: %s", error.message);
        return false;
    }
    v->document.scene->domain.resolution = resolution;
    viewer_refresh(v);
    return true;
}

bool viewer_resize(viewer *v, int resolution, bool by_hand)
{
    if (!resize_quietly(v, resolution))
        return false;
    if (by_hand)
        viewer_set_tuning(v, false);
    billow_grid grid = billow_sim_grid(v->sim);
    viewer_say(v, "%s to %d x %d x %d", by_hand ? "Resized" : "Tuned", grid.cells[0], grid.cells[1],
               grid.cells[2]);
    return true;
}

void viewer_set_tuning(viewer *v, bool tuning)
{
    v->playback.tuning = tuning;
    playback_restart(v);
}

/* The finest resolution, up to `limit`, with no more than that many cells. */
static int resolution_within(const billow_scene *scene, double cells, int limit)
{
    billow_domain domain = scene->domain;
    for (domain.resolution = limit; domain.resolution > 8; domain.resolution--) {
        billow_grid grid = billow_domain_grid(&domain);
        if ((double)grid.cells[0] * grid.cells[1] * grid.cells[2] <= cells)
            break;
    }
    return domain.resolution;
}

int viewer_first_resolution(const viewer *v, const billow_scene *scene, billow_solver solver)
{
    const billow_device_info *info = billow_device_describe(v->device);
    if (solver == BILLOW_PARALLEL && !v->playback.tuning)
        return scene->domain.resolution;

    /* Cells that a work-item, or else each compute unit, steps in some hundredths of a second. */
    double cells = info->is_gpu ? 2500 : 30000;
    if (solver == BILLOW_PARALLEL)
        cells = 20000.0 * info->compute_units;
    int limit = billow_largest_resolution(v->device, scene, solver);
    if (limit < 2 || scene->domain.resolution < limit)
        limit = scene->domain.resolution;
    return resolution_within(scene, cells, limit);
}

static void go_sequential(viewer *v)
{
    const billow_scene *scene = billow_sim_scene(v->sim);
    int before = scene->domain.resolution;
    int resolution = viewer_first_resolution(v, scene, BILLOW_SEQUENTIAL);
    billow_error error;
    if (resolution != before && !resize_quietly(v, resolution))
        return;
    if (billow_sim_set_solver(v->sim, BILLOW_SEQUENTIAL, &error)) {
        v->playback.parallel_resolution = before;
        if (resolution == before)
            viewer_say(v, "Sequential solver");
        else
            viewer_say(v,
                       "Sequential solver: the flow is resampled from resolution %d to %d, which "
                       "one work-item can animate",
                       before, resolution);
    } else if (resolution == before || resize_quietly(v, before)) {
        viewer_say(v, "The solver stays as it is: %s", error.message);
    }
}

static void go_parallel(viewer *v)
{
    billow_error error;
    if (!billow_sim_set_solver(v->sim, BILLOW_PARALLEL, &error))
        viewer_say(v, "The solver stays as it is: %s", error.message);
    else if (resize_quietly(v, v->playback.parallel_resolution))
        viewer_say(v, "Parallel solver, at resolution %d", v->playback.parallel_resolution);
}

void viewer_set_solver(viewer *v, billow_solver solver)
{
    if (solver == billow_sim_solver(v->sim))
        return;
    if (solver == BILLOW_SEQUENTIAL)
        go_sequential(v);
    else
        go_parallel(v);
    playback_restart(v);
}

void viewer_reset(viewer *v)
{
    billow_error error;
    viewer_report(v, FLOW_TROUBLE, billow_sim_reset(v->sim, &error), &error);
    v->history = (history){0};
    viewer_refresh(v);
}

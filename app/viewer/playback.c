/* Keeping simulated time in step with the clock. */
#include "base/os.h"
#include "state.h"

void playback_restart(viewer *v)
{
    playback *p = &v->playback;
    const billow_scene *scene = billow_sim_scene(v->sim);
    billow_solver solver = billow_sim_solver(v->sim);
    bool flat = billow_sim_grid(v->sim).flat_axis >= 0;
    p->tuner.dimensions = flat ? 2 : 3;
    p->tuner.least = p->tuner.most = scene->domain.resolution;
    if (p->tuning) {
        /* A resize holds two grids at once, and the renderer needs room too. */
        double room = (flat ? 0.6 : 0.7) * billow_largest_resolution(v->device, scene, solver);
        p->tuner.most = (int)fmax(fmin(room, flat ? 4096 : 768), scene->domain.resolution);
        p->tuner.least = (int)fmin(solver == BILLOW_PARALLEL ? 32 : 8, p->tuner.most);
    }
    tuner_restart(&p->tuner, os_seconds());
    viewer_pause(v, p->paused);
}

static void record(series *s, double value)
{
    s->values[s->next] = (float)value;
    s->next = (s->next + 1) % HISTORY_LENGTH;
}

static void record_flow(viewer *v)
{
    billow_stats stats = billow_sim_stats(v->sim);
    record(&v->history.divergence, stats.divergence);
    record(&v->history.energy, stats.kinetic_energy);
    int obstacles = billow_sim_scene(v->sim)->obstacle_count;
    for (int i = 0; i < obstacles && i < PLOTTED_OBSTACLES && stats.forces; i++)
        for (int axis = 0; axis < 3; axis++)
            record(&v->history.forces[i][axis],
                   stats.forces[i].pressure[axis] + stats.forces[i].viscous[axis]);
}

/* With a target rate, steps end on its frames. Without, they are the steps of `billow run`. */
static bool step_until(viewer *v, double goal, double deadline, billow_error *error)
{
    const playback *p = &v->playback;
    bool on_target = !p->single_steps && p->unhurried && (p->tuning || v->given->target_fps > 0);
    billow_clock clock;
    do {
        if (!(on_target ? billow_sim_step_toward(v->sim, goal, error)
                        : billow_sim_step(v->sim, error)))
            return false;
        clock = billow_sim_clock(v->sim);
    } while (!p->single_steps && clock.time < goal - 1e-9 && os_seconds() < deadline &&
             clock.frame != v->given->frames);
    return true;
}

bool playback_advance(viewer *v)
{
    playback *p = &v->playback;
    double start = os_seconds(), before = billow_sim_clock(v->sim).time;
    if (!p->single_steps && (p->paused || start < p->due))
        return false;

    /* A long frame is cut short, so a slow device plays in slow motion and still answers. */
    double rate = p->tuner.target_fps;
    double goal = p->unhurried ? (floor(before * rate + 1e-6) + 1) / rate : INFINITY;
    billow_error error;
    pointer_stir(v, 1 / rate);
    bool stepped = step_until(v, goal, start + (p->unhurried ? 1.5 : 1) / rate, &error);
    p->single_steps -= p->single_steps > 0;
    if (!viewer_report(v, FLOW_TROUBLE, stepped, &error)) {
        viewer_pause(v, true);
        return false;
    }

    const double longest_catch_up = 0.1;
    double now = os_seconds(), advanced = billow_sim_clock(v->sim).time - before;
    p->due = p->unhurried ? fmax(p->due + advanced, now - longest_catch_up) : now;
    p->cost = (frame_cost){.stepping = (now - start) / fmax(advanced * rate, 1e-9)};
    p->simulated += advanced;
    record_flow(v);
    viewer_refresh(v);
    p->step_seconds = now - start;
    return true;
}

void playback_finish_frame(viewer *v)
{
    playback *p = &v->playback;
    double now = os_seconds(), elapsed = now - p->measured_since;
    record(&v->history.frame_time, 1e3 * (p->step_seconds + p->cost.rendering + p->cost.other));
    if (p->paused)
        return;
    p->frames++;
    if (elapsed >= 1) {
        p->fps = p->frames / elapsed;
        p->speed = p->simulated / elapsed;
        p->measured_since = now;
        p->simulated = p->frames = 0;
    }

    int resolution = billow_sim_scene(v->sim)->domain.resolution;
    int wanted = tuner_observe(&p->tuner, now, p->cost, resolution);
    bool visible = !glfwGetWindowAttrib(v->window, GLFW_ICONIFIED);
    if (wanted != resolution && visible && !v->document.unapplied &&
        !viewer_resize(v, wanted, false))
        p->tuner.most = resolution;
}

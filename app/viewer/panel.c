/* The panel beside the picture: the run's controls, the scene's keys, and measurements. */
#include "panel.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/fail.h"
#include "base/os.h"

enum { MOST_BUILTINS = 64, SHOWN_KERNELS = 12 };

typedef struct kernel_table {
    billow_kernel_time times[SHOWN_KERNELS];
    int count;
} kernel_table;

struct panel {
    billow_builtin builtins[MOST_BUILTINS];
    const char *builtin_names[MOST_BUILTINS + 1];
    int resolution; /* While its widget is held. */
    kernel_table solver_times, render_times;
    double timed_at;
};

bool panel_open(viewer *v, billow_error *error)
{
    struct panel *p = calloc(1, sizeof *p);
    if (!p || !gui_open(v->window)) {
        free(p);
        return fail(error, BILLOW_DEVICE_FAILED, "cannot start the panel");
    }
    for (int i = 0; i < MOST_BUILTINS && billow_scene_builtin(i, &p->builtins[i]); i++)
        p->builtin_names[i] = p->builtins[i].name;
    v->panel = p;
    return true;
}

void panel_close(viewer *v)
{
    if (v->panel)
        gui_close();
    free(v->panel);
}

float panel_width(void)
{
    return 26 * gui_unit();
}

bool panel_has_pointer(void)
{
    return gui_has_pointer();
}

bool panel_is_busy(void)
{
    return gui_is_busy();
}

bool panel_has_keys(void)
{
    return gui_has_keys();
}

__attribute__((format(printf, 1, 2))) static void show(const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    gui_text(text);
}

static void draw_buttons(viewer *v)
{
    playback *p = &v->playback;
    if (gui_button(p->paused ? "Play " : "Pause"))
        viewer_pause(v, !p->paused);
    gui_beside(0);
    if (gui_button("Step"))
        viewer_step(v);
    gui_beside(0);
    if (gui_button("Reset"))
        viewer_reset(v);
    gui_beside(0);
    if (gui_button(v->document.unsaved ? "Save*" : "Save "))
        document_save(v);
    gui_beside(0);
    if (gui_button("Help"))
        v->screen.show_help = !v->screen.show_help;
}

static void draw_controls(viewer *v)
{
    struct panel *panel = v->panel;
    playback *p = &v->playback;
    int scene = -1, solver = (int)billow_sim_solver(v->sim);
    if (gui_choice("scene", &scene, panel->builtin_names, v->document.scene->name))
        document_open(v, panel->builtin_names[scene]);
    gui_text_field("save as", v->document.save_path, sizeof v->document.save_path);
    if (gui_choice("solver##run", &solver, solver_names, NULL))
        viewer_set_solver(v, (billow_solver)solver);

    int running = billow_sim_scene(v->sim)->domain.resolution;
    int resolution = panel->resolution ? panel->resolution : running;
    if (gui_integer("resolution", &resolution, 4, BILLOW_MAX_RESOLUTION))
        panel->resolution = resolution;
    if (panel->resolution && !gui_is_busy()) {
        viewer_resize(v, panel->resolution, true);
        panel->resolution = 0;
    }

    bool tuning = p->tuning;
    if (gui_numbers("target fps", &p->tuner.target_fps, 1, 0.25, 1, 1000)) {
        v->screen.timed_swaps = 0;
        playback_restart(v);
    }
    if (gui_checkbox("resize to hold it", &tuning))
        viewer_set_tuning(v, tuning);
    gui_beside(0);
    gui_checkbox("clock speed", &p->unhurried);
}

static void plot(const char *name, const char *unit, const series *s)
{
    char caption[128];
    float latest = s->values[(s->next + HISTORY_LENGTH - 1) % HISTORY_LENGTH];
    snprintf(caption, sizeof caption, "%s %.3g %s", name, latest, unit);
    gui_plot(caption, s->values, HISTORY_LENGTH, s->next);
}

static void draw_plots(const viewer *v)
{
    const billow_scene *scene = billow_sim_scene(v->sim);
    billow_stats stats = billow_sim_stats(v->sim);
    plot("frame time", "ms", &v->history.frame_time);
    plot("divergence", "", &v->history.divergence);
    plot("kinetic energy", "m²/s²", &v->history.energy);
    int flat_axis = billow_sim_grid(v->sim).flat_axis;
    for (int i = 0; i < scene->obstacle_count && i < PLOTTED_OBSTACLES; i++)
        for (int axis = 0; axis < 3 && scene->obstacles[i].name[0]; axis++) {
            char name[BILLOW_NAME_SIZE + 8];
            snprintf(name, sizeof name, "%s f%c", scene->obstacles[i].name, "xyz"[axis]);
            if (axis != flat_axis)
                plot(name, flat_axis < 0 ? "N" : "N/m", &v->history.forces[i][axis]);
        }
    show("CFL %.2g, %d pressure iterations", stats.cfl, stats.pressure_iterations);
    show("picture at %.0f%% scale", 100 * v->playback.tuner.scale);
    show("memory: flow %.0f MB, picture %.0f MB", (double)billow_sim_memory(v->sim) / 1e6,
         (double)renderer_memory(v->renderer) / 1e6);
}

static void draw_kernel_table(const char *heading, const kernel_table *table)
{
    show("%-24s %8s %9s", heading, "launches", "ms each");
    for (int i = 0; i < table->count; i++) {
        const billow_kernel_time *time = &table->times[i];
        show(" %-23.23s %8lld %9.3f", time->name, (long long)time->launches,
             1e3 * time->seconds / fmax((double)time->launches, 1));
    }
}

static void draw_kernel_times(viewer *v)
{
    struct panel *p = v->panel;
    if (os_seconds() > p->timed_at + 1 && (!v->playback.paused || p->timed_at == 0)) {
        p->timed_at = os_seconds();
        p->solver_times.count = billow_sim_profile(v->sim, p->solver_times.times, SHOWN_KERNELS);
        p->render_times.count = renderer_profile(v->renderer, p->render_times.times, SHOWN_KERNELS);
    }
    draw_kernel_table("flow", &p->solver_times);
    draw_kernel_table("picture", &p->render_times);
}

void panel_draw(viewer *v)
{
    gui_begin_frame();
    if (v->screen.show_panel) {
        gui_begin_sidebar("panel", panel_width());
        draw_buttons(v);
        draw_controls(v);
        key_editor_draw(v);
        if (gui_header("plots", true))
            draw_plots(v);
        if (gui_header("kernel times", false))
            draw_kernel_times(v);
        gui_end_window();
    }
    overlay_draw(v);
    gui_end_frame();
    v->pointer.clicked_panel &= gui_is_busy();
    if (gui_is_busy() && v->screen.redraws < 2)
        v->screen.redraws = 2;
}

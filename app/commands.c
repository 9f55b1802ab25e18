#include "commands.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "meshes.h"
#include "run/note.h"

void notify(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("billow: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

int report_failure(const billow_error *error)
{
    notify("%s", error->message);
    return error->status == BILLOW_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
}

/* --- The scene --- */

bool resolution_given(const options *given)
{
    for (const char **setting = given->settings; *setting; setting++) {
        const char *word = strcasestr(*setting, "resolution");
        if (word && strncasecmp(*setting + strspn(*setting, " "), "domain", strlen("domain")) == 0)
            return true;
    }
    return given->resolution > 0;
}

/* The `given` settings, and then the resolution unless it is 0. `saved` is NULL, or the text of the
 * scene in the checkpoint `name`. */
static billow_scene *read_scene(const char *name, const char *saved, const char *const *given,
                                int resolution, billow_error *error)
{
    size_t count = 0;
    while (given && given[count])
        count++;
    const char **settings = (const char **)calloc(count + 2, sizeof *settings);
    if (!settings) {
        fail(error, BILLOW_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        settings[i] = given[i];
    char last[64];
    snprintf(last, sizeof last, "domain.resolution=%d", resolution);
    settings[count] = resolution ? last : NULL;
    billow_error cause;
    billow_scene *scene = saved ? billow_scene_parse(saved, settings, &cause)
                                : billow_scene_load(name, settings, error);
    if (saved && !scene)
        fail(error, cause.status, "the scene in the checkpoint %s: %s", name, cause.message);
    free((void *)settings);
    return scene;
}

billow_scene *load_scene(const options *given, const char *fallback, billow_error *error)
{
    const char *name = given->scene ? given->scene : fallback;
    if (!given->resume)
        return read_scene(name, NULL, given->settings, given->resolution, error);
    billow_checkpoint saved;
    if (!billow_checkpoint_read(given->resume, &saved, error))
        return NULL;
    int resolution = resolution_given(given) ? given->resolution : saved.resolution;
    run_note note = note_parse(saved.note);
    bool as_saved = !given->scene || (note.source && note.source == source_checksum(name));

    /* Repeating a command must not repeat a setting that adds an emitter. */
    bool repeated = note.settings == settings_checksum(given->settings);
    billow_scene *scene = as_saved
                              ? read_scene(given->resume, saved.scene,
                                           repeated ? NULL : given->settings, resolution, error)
                              : read_scene(name, NULL, given->settings, resolution, error);
    billow_checkpoint_release(&saved);
    return scene;
}

/* --- The device and the simulation --- */

bool choose_device(const options *given, billow_device_info *found, billow_error *error)
{
    if (!given->device && given->solver == BILLOW_SEQUENTIAL &&
        billow_device_find("cpu", found, NULL))
        return true;
    if (!billow_device_find(given->device, found, error))
        return false;
    if (!given->device && !found->is_gpu)
        notify("no GPU was found, so this runs on the CPU, far more slowly. To use a GPU, install "
               "its OpenCL driver: nvidia-opencl-icd (NVIDIA), rocm-opencl-icd (AMD) or "
               "intel-opencl-icd (Intel)");
    return true;
}

billow_device *open_device(const options *given, billow_error *error)
{
    billow_device_info found;
    return choose_device(given, &found, error) ? billow_device_open(&found, given->threads, error)
                                               : NULL;
}

billow_sim *start_simulation(const options *given, billow_device *device, const billow_scene *scene,
                             billow_error *error)
{
    billow_sim_options wishes = {.solver = given->solver,
                                 .profile = given->profile,
                                 .kernel_directory = given->kernel_directory};
    return given->resume ? billow_sim_load(device, given->resume, scene, &wishes, error)
                         : billow_sim_create(device, scene, &wishes, error);
}

/* --- Printing --- */

static void mention_narrow_emitters(const billow_sim *sim)
{
    int narrow = 0, narrowest = 0;
    for (int i = 0; i < billow_sim_scene(sim)->emitter_count; i++) {
        narrow += billow_sim_emitter_share(sim, i) < 0.9;
        if (billow_sim_emitter_share(sim, i) < billow_sim_emitter_share(sim, narrowest))
            narrowest = i;
    }
    char others[64] = "";
    if (narrow > 1)
        snprintf(others, sizeof others, ", like %d more,", narrow - 1);
    if (narrow > 0)
        notify("emitters.%d%s is narrower than a cell, so it is spread over one at %.2g%% of its "
               "strength. A higher resolution shows it at its true size",
               narrowest, others, 100 * billow_sim_emitter_share(sim, narrowest));
}

void print_banner(billow_sim *sim)
{
    const billow_device_info *device = billow_device_describe(billow_sim_device(sim));
    billow_grid grid = billow_sim_grid(sim);
    printf("Device  %s (%s), %s solver\n", device->name, device->is_gpu ? "GPU" : "CPU",
           solver_names[billow_sim_solver(sim)]);
    printf("Grid    %d x %d x %d cells of %.4g m\n", grid.cells[0], grid.cells[1], grid.cells[2],
           grid.cell_size);
    printf("Memory  %.1f MB of %.0f MB\n", 1e-6 * (double)billow_sim_memory(sim),
           1e-6 * (double)device->memory);
    print_meshes(sim);
    mention_narrow_emitters(sim);
}

void print_profile(billow_sim *sim)
{
    enum { MOST_KERNELS = 128 };
    billow_kernel_time times[MOST_KERNELS];
    int count = billow_sim_profile(sim, times, MOST_KERNELS);
    double total = 0;
    for (int i = 0; i < count; i++)
        total += times[i].seconds;
    printf("\n%-28s %10s %12s %10s %7s\n", "Kernel", "Launches", "Total ms", "Each us", "Share");
    for (const billow_kernel_time *row = times; row < times + count; row++)
        printf("%-28s %10lld %12.3f %10.1f %6.1f%%\n", row->name, (long long)row->launches,
               1e3 * row->seconds, 1e6 * row->seconds / (double)row->launches,
               total > 0 ? 100 * row->seconds / total : 0);
}

/* Starting and stepping a case's simulation. */
#include "validate/trial.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "commands.h"

bool trial_failed(const trial *t)
{
    return t->error.status != BILLOW_OK;
}

void trial_stop(trial *t)
{
    if (t->sim && t->given->profile)
        print_profile(t->sim);
    billow_sim_destroy(t->sim);
    t->sim = NULL;
    for (int which = 0; which < BILLOW_STORED_FIELDS; which++) {
        free(t->values[which]);
        t->values[which] = NULL;
    }
}

/* The case's settings come after the user's, and so win. */
static billow_scene *parse(trial *t, const char *yaml, char *own)
{
    size_t count = 0;
    while (t->given->settings[count])
        count++;
    const char **settings = (const char **)calloc(count + strlen(own) + 2, sizeof *settings);
    if (!settings) {
        fail(&t->error, BILLOW_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    memcpy((void *)settings, (const void *)t->given->settings, count * sizeof *settings);
    while (own)
        settings[count++] = strsep(&own, " ");
    billow_scene *scene = billow_scene_parse(yaml, settings, &t->error);
    free((void *)settings);
    return scene;
}

/* Not billow_scene_load, which would prefer a file of the same name. */
static billow_scene *load(trial *t, const char *name, char *settings)
{
    billow_builtin builtin;
    for (int index = 0; billow_scene_builtin(index, &builtin); index++)
        if (strcmp(builtin.name, name) == 0)
            return parse(t, builtin.text, settings);
    fail(&t->error, BILLOW_BAD_INPUT, "this build has no scene '%s'", name);
    return NULL;
}

bool trial_start(trial *t, const char *scene, const char *settings, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, settings);
    vsnprintf(text, sizeof text, settings, arguments);
    va_end(arguments);

    trial_stop(t);
    billow_scene *loaded = trial_failed(t) ? NULL : load(t, scene, text);
    t->sim = loaded ? start_simulation(t->given, t->device, loaded, &t->error) : NULL;
    billow_scene_free(loaded);
    if (!t->sim)
        return false;
    t->scene = billow_sim_scene(t->sim);
    const billow_grid grid = billow_sim_grid(t->sim);
    for (billow_field which = 0; which < BILLOW_STORED_FIELDS; which++) {
        t->values[which] = calloc(billow_field_size(&grid, which, NULL), sizeof(float));
        if (!t->values[which])
            return fail(&t->error, BILLOW_OUT_OF_MEMORY, "the host has no memory for the fields");
    }
    return true;
}

double trial_time(const trial *t)
{
    return billow_sim_clock(t->sim).time;
}

double trial_length(const trial *t)
{
    return t->scene->time.frames / t->scene->time.fps;
}

bool trial_step(trial *t, double time)
{
    return !trial_failed(t) && trial_time(t) < time &&
           billow_sim_step_toward(t->sim, time, &t->error);
}

void trial_run(trial *t, double time)
{
    while (trial_step(t, time))
        continue;
}

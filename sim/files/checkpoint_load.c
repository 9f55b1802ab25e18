#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/fail.h"
#include "files/checkpoint.h"

typedef struct reader {
    const char *path;
    hdf_file file;
    billow_checkpoint header;
    double fps, cell_size, ambient;
    hid_t fields;
} reader;

static bool damaged(const reader *in, const char *part, billow_error *error)
{
    return fail(error, BILLOW_BAD_INPUT, "the checkpoint %s is damaged, in its %s", in->path, part);
}

static bool check_version(reader *in, billow_error *error)
{
    int version = 0;
    hdf_read_attribute(&in->file, "format_version", H5T_NATIVE_INT, &version);
    if (version < 1)
        return fail(error, BILLOW_BAD_INPUT, "%s is damaged, or not a billow checkpoint", in->path);
    return version <= CHECKPOINT_VERSION ||
           fail(error, BILLOW_BAD_INPUT,
                "the checkpoint %s is from a newer billow: its format version is %d, and this "
                "billow reads up to %d",
                in->path, version, CHECKPOINT_VERSION);
}

static bool read_header(reader *in, billow_error *error)
{
    hdf_file *file = &in->file;
    billow_clock *clock = &in->header.clock;
    int sequential = 0;
    hdf_read_attribute(file, "time", H5T_NATIVE_DOUBLE, &clock->time);
    hdf_read_attribute(file, "step", H5T_NATIVE_INT64, &clock->step);
    hdf_read_attribute(file, "frame", H5T_NATIVE_INT, &clock->frame);
    hdf_read_attribute(file, "fps", H5T_NATIVE_DOUBLE, &in->fps);
    hdf_read_attribute(file, "cell_size", H5T_NATIVE_DOUBLE, &in->cell_size);
    hdf_read_attribute(file, "resolution", H5T_NATIVE_INT, &in->header.resolution);
    hdf_read_attribute(file, "ambient", H5T_NATIVE_DOUBLE, &in->ambient);
    hdf_read_attribute(file, "sequential", H5T_NATIVE_INT, &sequential);
    in->header.solver = sequential ? BILLOW_SEQUENTIAL : BILLOW_PARALLEL;
    bool sane = clock->time >= 0 && in->fps > 0 && clock->time * in->fps < INT_MAX &&
                clock->step >= 0 && clock->step < INT64_MAX / 2 && clock->frame >= 0 &&
                in->cell_size > 0 && in->header.resolution > 0 && isfinite(in->ambient);
    if (!hdf_ok(file) || !sane)
        return damaged(in, "attributes", error);
    in->header.scene = hdf_read_text(file, "scene");
    in->header.note = hdf_read_text(file, "note");
    in->fields = hdf_open_group(file, "fields");
    return hdf_ok(file) || damaged(in, "scene or its list of fields", error);
}

void billow_checkpoint_release(billow_checkpoint *checkpoint)
{
    free(checkpoint->scene);
    free(checkpoint->note);
    checkpoint->scene = checkpoint->note = NULL;
}

static bool open_reader(reader *in, const char *path, billow_error *error)
{
    *in = (reader){.path = path};
    if (!hdf_open(&in->file, path, true, error))
        return false;
    if (check_version(in, error) && read_header(in, error))
        return true;
    billow_checkpoint_release(&in->header);
    hdf_close(&in->file);
    return false;
}

bool billow_checkpoint_read(const char *path, billow_checkpoint *checkpoint, billow_error *error)
{
    reader in;
    if (!open_reader(&in, path, error))
        return false;
    hdf_close(&in.file);
    *checkpoint = in.header;
    return true;
}

static billow_scene *parse_scene(const reader *in, billow_error *error)
{
    billow_error cause;
    billow_scene *scene = billow_scene_parse(in->header.scene, NULL, &cause);
    if (!scene)
        fail(error, cause.status, "the scene in the checkpoint %s: %s", in->path, cause.message);
    return scene;
}

/* Negative if the field is missing, or was saved on another grid. */
static hid_t open_field(reader *in, const billow_grid *grid, billow_field field)
{
    hsize_t size[3];
    checkpoint_field_shape(grid, field, size);
    return hdf_open_array(&in->file, in->fields, checkpoint_field_name(field), 3, size);
}

/* This comes before any memory is taken for the grid. */
static bool check_grid(reader *in, const billow_scene *scene, billow_error *error)
{
    if (billow_scene_check(scene, NULL)) {
        billow_grid grid = billow_domain_grid(&scene->domain);
        if (open_field(in, &grid, BILLOW_DENSITY) >= 0 &&
            fabs(grid.cell_size - in->cell_size) <= 1e-9 * grid.cell_size)
            return true;
    }
    return fail(error, BILLOW_BAD_INPUT,
                "the checkpoint %s is damaged, or was saved with another domain.size", in->path);
}

static bool read_field(reader *in, const billow_grid *grid, billow_field field, float *values,
                       billow_error *error)
{
    hid_t set = open_field(in, grid, field);
    bool intact = H5Dread(set, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0 &&
                  all_finite(values, billow_field_size(grid, field, NULL));
    H5Dclose(set);
    return intact || fail(error, BILLOW_BAD_INPUT, "the checkpoint %s is damaged, in /fields/%s",
                          in->path, checkpoint_field_name(field));
}

/* `temperature` is `heat` plus ambient, rounded. Where they disagree, someone has edited the
 * temperature to start from, and it wins. */
static bool follow_temperature(reader *in, const billow_grid *grid, float *heat,
                               billow_error *error)
{
    float ambient = (float)in->ambient;
    float *kelvin = checkpoint_allocate(grid, error);
    bool ok = kelvin && read_field(in, grid, BILLOW_TEMPERATURE, kelvin, error);
    size_t count = ok ? billow_field_size(grid, BILLOW_HEAT, NULL) : 0;
    for (size_t i = 0; i < count; i++)
        if (heat[i] + ambient != kelvin[i])
            heat[i] = kelvin[i] - ambient;
    free(kelvin);
    return ok;
}

static billow_clock clock_at_rate(const reader *in, double fps)
{
    billow_clock clock = in->header.clock;
    double frames = clock.time * fps;
    if (fps != in->fps || fabs(frames - clock.frame) > 1.5)
        clock.frame = (int)fmin(frames + 1e-6, INT_MAX);
    return clock;
}

static bool restore(reader *in, billow_sim *sim, billow_error *error)
{
    billow_grid grid = billow_sim_grid(sim);
    billow_clock clock = clock_at_rate(in, billow_sim_scene(sim)->time.fps);
    float *values = checkpoint_allocate(&grid, error);
    bool ok = values && billow_sim_set_clock(sim, clock, error);
    for (billow_field field = 0; ok && field < BILLOW_STORED_FIELDS; field++)
        ok = read_field(in, &grid, field, values, error) &&
             (field != BILLOW_HEAT || follow_temperature(in, &grid, values, error)) &&
             billow_sim_write(sim, field, values, error);
    free(values);
    return ok;
}

static billow_sim *load(reader *in, billow_device *device, const billow_scene *scene,
                        billow_sim_options options, billow_error *error)
{
    billow_scene as_saved = *scene;
    as_saved.domain.resolution = in->header.resolution;
    if (!billow_scene_check(scene, error) || !check_grid(in, &as_saved, error))
        return NULL;

    /* The saved grid may be too fine for the sequential solver. */
    billow_solver solver = options.solver;
    bool resamples = scene->domain.resolution != in->header.resolution;
    if (resamples)
        options.solver = BILLOW_PARALLEL;
    billow_sim *sim = billow_sim_create(device, &as_saved, &options, error);
    if (sim && restore(in, sim, error) &&
        (!resamples || (billow_sim_resize(sim, scene->domain.resolution, error) &&
                        billow_sim_set_solver(sim, solver, error))))
        return sim;
    billow_sim_destroy(sim);
    return NULL;
}

billow_sim *billow_sim_load(billow_device *device, const char *path, const billow_scene *scene,
                            const billow_sim_options *options, billow_error *error)
{
    reader in;
    if (!open_reader(&in, path, error))
        return NULL;
    billow_sim_options as_saved = {.solver = in.header.solver};
    billow_scene *saved = scene ? NULL : parse_scene(&in, error);
    billow_sim *sim = NULL;
    if (scene || saved)
        sim = load(&in, device, scene ? scene : saved, options ? *options : as_saved, error);
    billow_scene_free(saved);
    billow_checkpoint_release(&in.header);
    hdf_close(&in.file);
    return sim;
}

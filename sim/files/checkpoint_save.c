#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "billow/version.h"
#include "files/checkpoint.h"

enum { CHUNK_VALUES = 1 << 17 }; /* Half a megabyte stays in the cache while it is summed. */

const char *checkpoint_field_name(billow_field field)
{
    static const char *const names[] = {
        [BILLOW_U] = "u",
        [BILLOW_V] = "v",
        [BILLOW_W] = "w",
        [BILLOW_DENSITY] = "density",
        [BILLOW_FUEL] = "fuel",
        [BILLOW_HEAT] = "heat",
        [BILLOW_FLAME] = "flame",
        [BILLOW_PRESSURE] = "pressure",
        [BILLOW_TEMPERATURE] = "temperature",
    };
    return names[field];
}

void checkpoint_field_shape(const billow_grid *grid, billow_field field, hsize_t shape[3])
{
    int size[3];
    billow_field_size(grid, field, size);
    for (int axis = 0; axis < 3; axis++)
        shape[2 - axis] = (hsize_t)size[axis];
}

float *checkpoint_allocate(const billow_grid *grid, billow_error *error)
{
    size_t most = 1;
    for (billow_field field = BILLOW_U; field <= BILLOW_W; field++) {
        size_t count = billow_field_size(grid, field, NULL);
        most = count > most ? count : most;
    }
    float *values = malloc(most * sizeof *values);
    if (!values)
        fail(error, BILLOW_OUT_OF_MEMORY, "the host has no memory for a checkpoint's field");
    return values;
}

bool all_finite(const float *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}

/* By bits, which tell -0 from 0. */
static bool all_equal(const void *values, size_t count, const void *blank)
{
    return memcmp(values, blank, sizeof(float)) == 0 &&
           memcmp(values, (const float *)values + 1, (count - 1) * sizeof(float)) == 0;
}

static hsize_t least(hsize_t a, hsize_t b)
{
    return a < b ? a : b;
}

/* A chunk is whole rows of one slice, or whole slices, so it is one stretch of `values`. */
static void write_chunks(hdf_file *file, hid_t set, const hdf_array *array, const float *values)
{
    const hsize_t *size = array->size;
    const hsize_t *chunk = array->chunk;
    hid_t whole = H5Dget_space(set);
    for (hsize_t z = 0; z < size[0]; z += chunk[0]) {
        for (hsize_t y = 0; y < size[1] && hdf_ok(file); y += chunk[1]) {
            hsize_t part[3] = {least(chunk[0], size[0] - z), least(chunk[1], size[1] - y), size[2]};
            const float *first = values + (z * size[1] + y) * size[2];
            if (all_equal(first, part[0] * part[1] * part[2], array->blank))
                continue;
            hid_t memory = H5Screate_simple(3, part, NULL);
            H5Sselect_hyperslab(whole, H5S_SELECT_SET, (hsize_t[]){z, y, 0}, NULL, part, NULL);
            hdf_note(file, H5Dwrite(set, H5T_NATIVE_FLOAT, memory, whole, H5P_DEFAULT, first));
            H5Sclose(memory);
        }
    }
    H5Sclose(whole);
}

/* Chunks that hold only `blank` take no room. `values` is NULL if they all do. */
static void write_field(hdf_file *file, hid_t group, const billow_grid *grid, billow_field field,
                        const float *values, float blank)
{
    hdf_array array = {.type = H5T_NATIVE_FLOAT, .rank = 3, .blank = &blank};
    checkpoint_field_shape(grid, field, array.size);
    hsize_t rows = (CHUNK_VALUES + array.size[2] - 1) / array.size[2];
    array.chunk[0] = rows > array.size[1] ? least(rows / array.size[1], array.size[0]) : 1;
    array.chunk[1] = least(rows, array.size[1]);
    array.chunk[2] = array.size[2];
    hid_t set = hdf_add_array(file, group, checkpoint_field_name(field), &array);
    if (values)
        write_chunks(file, set, &array, values);
    hdf_note(file, H5Dclose(set));
}

static bool write_fields(hdf_file *file, billow_sim *sim, float *values, billow_error *error)
{
    billow_grid grid = billow_sim_grid(sim);
    float ambient = (float)billow_sim_scene(sim)->fluid.temperature;
    hid_t group = hdf_add_group(file, file->root, "fields");
    for (billow_field field = 0; field < BILLOW_STORED_FIELDS && hdf_ok(file); field++) {
        bool used = billow_sim_view(sim, field).buffer != NULL;
        size_t count = used ? billow_field_size(&grid, field, NULL) : 0;
        if (used && !billow_sim_read(sim, field, values, error))
            return false;
        if (!all_finite(values, count))
            return fail(error, BILLOW_DIVERGED, "the flow blew up by step %lld: %s is not finite",
                        (long long)billow_sim_clock(sim).step, checkpoint_field_name(field));
        write_field(file, group, &grid, field, used ? values : NULL, 0);
        if (field == BILLOW_HEAT) {
            for (size_t i = 0; i < count; i++)
                values[i] += ambient;
            write_field(file, group, &grid, BILLOW_TEMPERATURE, used ? values : NULL, ambient);
        }
    }
    return true;
}

static void write_header(hdf_file *file, const billow_sim *sim, const char *yaml, const char *note)
{
    const billow_scene *scene = billow_sim_scene(sim);
    billow_clock clock = billow_sim_clock(sim);
    billow_grid grid = billow_sim_grid(sim);
    int sequential = billow_sim_solver(sim) == BILLOW_SEQUENTIAL;
    hid_t root = file->root;
    hdf_add_attribute(file, root, "format_version", H5T_NATIVE_INT, 0, &(int){CHECKPOINT_VERSION});
    hdf_add_attribute(file, root, "time", H5T_NATIVE_DOUBLE, 0, &clock.time);
    hdf_add_attribute(file, root, "step", H5T_NATIVE_INT64, 0, &clock.step);
    hdf_add_attribute(file, root, "frame", H5T_NATIVE_INT, 0, &clock.frame);
    hdf_add_attribute(file, root, "fps", H5T_NATIVE_DOUBLE, 0, &scene->time.fps);
    hdf_add_attribute(file, root, "cell_size", H5T_NATIVE_DOUBLE, 0, &grid.cell_size);
    hdf_add_attribute(file, root, "resolution", H5T_NATIVE_INT, 0, &scene->domain.resolution);
    hdf_add_attribute(file, root, "ambient", H5T_NATIVE_DOUBLE, 0, &scene->fluid.temperature);
    hdf_add_attribute(file, root, "sequential", H5T_NATIVE_INT, 0, &sequential);
    hdf_add_label(file, root, "billow_version", billow_version());
    hdf_add_text(file, "scene", yaml);
    hdf_add_text(file, "note", note ? note : "");
}

bool billow_sim_save(billow_sim *sim, const char *path, const char *note, billow_error *error)
{
    billow_grid grid = billow_sim_grid(sim);
    char *yaml = billow_scene_format(billow_sim_scene(sim), error);
    float *values = yaml ? checkpoint_allocate(&grid, error) : NULL;
    hdf_file file;
    bool saved = false;
    if (values && hdf_create(&file, path, true, error)) {
        write_header(&file, sim, yaml, note);
        if (write_fields(&file, sim, values, error))
            saved = hdf_commit(&file, error);
        else
            hdf_close(&file);
    }
    free(values);
    free(yaml);
    return saved;
}

/* From YAML nodes to a scene. This checks what kind each value is; check.c checks its range. */
#include <math.h>

#include "base/os.h"
#include "scene/source.h"
#include "scene/words.h"
#include "shapes/mesh.h"

enum { MAX_MERGES = 8 };

typedef struct reader {
    source *from;
    int keyframes; /* So far. Aliases can repeat a long list many times. */
} reader;

/* A value in the file, and the key that it is for. */
typedef struct entry {
    const billow_key *key;
    int node;
    key_path path;
} entry;

static bool read_section(reader *in, const billow_key *table, int node, const key_path *path,
                         void *owner);

/* --- Single values --- */

static bool fail_expecting(source *from, const entry *at, int node, const char *expected)
{
    const char *text = node_text(from, node);
    if (text && *text)
        return source_fail(from, node, &at->path, "expected %s, found '%.60s'", expected, text);
    const char *found = text                                     ? "nothing"
                        : node_is(from, node, YAML_MAPPING_NODE) ? "keys"
                                                                 : "a list";
    return source_fail(from, node, &at->path, "expected %s, found %s", expected, found);
}

static bool read_number(source *from, const entry *at, int node, double *value)
{
    const char *text = node_text(from, node);
    if (text && number_parse(text, value))
        return true;
    char expected[96] = "a number";
    if (text && strchr(text, ','))
        append(expected, sizeof expected, " with no comma, such as 0.5");
    else if (at->key->unit && *at->key->unit)
        append(expected, sizeof expected, " (in %s, without the unit)", at->key->unit);
    return fail_expecting(from, at, node, expected);
}

static bool read_integer(source *from, const entry *at, int *value)
{
    double number = 0;
    if (!read_number(from, at, at->node, &number))
        return false;
    if (number != floor(number))
        return fail_expecting(from, at, at->node, "a whole number");
    if (fabs(number) > 2e9)
        return source_fail(from, at->node, &at->path, "must be from %s to %s",
                           number_format(at->key->min).text, number_format(at->key->max).text);
    *value = (int)number;
    return true;
}

static bool read_vector(source *from, const entry *at, double vector[3])
{
    bool listed = node_is(from, at->node, YAML_SEQUENCE_NODE);
    const char *text = node_text(from, at->node);
    if (!listed && !(at->key->uniform && text && number_parse(text, vector)))
        return fail_expecting(from, at, at->node, "three numbers in brackets, such as [1, 0.5, 2]");
    int length = listed ? node_length(from, at->node) : 3;
    if (length != 3)
        return source_fail(from, at->node, &at->path, "expected 3 numbers, found %d; %s", length,
                           length > 3 ? "write decimals with a point, as in 0.5"
                                      : "give all three, in 2D too, with commas between them");
    for (int axis = 0; axis < 3; axis++)
        if (!read_number(from, at, listed ? node_item(from, at->node, axis) : at->node,
                         &vector[axis]))
            return false;
    return true;
}

static bool read_switch(source *from, const entry *at, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    const char *text = node_text(from, at->node);
    int index = text ? word_index(words, text) : -1;
    *value = index % 2 == 1;
    return index >= 0 || fail_expecting(from, at, at->node, "true or false");
}

static bool read_choice(source *from, const entry *at, int *value)
{
    const char *text = node_text(from, at->node);
    if (text && at->key == side_keys && same_word(text, "outflow"))
        text = "open";
    *value = text ? word_index(at->key->choices, text) : -1;
    if (*value >= 0)
        return true;
    suggestion hint = {.wrong = text ? text : ""};
    for (const char *const *choice = at->key->choices; *choice; choice++)
        suggestion_offer(&hint, *choice);
    if (!text || !*text)
        return source_fail(from, at->node, &at->path, "expected one of %s", hint.all);
    return source_fail(from, at->node, &at->path,
                       "unknown value '%.60s'; did you mean '%s'? The choices are %s", text,
                       hint.nearest, hint.all);
}

static bool read_name(source *from, const entry *at, char name[BILLOW_NAME_SIZE])
{
    const char *text = node_text(from, at->node);
    if (!text)
        return fail_expecting(from, at, at->node, "a name");
    if (snprintf(name, BILLOW_NAME_SIZE, "%s", text) >= BILLOW_NAME_SIZE)
        return source_fail(from, at->node, &at->path, "longer than the limit of %d bytes",
                           BILLOW_NAME_SIZE - 1);
    return true;
}

/* Paths are stored absolute, so that they hold wherever the scene is saved. */
static bool read_path(source *from, const entry *at, char path[BILLOW_PATH_SIZE])
{
    const char *text = node_text(from, at->node);
    if (!text || !*text)
        return fail_expecting(from, at, at->node, "a file's name");
    if (mesh_builtin(text)) {
        snprintf(path, BILLOW_PATH_SIZE, "%s", text);
        return true;
    }
    if (!os_resolve_path(from->path, text, path))
        return source_fail(from, at->node, &at->path, "the path is too long");
    /* Text with no file, as in a checkpoint, may be mended before its meshes are read. */
    return !from->path || os_file_stamp(path) ||
           source_fail(from, at->node, &at->path, "no file %s", path);
}

/* --- Values that depend on others --- */

static bool read_preset(source *from, const entry *at, billow_fluid *fluid)
{
    /* Air, then water, at 293 K and one atmosphere. */
    static const struct {
        double mass_density, viscosity, thermal_diffusivity, thermal_expansion;
    } presets[] = {{1.2, 1.5e-5, 2.1e-5, 3.4e-3}, {998, 1e-6, 1.43e-7, 2.07e-4}};
    int preset;
    if (!read_choice(from, at, &preset))
        return false;
    fluid->mass_density = presets[preset].mass_density;
    fluid->viscosity = presets[preset].viscosity;
    fluid->thermal_diffusivity = presets[preset].thermal_diffusivity;
    fluid->thermal_expansion = presets[preset].thermal_expansion;
    return true;
}

static bool read_all_sides(reader *in, const entry *at, billow_side sides[6])
{
    if (!read_section(in, side_keys, at->node, &at->path, &sides[0]))
        return false;
    for (int side = 1; side < 6; side++)
        sides[side] = sides[0];
    return true;
}

static bool is_given(source *from, int mapping, const char *name)
{
    return !node_is_null(from, node_find(from, mapping, name));
}

static bool names_an_emission(source *from, int emitter)
{
    static const char *const emissions[] = {"density",      "fuel",      "temperature",
                                            "density_rate", "fuel_rate", "temperature_rate",
                                            "velocity"};
    for (size_t index = 0; index < sizeof emissions / sizeof *emissions; index++)
        if (is_given(from, emitter, emissions[index]))
            return true;
    return false;
}

/* --- Lists and sections --- */

static bool read_list(reader *in, const entry *at, void *owner)
{
    source *from = in->from;
    const billow_key *list = at->key;
    if (node_is_blank(from, at->node))
        return true;
    if (!node_is(from, at->node, YAML_SEQUENCE_NODE))
        return fail_expecting(from, at, at->node, "a list, with '- ' before each item");
    int count = node_length(from, at->node);
    in->keyframes += list->keys == keyframe_keys ? count : 0;
    if (count > list->max || in->keyframes > BILLOW_MAX_KEYFRAMES)
        return source_fail(from, at->node, &at->path, "more than the limit of %d %s in a scene",
                           (int)list->max, list->name);

    for (int index = 0; index < count; index++) {
        entry item = {list, node_item(from, at->node, index), path_to_item(&at->path, index)};
        if (!node_is(from, item.node, YAML_MAPPING_NODE))
            return fail_expecting(from, &item, item.node, "keys with values");
        void *value = list_add_as_read(list, owner, from->error);
        if (!value || !read_section(in, list->keys, item.node, &item.path, value))
            return false;
        if (list->keys == emitter_keys && !names_an_emission(from, item.node))
            ((billow_emitter *)value)->density = 1;
    }
    return true;
}

static bool read_value(reader *in, const entry *at, void *owner)
{
    void *value = billow_key_value(at->key, owner);
    switch (at->key->type) {
    case BILLOW_KEY_NUMBER:
        return read_number(in->from, at, at->node, value);
    case BILLOW_KEY_INTEGER:
        return read_integer(in->from, at, value);
    case BILLOW_KEY_VECTOR:
    case BILLOW_KEY_COLOR:
        return read_vector(in->from, at, value);
    case BILLOW_KEY_SWITCH:
        return read_switch(in->from, at, value);
    case BILLOW_KEY_CHOICE:
        return read_choice(in->from, at, value);
    case BILLOW_KEY_NAME:
        return read_name(in->from, at, value);
    case BILLOW_KEY_PATH:
        return read_path(in->from, at, value);
    case BILLOW_KEY_LIST:
        return read_list(in, at, owner);
    case BILLOW_KEY_SHORTHAND:
        return at->key->keys ? read_all_sides(in, at, owner) : read_preset(in->from, at, owner);
    default:
        return read_section(in, at->key->keys, at->node, &at->path, value);
    }
}

/* Refuses a key that would have no effect, unless another row of the same name takes it. */
static bool skip_value(source *from, const billow_key *table, const entry *at, const void *owner)
{
    for (const billow_key *other = table; other->name; other++)
        if (same_word(other->name, at->key->name) && billow_key_applies(table, other, owner))
            return true;
    int choice = *(const int *)billow_key_value(table, owner);
    if (table == shape_keys && choice == BILLOW_MESH && same_word(at->key->name, "size"))
        return source_fail(from, at->node, &at->path, "a mesh takes size or units, not both");
    return source_fail(from, at->node, &at->path, "has no effect with %s: %s", table->name,
                       table->choices[choice]);
}

static bool read_keys(reader *in, const billow_key *table, int mapping, const key_path *path,
                      void *owner)
{
    for (const billow_key *key = table; key->name; key++) {
        bool ok = true;
        if (key->type == BILLOW_KEY_GROUP) {
            ok = read_keys(in, key->keys, mapping, path, billow_key_value(key, owner));
        } else if (is_given(in->from, mapping, key->name)) {
            entry at = {key, node_find(in->from, mapping, key->name), path_to_key(path, key->name)};
            ok = billow_key_applies(table, key, owner) ? read_value(in, &at, owner)
                                                       : skip_value(in->from, table, &at, owner);
        }
        if (!ok)
            return false;
    }
    return true;
}

/* Refuses unknown and repeated keys, in a mapping and in those that it merges. */
static bool check_names(source *from, const billow_key *table, int mapping, const key_path *path,
                        int merges)
{
    for (int index = 0; index < node_length(from, mapping); index++) {
        yaml_node_pair_t pair = node_pair(from, mapping, index);
        const char *name = node_text(from, pair.key);
        if (!name)
            return source_fail(from, pair.key, path, "expected a key's name");
        for (int earlier = 0; earlier < index; earlier++)
            if (same_word(node_text(from, node_pair(from, mapping, earlier).key), name))
                return source_fail(from, pair.key, path, "the key '%s' is given twice", name);
        if (!same_word(name, "<<")) {
            if (!key_find(table, name))
                return source_fail_unknown_key(from, pair.key, path, name, table);
        } else if (!node_is(from, pair.value, YAML_MAPPING_NODE) || merges == MAX_MERGES) {
            return source_fail(from, pair.key, path, "'<<' merges one mapping, at most %d deep",
                               MAX_MERGES);
        } else if (!check_names(from, table, pair.value, path, merges + 1)) {
            return false;
        }
    }
    return true;
}

static bool read_section(reader *in, const billow_key *table, int node, const key_path *path,
                         void *owner)
{
    source *from = in->from;
    const char *text = node_text(from, node);
    if (node_is_blank(from, node))
        return true;
    if (table == side_keys && (text || is_given(from, node, "type")))
        keys_set_defaults(side_keys, owner);
    entry first = {table, node, *path};
    if (text && key_takes_one_word(table))
        return read_value(in, &first, owner);
    if (!node_is(from, node, YAML_MAPPING_NODE)) {
        char expected[96] = "";
        append(expected, sizeof expected, "keys with values, such as '%s: ...'",
               table == scene_keys ? "domain" : table->name);
        return fail_expecting(from, &first, node, expected);
    }
    return check_names(from, table, node, path, 0) && read_keys(in, table, node, path, owner);
}

bool source_read(source *from, billow_scene *scene)
{
    reader in = {.from = from};
    if (!read_section(&in, scene_keys, from->root, &(key_path){""}, scene))
        return false;
    if (scene->fluid.viscosity > 0 &&
        !is_given(from, node_find(from, from->root, "solver"), "advection"))
        scene->solver.advection = BILLOW_FLUX;
    return true;
}

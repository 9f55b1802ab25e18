/* From a scene to YAML. It writes what differs from the value that the reader would give a key that
 * is left out: its baseline. */
#include <yaml.h>

#include "base/fail.h"
#include "base/os.h"
#include "scene/keys.h"
#include "scene/source.h"
#include "scene/words.h"
#include "shapes/mesh.h"

typedef struct writer {
    yaml_emitter_t emitter;
    char *text;
    size_t length, capacity;
    bool failed; /* Once set, nothing more is written. */
    billow_error *error;
} writer;

/* Room for the baseline of any list's item. */
typedef union any_item {
    billow_emitter emitter;
    billow_obstacle obstacle;
    billow_probe probe;
    billow_keyframe keyframe;
} any_item;

/* --- YAML --- */

static int take_output(void *data, unsigned char *bytes, size_t size)
{
    writer *out = data;
    if (out->length + size >= out->capacity) {
        size_t capacity = 2 * (out->length + size) + 1;
        char *text = realloc(out->text, capacity);
        if (!text)
            return 0;
        out->text = text;
        out->capacity = capacity;
    }
    memcpy(out->text + out->length, bytes, size);
    out->length += size;
    out->text[out->length] = '\0';
    return 1;
}

static bool no_memory(billow_error *error)
{
    return fail(error, BILLOW_OUT_OF_MEMORY, "no memory to write the scene");
}

/* `made` is the result of the call that initialised the event. */
static void emit(writer *out, yaml_event_t *event, int made)
{
    if (made && out->failed)
        yaml_event_delete(event);
    else if (!out->failed)
        out->failed = !((made && yaml_emitter_emit(&out->emitter, event)) || no_memory(out->error));
}

static void write_word(writer *out, const char *text)
{
    bool reads_as_null = same_word(text, "null") || same_word(text, "~") || !*text;
    yaml_event_t event;
    if (yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                     reads_as_null ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                   : YAML_ANY_SCALAR_STYLE)) {
        emit(out, &event, true);
        return;
    }
    out->failed = true;
    fail(out->error, BILLOW_BAD_INPUT,
         "the scene cannot be saved, as '%s' is not UTF-8; rename that file or folder", text);
}

static void begin_mapping(writer *out, bool one_line)
{
    yaml_event_t event;
    emit(out, &event,
         yaml_mapping_start_event_initialize(
             &event, NULL, NULL, 1, one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
}

static void end_mapping(writer *out)
{
    yaml_event_t event;
    emit(out, &event, yaml_mapping_end_event_initialize(&event));
}

static void begin_sequence(writer *out, bool one_line)
{
    yaml_event_t event;
    emit(out, &event,
         yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                              one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                       : YAML_BLOCK_SEQUENCE_STYLE));
}

static void end_sequence(writer *out)
{
    yaml_event_t event;
    emit(out, &event, yaml_sequence_end_event_initialize(&event));
}

/* --- What to write --- */

static bool differs(const billow_key *key, const void *owner, const void *baseline)
{
    const void *value = billow_key_value(key, owner);
    const void *usual = billow_key_value(key, baseline);
    switch (key->type) {
    case BILLOW_KEY_INTEGER:
    case BILLOW_KEY_CHOICE:
        return *(const int *)value != *(const int *)usual;
    case BILLOW_KEY_SWITCH:
        return *(const bool *)value != *(const bool *)usual;
    case BILLOW_KEY_NAME:
    case BILLOW_KEY_PATH:
        return strcmp(value, usual) != 0;
    case BILLOW_KEY_LIST:
        return billow_list_count(key, owner) > 0;
    case BILLOW_KEY_SECTION:
    case BILLOW_KEY_GROUP:
        for (const billow_key *inner = key->keys; inner->name; inner++)
            if (billow_key_applies(key->keys, inner, value) && differs(inner, value, usual))
                return true;
        return false;
    default:
        return memcmp(value, usual, (size_t)key_number_count(key) * sizeof(double)) != 0;
    }
}

static bool is_written(const billow_key *key, const void *owner, const void *baseline)
{
    for (const billow_key *inner = key->keys; key_is_nested(key) && inner->name; inner++)
        if (inner->always)
            return true;
    return key->always || differs(key, owner, baseline);
}

static bool sides_differ(const billow_side *a, const billow_side *b)
{
    const billow_key side = {.type = BILLOW_KEY_SECTION, .keys = side_keys};
    return differs(&side, a, b);
}

/* --- Values --- */

static void write_keys(writer *out, const billow_key *table, const void *owner,
                       const void *baseline);

static void write_mapping(writer *out, const billow_key *table, const void *owner,
                          const void *baseline, bool one_line)
{
    begin_mapping(out, one_line);
    write_keys(out, table, owner, baseline);
    end_mapping(out);
}

static void write_side(writer *out, const char *name, const billow_side *side)
{
    billow_side plain = {.type = side->type};
    write_word(out, name);
    if (sides_differ(side, &plain))
        write_mapping(out, side_keys, side, &plain, true);
    else
        write_word(out, side_keys->choices[side->type]);
}

/* The commonest side is written as `all`. */
static void write_boundaries(writer *out, const billow_side sides[6])
{
    int commonest = 0, most = 0;
    for (int side = 0; side < 6; side++) {
        int alike = 0;
        for (int other = 0; other < 6; other++)
            alike += !sides_differ(&sides[side], &sides[other]);
        if (alike > most) {
            most = alike;
            commonest = side;
        }
    }
    begin_mapping(out, false);
    write_side(out, "all", &sides[commonest]);
    for (int side = 0; side < 6; side++)
        if (sides_differ(&sides[side], &sides[commonest]))
            write_side(out, boundary_keys[1 + side].name, &sides[side]);
    end_mapping(out);
}

static void write_list(writer *out, const billow_key *list, const void *owner)
{
    any_item baseline;
    memset(&baseline, 0, sizeof baseline);
    keys_set_defaults(list->keys, &baseline);
    begin_sequence(out, false);
    for (int index = 0; index < billow_list_count(list, owner); index++) {
        if (list->keys == keyframe_keys)
            baseline.keyframe = keyframe_before(owner, index);
        write_mapping(out, list->keys, billow_list_item(list, owner, index), &baseline,
                      list->keys == keyframe_keys || list->keys == probe_keys);
    }
    end_sequence(out);
}

/* A scene that was built in code may hold a path that is relative to the working directory. */
static void write_path(writer *out, const char *path)
{
    char absolute[OS_PATH_SIZE];
    write_word(out, !mesh_builtin(path) && os_resolve_path(NULL, path, absolute) ? absolute : path);
}

static void write_value(writer *out, const billow_key *key, const void *owner, const void *baseline)
{
    const void *value = billow_key_value(key, owner);
    switch (key->type) {
    case BILLOW_KEY_NUMBER:
        write_word(out, number_format(*(const double *)value).text);
        break;
    case BILLOW_KEY_INTEGER:
        write_word(out, number_format(*(const int *)value).text);
        break;
    case BILLOW_KEY_VECTOR:
    case BILLOW_KEY_COLOR:
        begin_sequence(out, true);
        for (int axis = 0; axis < 3; axis++)
            write_word(out, number_format(((const double *)value)[axis]).text);
        end_sequence(out);
        break;
    case BILLOW_KEY_SWITCH:
        write_word(out, *(const bool *)value ? "true" : "false");
        break;
    case BILLOW_KEY_CHOICE:
        write_word(out, key->choices[*(const int *)value]);
        break;
    case BILLOW_KEY_NAME:
        write_word(out, value);
        break;
    case BILLOW_KEY_PATH:
        write_path(out, value);
        break;
    case BILLOW_KEY_LIST:
        write_list(out, key, owner);
        break;
    default:
        if (key->keys == boundary_keys)
            write_boundaries(out, value);
        else
            write_mapping(out, key->keys, value, billow_key_value(key, baseline), false);
    }
}

static void write_keys(writer *out, const billow_key *table, const void *owner,
                       const void *baseline)
{
    for (const billow_key *key = table; key->name; key++) {
        if (!billow_key_applies(table, key, owner) || !is_written(key, owner, baseline))
            continue;
        if (key->type == BILLOW_KEY_GROUP) {
            write_keys(out, key->keys, billow_key_value(key, owner),
                       billow_key_value(key, baseline));
        } else {
            write_word(out, key->name);
            write_value(out, key, owner, baseline);
        }
    }
}

/* A scene that came from aliases, or from code, can pass the limits on a file's size. */
static bool reads_back(const char *text, billow_error *error)
{
    billow_error cause;
    source from = {.label = "scene", .error = &cause};
    bool ok = source_open(&from, text, strlen(text)) ||
              fail(error, cause.status,
                   "the scene cannot be saved, as it could not be read again: %s", cause.message);
    source_close(&from);
    return ok;
}

char *billow_scene_format(const billow_scene *scene, billow_error *error)
{
    writer out = {.error = error};
    if (!billow_scene_check(scene, error))
        return NULL;
    if (!yaml_emitter_initialize(&out.emitter)) {
        no_memory(error);
        return NULL;
    }
    yaml_emitter_set_output(&out.emitter, take_output, &out);
    yaml_emitter_set_unicode(&out.emitter, 1);
    yaml_emitter_set_width(&out.emitter, -1);

    billow_scene defaults = billow_scene_defaults();
    yaml_event_t event;
    emit(&out, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&out, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    write_mapping(&out, scene_keys, scene, &defaults, false);
    emit(&out, &event, yaml_document_end_event_initialize(&event, 1));
    emit(&out, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&out.emitter);
    if (!out.failed && reads_back(out.text, error))
        return out.text;
    free(out.text);
    return NULL;
}

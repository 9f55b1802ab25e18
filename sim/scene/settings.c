/* "key=value" settings, as edits to a scene's YAML.
 *
 * Aliases share nodes, so an edit copies the nodes on its path and changes only the copies. */
#include "base/fail.h"
#include "scene/source.h"
#include "scene/words.h"

enum { MAX_SETTINGS = 1000 };

typedef struct edit {
    source *from;
    int setting;            /* Its index. */
    int value;              /* Its node, which also stands for the setting in messages. */
    const char *rest, *end; /* The part of the key that is still to follow. */
} edit;

/* Functions that return a node return 0 on failure. */
static int edit_value(edit *change, int node, const billow_key *key, const key_path *path);

static int no_memory(const edit *change)
{
    return fail(change->from->error, BILLOW_OUT_OF_MEMORY, "no memory for a setting");
}

static int marked(const edit *change, int node)
{
    if (!node)
        return no_memory(change);
    node_at(change->from, node)->start_mark = setting_mark(change->setting);
    return node;
}

static int new_scalar(const edit *change, const char *text)
{
    return marked(change,
                  yaml_document_add_scalar(&change->from->document, NULL, (const yaml_char_t *)text,
                                           -1, YAML_PLAIN_SCALAR_STYLE));
}

/* An empty mapping or sequence, which messages place where `original` is, if there is one. */
static int new_like(const edit *change, yaml_node_type_t type, int original)
{
    yaml_document_t *document = &change->from->document;
    int node =
        marked(change, type == YAML_MAPPING_NODE ? yaml_document_add_mapping(document, NULL, 0)
                                                 : yaml_document_add_sequence(document, NULL, 0));
    if (node && original)
        node_at(change->from, node)->start_mark = node_at(change->from, original)->start_mark;
    return node;
}

/* A copy of `mapping` in which `name` has `value`. */
static int with_pair(const edit *change, int mapping, const char *name, int value)
{
    source *from = change->from;
    int key = new_scalar(change, name);
    int copy = new_like(change, YAML_MAPPING_NODE, mapping);
    bool ok = key && copy && yaml_document_append_mapping_pair(&from->document, copy, key, value);
    for (int index = 0; ok && index < node_length(from, mapping); index++) {
        yaml_node_pair_t pair = node_pair(from, mapping, index);
        const char *text = node_text(from, pair.key);
        if (!text || !same_word(text, name))
            ok = yaml_document_append_mapping_pair(&from->document, copy, pair.key, pair.value);
    }
    return ok ? copy : no_memory(change);
}

/* A copy of `sequence` with `value` at `place`, which may be its end. A null removes the item. */
static int with_item(const edit *change, int sequence, int place, int value)
{
    source *from = change->from;
    int copy = new_like(change, YAML_SEQUENCE_NODE, sequence);
    bool ok = copy;
    for (int index = 0; ok && (index < node_length(from, sequence) || index == place); index++) {
        if (index == place && node_is_null(from, value))
            continue;
        int item = index == place ? value : node_item(from, sequence, index);
        ok = yaml_document_append_sequence_item(&from->document, copy, item);
    }
    return ok ? copy : no_memory(change);
}

/* Takes the next part of the key. Both emitters.0.radius and emitters[0].radius have three. */
static key_path next_name(edit *change)
{
    key_path name = {""};
    int length = (int)strcspn(change->rest, ".[]=");
    int trimmed = length;
    while (trimmed > 0 && change->rest[trimmed - 1] == ' ')
        trimmed--;
    append(name.text, sizeof name.text, "%.*s", trimmed, change->rest);
    change->rest += length;
    change->rest += strspn(change->rest, ".[] ");
    return name;
}

/* A value of the wrong kind stays as it is, for the reader to refuse. */
static int edit_section(edit *change, int node, const billow_key *table, const key_path *path)
{
    source *from = change->from;
    if (change->rest >= change->end)
        return change->value;
    if (node_is_blank(from, node))
        node = 0;
    if (node_text(from, node) && key_takes_one_word(table)) {
        node = with_pair(change, 0, table->name, node);
        if (!node)
            return 0;
    }
    if (node && !node_is(from, node, YAML_MAPPING_NODE))
        return node;

    key_path name = next_name(change);
    const billow_key *key = key_find(table, name.text);
    if (!key)
        return source_fail_unknown_key(from, change->value, path, name.text, table);
    key_path inner = path_to_key(path, key->name);
    int value = edit_value(change, node_find(from, node, key->name), key, &inner);
    return value ? with_pair(change, node, key->name, value) : 0;
}

/* The place that `name` means in a list: an index, an item's name, or "+" for the end. Else -1. */
static int find_item(source *from, int list, const char *name)
{
    int count = node_length(from, list);
    size_t length = strlen(name);
    if (strcmp(name, "+") == 0)
        return count;
    if (length > 0 && length < 9 && strspn(name, "0123456789") == length) {
        int index = (int)strtol(name, NULL, 10);
        return index <= count ? index : -1;
    }
    for (int index = 0; index < count; index++) {
        const char *text = node_text(from, node_find(from, node_item(from, list, index), "name"));
        if (text && strcmp(text, name) == 0)
            return index;
    }
    return -1;
}

static int edit_list(edit *change, int node, const billow_key *list, const key_path *path)
{
    source *from = change->from;
    if (node_is_blank(from, node))
        node = 0;
    if (node && !node_is(from, node, YAML_SEQUENCE_NODE))
        return node;
    key_path name = next_name(change);
    int count = node_length(from, node);
    int place = find_item(from, node, name.text);

    /* A slip of one in an index must not quietly add an item, so only a whole one may be new. */
    if (place < 0 || (place == count && change->rest < change->end))
        return source_fail(from, change->value, path,
                           "no item '%s'. The list has %d, counted from 0; add one with %s.+={...}",
                           name.text, count, path->text);
    key_path inner = path_to_item(path, place);
    int item = place < count ? node_item(from, node, place) : 0;
    int value = edit_section(change, item, list->keys, &inner);
    return value ? with_item(change, node, place, value) : 0;
}

static int edit_component(edit *change, int node, const key_path *path)
{
    static const char *const components[] = {"0", "1", "2", "x", "y", "z", NULL};
    source *from = change->from;
    int component = word_index(components, next_name(change).text);
    if (component < 0 || change->rest < change->end)
        return source_fail(from, change->value, path, "its components are 0, 1, 2 or x, y, z");
    if (!node_is(from, node, YAML_SEQUENCE_NODE) || node_length(from, node) != 3)
        return source_fail(from, change->value, path,
                           "the scene does not list its components; set all three as [x, y, z]");
    return with_item(change, node, component % 3, change->value);
}

static int edit_value(edit *change, int node, const billow_key *key, const key_path *path)
{
    if (change->rest >= change->end)
        return change->value;
    if (key->type == BILLOW_KEY_LIST)
        return edit_list(change, node, key, path);
    if (key->keys)
        return edit_section(change, node, key->keys, path);
    if (key_number_count(key) == 3)
        return edit_component(change, node, path);
    return source_fail(change->from, change->value, path, "holds one value, and has no keys");
}

static bool apply(source *from, int setting)
{
    const char *text = from->settings[setting];
    edit change = {from, setting, .rest = text + strspn(text, " "), .end = strchr(text, '=')};
    if (!change.end || change.end == change.rest || !change.end[1 + strspn(change.end + 1, " ")])
        return fail(from->error, BILLOW_BAD_INPUT,
                    "setting '%.200s': expected KEY=VALUE, as in domain.resolution=64", text);
    change.value = source_import(from, change.end + 1, setting);
    if (change.value == 0)
        change.value = new_scalar(&change, "");
    if (change.value <= 0)
        return false;
    from->root = edit_section(&change, from->root, scene_keys, &(key_path){""});
    return from->root != 0;
}

bool source_apply_settings(source *from)
{
    int count = 0;
    while (from->settings && from->settings[count])
        count++;
    if (count > MAX_SETTINGS)
        return fail(from->error, BILLOW_BAD_INPUT, "more than the limit of %d settings",
                    MAX_SETTINGS);
    for (int setting = 0; setting < count; setting++)
        if (!apply(from, setting))
            return false;
    return true;
}

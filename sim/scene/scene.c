/* Walking a scene by its table of keys: defaults, lists, copies. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "scene/keys.h"
#include "scene/words.h"

/* --- Keys --- */

const billow_key *billow_scene_keys(void)
{
    return scene_keys;
}

void *billow_key_value(const billow_key *key, const void *owner)
{
    return (char *)owner + key->offset;
}

bool billow_key_applies(const billow_key *table, const billow_key *key, const void *owner)
{
    if (!key->only)
        return true;
    unsigned choice = *(const unsigned *)billow_key_value(table, owner);
    if (choice >= 32 || !(key->only & WHEN(choice)))
        return false;
    const billow_shape *shape = owner;
    bool sizes_mesh =
        table == shape_keys && choice == BILLOW_MESH && key->offset == offsetof(billow_shape, size);
    return !sizes_mesh || shape->units == BILLOW_NO_UNITS;
}

const billow_key *key_find(const billow_key *table, const char *name)
{
    for (const billow_key *key = table; key->name; key++) {
        const billow_key *found = key->type == BILLOW_KEY_GROUP ? key_find(key->keys, name)
                                  : same_word(key->name, name)  ? key
                                                                : NULL;
        if (found)
            return found;
    }
    return NULL;
}

bool key_is_nested(const billow_key *key)
{
    return key->type == BILLOW_KEY_SECTION || key->type == BILLOW_KEY_GROUP;
}

bool key_takes_one_word(const billow_key *table)
{
    return table == side_keys || table == boundary_keys;
}

int key_number_count(const billow_key *key)
{
    if (key->type == BILLOW_KEY_VECTOR || key->type == BILLOW_KEY_COLOR)
        return 3;
    return key->type == BILLOW_KEY_NUMBER;
}

key_path path_to_key(const key_path *parent, const char *name)
{
    key_path path = *parent;
    append(path.text, sizeof path.text, "%s%s", *path.text ? "." : "", name);
    return path;
}

key_path path_to_item(const key_path *parent, int index)
{
    key_path path = *parent;
    append(path.text, sizeof path.text, ".%d", index);
    return path;
}

/* --- Defaults --- */

void keys_set_defaults(const billow_key *table, void *owner)
{
    for (const billow_key *key = table; key->name; key++) {
        void *value = billow_key_value(key, owner);
        if (key_is_nested(key))
            keys_set_defaults(key->keys, value);
        else if (key->type == BILLOW_KEY_INTEGER || key->type == BILLOW_KEY_CHOICE)
            *(int *)value = (int)key->initial[0];
        else if (key->type == BILLOW_KEY_SWITCH)
            *(bool *)value = key->initial[0] != 0;
        else if (key->type == BILLOW_KEY_NAME || key->type == BILLOW_KEY_PATH)
            *(char *)value = '\0';
        else
            memcpy(value, key->initial, (size_t)key_number_count(key) * sizeof(double));
    }
}

billow_scene billow_scene_defaults(void)
{
    billow_scene scene = {0};
    keys_set_defaults(scene_keys, &scene);
    return scene;
}

billow_emitter billow_emitter_defaults(void)
{
    billow_emitter emitter = {0};
    keys_set_defaults(emitter_keys, &emitter);
    emitter.density = 1;
    return emitter;
}

billow_obstacle billow_obstacle_defaults(void)
{
    billow_obstacle obstacle = {0};
    keys_set_defaults(obstacle_keys, &obstacle);
    return obstacle;
}

/* --- Lists --- */

static char *list_items(const billow_key *list, const void *owner)
{
    char *items;
    memcpy(&items, billow_key_value(list, owner), sizeof items);
    return items;
}

static void list_assign(const billow_key *list, void *owner, char *items, int count)
{
    memcpy(billow_key_value(list, owner), &items, sizeof items);
    memcpy((char *)owner + list->count_offset, &count, sizeof count);
}

int billow_list_count(const billow_key *list, const void *owner)
{
    return *(const int *)((const char *)owner + list->count_offset);
}

void *billow_list_item(const billow_key *list, const void *owner, int index)
{
    char *items = list_items(list, owner);
    if (!items || index < 0 || index >= billow_list_count(list, owner))
        return NULL;
    return items + (size_t)index * list->item_size;
}

/* Adds `more` items that hold the table's defaults. */
static bool list_extend(const billow_key *list, void *owner, int more, billow_error *error)
{
    int count = billow_list_count(list, owner);
    if (more == 0)
        return true;
    if (more < 0 || more > list->max - count)
        return fail(error, BILLOW_BAD_INPUT, "a scene holds from 0 to %d %s", (int)list->max,
                    list->name);
    char *items = realloc(list_items(list, owner), (size_t)(count + more) * list->item_size);
    if (!items)
        return fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the scene's %s", list->name);
    memset(items + (size_t)count * list->item_size, 0, (size_t)more * list->item_size);
    for (int index = count; index < count + more; index++)
        keys_set_defaults(list->keys, items + (size_t)index * list->item_size);
    list_assign(list, owner, items, count + more);
    return true;
}

static void free_lists(const billow_key *table, void *owner)
{
    for (const billow_key *key = table; key->name; key++) {
        if (key_is_nested(key))
            free_lists(key->keys, billow_key_value(key, owner));
        if (key->type != BILLOW_KEY_LIST)
            continue;
        for (int index = 0; index < billow_list_count(key, owner); index++)
            free_lists(key->keys, billow_list_item(key, owner, index));
        free(list_items(key, owner));
    }
}

void *list_add_as_read(const billow_key *list, void *owner, billow_error *error)
{
    if (!list_extend(list, owner, 1, error))
        return NULL;
    int index = billow_list_count(list, owner) - 1;
    void *item = billow_list_item(list, owner, index);
    if (list->keys == probe_keys) {
        billow_probe *probe = item;
        append(probe->name, sizeof probe->name, "probe%d", index);
    } else if (list->keys == keyframe_keys) {
        *(billow_keyframe *)item = keyframe_before(owner, index);
    }
    return item;
}

billow_keyframe keyframe_before(const billow_shape *shape, int index)
{
    if (index > 0)
        return shape->keyframes[index - 1];
    billow_keyframe start = {.strength = 1};
    memcpy(start.center, shape->center, sizeof start.center);
    memcpy(start.rotation, shape->rotation, sizeof start.rotation);
    return start;
}

/* Deleting a probe can leave a later one with the name that the next would get. */
static void rename_last_probe(billow_scene *scene)
{
    billow_probe *last = &scene->probes[scene->probe_count - 1];
    int number = scene->probe_count;
    for (const billow_probe *other = scene->probes; other < last;) {
        if (strcmp(other++->name, last->name) != 0)
            continue;
        *last->name = '\0';
        append(last->name, sizeof last->name, "probe%d", number++);
        other = scene->probes;
    }
}

void *billow_list_add(const billow_key *list, void *owner, billow_error *error)
{
    void *item = list_add_as_read(list, owner, error);
    if (!item)
        return NULL;
    if (list->keys == emitter_keys)
        *(billow_emitter *)item = billow_emitter_defaults();
    else if (list->keys == probe_keys)
        rename_last_probe(owner);
    else if (list->keys == keyframe_keys && billow_list_count(list, owner) > 1)
        ((billow_keyframe *)item)->time += 1;
    return item;
}

void billow_list_remove(const billow_key *list, void *owner, int index)
{
    char *item = billow_list_item(list, owner, index);
    if (!item)
        return;
    int left = billow_list_count(list, owner) - 1;
    free_lists(list->keys, item);
    memmove(item, item + list->item_size, (size_t)(left - index) * list->item_size);
    list_assign(list, owner, list_items(list, owner), left);
}

billow_emitter *billow_scene_add_emitter(billow_scene *scene, billow_error *error)
{
    return billow_list_add(key_find(scene_keys, "emitters"), scene, error);
}

billow_obstacle *billow_scene_add_obstacle(billow_scene *scene, billow_error *error)
{
    return billow_list_add(key_find(scene_keys, "obstacles"), scene, error);
}

void billow_scene_remove_emitter(billow_scene *scene, int index)
{
    billow_list_remove(key_find(scene_keys, "emitters"), scene, index);
}

void billow_scene_remove_obstacle(billow_scene *scene, int index)
{
    billow_list_remove(key_find(scene_keys, "obstacles"), scene, index);
}

/* --- Whole scenes --- */

/* Gives a bytewise copy lists of its own. After a failure, which clears `ok`, the lists that
 * remain come out empty, so that the copy can be freed. */
static void own_lists(const billow_key *table, void *owner, bool *ok, billow_error *error)
{
    for (const billow_key *key = table; key->name; key++) {
        if (key_is_nested(key))
            own_lists(key->keys, billow_key_value(key, owner), ok, error);
        if (key->type != BILLOW_KEY_LIST)
            continue;
        const char *shared = list_items(key, owner);
        int count = billow_list_count(key, owner);
        list_assign(key, owner, NULL, 0);
        if (*ok && count > 0 && !shared)
            *ok = fail(error, BILLOW_BAD_INPUT, "%s: the list is NULL", key->name);
        *ok = *ok && list_extend(key, owner, count, error);
        if (!*ok || count <= 0)
            continue;
        memcpy(list_items(key, owner), shared, (size_t)count * key->item_size);
        for (int index = 0; index < count; index++)
            own_lists(key->keys, billow_list_item(key, owner, index), ok, error);
    }
}

billow_scene *billow_scene_copy(const billow_scene *scene, billow_error *error)
{
    billow_scene *copy = malloc(sizeof *copy);
    if (!copy) {
        fail(error, BILLOW_OUT_OF_MEMORY, "no memory for a scene");
        return NULL;
    }
    *copy = *scene;
    bool ok = true;
    own_lists(scene_keys, copy, &ok, error);
    if (ok)
        return copy;
    billow_scene_free(copy);
    return NULL;
}

void billow_scene_free(billow_scene *scene)
{
    if (scene)
        free_lists(scene_keys, scene);
    free(scene);
}

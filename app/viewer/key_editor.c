/* Widgets made from the table of scene keys, so that a new key appears in the panel by itself. */
#include <stdio.h>
#include <string.h>

#include "panel.h"

static bool edit_table(viewer *v, const billow_key *table, void *owner);

/* Change per pixel dragged: a share of a narrow range, or else of the value's own size. */
static double drag_speed(const billow_key *key, const double *values, int count)
{
    if (key->max - key->min <= 720)
        return key->max > 0.1 ? (key->max - key->min) / 500 : fabs(values[0]) / 100;
    double size = 0;
    for (int i = 0; i < count; i++)
        size = fmax(size, isfinite(values[i]) ? fabs(values[i]) : 0);
    bool is_diffusion = key->unit && strcmp(key->unit, "m²/s") == 0;
    return (size > 0 ? size : is_diffusion ? 1e-4 : 1) / 150;
}

static bool edit_value(const billow_key *key, void *value)
{
    int count = key->type == BILLOW_KEY_VECTOR ? 3 : 1;
    switch (key->type) {
    case BILLOW_KEY_NUMBER:
    case BILLOW_KEY_VECTOR:
        return gui_numbers(key->name, value, count, drag_speed(key, value, count), key->min,
                           key->max);
    case BILLOW_KEY_INTEGER:
        return gui_integer(key->name, value, (int)key->min, (int)key->max);
    case BILLOW_KEY_COLOR:
        return gui_color(key->name, value);
    case BILLOW_KEY_SWITCH:
        return gui_checkbox(key->name, value);
    case BILLOW_KEY_CHOICE:
        return gui_choice(key->name, value, key->choices, NULL);
    default:
        return gui_text_field(key->name, value,
                              key->type == BILLOW_KEY_NAME ? BILLOW_NAME_SIZE : BILLOW_PATH_SIZE);
    }
}

static void explain(const billow_key *key)
{
    char hint[512];
    bool has_unit = key->unit && *key->unit;
    snprintf(hint, sizeof hint, "%s%s%s", key->help, has_unit ? "\nUnit: " : "",
             has_unit ? key->unit : "");
    gui_hint(hint);
}

static void add_item(viewer *v, const billow_key *list, void *owner)
{
    const void *items = billow_key_value(list, owner);
    billow_error error;
    if (items == &v->document.scene->emitters)
        viewer_add_emitter(v);
    else if (items == &v->document.scene->obstacles)
        viewer_add_obstacle(v, NULL);
    else if (!billow_list_add(list, owner, &error))
        viewer_say(v, "%s", error.message);
}

/* NOLINTBEGIN(misc-no-recursion): it goes as deep as the table of keys. */

static bool edit_list(viewer *v, const billow_key *list, void *owner)
{
    bool changed = false;
    for (int i = 0; i < billow_list_count(list, owner); i++) {
        void *item = billow_list_item(list, owner, i);
        char label[BILLOW_NAME_SIZE + 16];
        bool named = list->keys[0].type == BILLOW_KEY_NAME;
        snprintf(label, sizeof label, "%d %s", i,
                 named ? (char *)billow_key_value(list->keys, item) : "");
        if (!gui_node(label, i))
            continue;
        changed |= edit_table(v, list->keys, item);
        if (gui_button("Remove")) {
            billow_list_remove(list, owner, i);
            v->pointer.shape = -1;
            changed = true;
        }
        gui_end_node();
    }
    if (gui_button("Add")) {
        add_item(v, list, owner);
        changed = true;
    }
    return changed;
}

static bool edit_contents(viewer *v, const billow_key *key, void *owner)
{
    return key->type == BILLOW_KEY_LIST ? edit_list(v, key, owner)
                                        : edit_table(v, key->keys, billow_key_value(key, owner));
}

static bool edit_table(viewer *v, const billow_key *table, void *owner)
{
    bool changed = false;
    for (const billow_key *key = table; key->name; key++) {
        if (key->type == BILLOW_KEY_SHORTHAND || !billow_key_applies(table, key, owner))
            continue;
        if (key->type == BILLOW_KEY_GROUP) {
            changed |= edit_contents(v, key, owner);
        } else if (!key->keys) {
            changed |= edit_value(key, billow_key_value(key, owner));
            explain(key);
        } else if (gui_node(key->name, (int)(key - table))) {
            changed |= edit_contents(v, key, owner);
            gui_end_node();
        }
    }
    return changed;
}

/* NOLINTEND(misc-no-recursion) */

void key_editor_draw(viewer *v)
{
    billow_scene *scene = v->document.scene;
    for (const billow_key *key = billow_scene_keys(); key->name; key++) {
        if (!key->keys || !gui_header(key->name, false))
            continue;
        const void *section = billow_key_value(key, scene);
        gui_push_id((int)key->offset);
        if (edit_contents(v, key, scene))
            document_edited(v, section != &scene->look && section != &scene->camera);
        gui_pop_id();
    }
}

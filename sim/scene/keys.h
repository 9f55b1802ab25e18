/* The tables of scene keys. They drive reading, settings, checking, saving, the viewer's panel and
 * the reference page, so a new key takes one struct member and one row. */
#ifndef KEYS_H
#define KEYS_H

#include "billow/scene.h"

/* A row is {"name", TYPE(owner, member, ...), .help = "A sentence."}. */
#define MEMBER(kind, owner, member) .type = BILLOW_KEY_##kind, .offset = offsetof(owner, member)
#define RANGE(units, low, high, ...) \
    .unit = (units), .min = (low), .max = (high), .initial = {__VA_ARGS__}

/* These take the unit, the least and greatest value, and the default. */
#define NUMBER(owner, member, ...) MEMBER(NUMBER, owner, member), RANGE(__VA_ARGS__)
#define INTEGER(owner, member, ...) MEMBER(INTEGER, owner, member), RANGE(__VA_ARGS__)
#define VECTOR(owner, member, ...) MEMBER(VECTOR, owner, member), RANGE(__VA_ARGS__)

#define COLOR(owner, member, red, green, blue) \
    MEMBER(COLOR, owner, member), RANGE("", 0, 1, red, green, blue), .uniform = true
#define SWITCH(owner, member, on) MEMBER(SWITCH, owner, member), .initial = {on}
#define CHOICE(owner, member, names, first) \
    MEMBER(CHOICE, owner, member), .choices = (names), .initial = {first}
#define SECTION(owner, member, table) MEMBER(SECTION, owner, member), .keys = (table)
#define LIST(owner, member, count, table, most)                                           \
    MEMBER(LIST, owner, member), .count_offset = offsetof(owner, count), .keys = (table), \
                                 .item_size = sizeof *((owner *)0)->member, .max = (most)

/* For `.only`. */
#define WHEN(choice) (1U << (choice))

extern const billow_key scene_keys[], boundary_keys[], side_keys[], fluid_keys[], solver_keys[];
extern const billow_key shape_keys[], keyframe_keys[], emitter_keys[], obstacle_keys[];
extern const billow_key probe_keys[], camera_keys[], look_keys[];

/* The key called `name` in a table or in its groups, or NULL. */
const billow_key *key_find(const billow_key *table, const char *name);

/* Whether it is a section or a group. */
bool key_is_nested(const billow_key *key);

/* Whether one word may stand for a section, as the value of its first key: "all: open". */
bool key_takes_one_word(const billow_key *table);

/* Gives every key of the table its default, and leaves its lists alone. */
void keys_set_defaults(const billow_key *table, void *owner);

/* How many doubles the key's value holds. */
int key_number_count(const billow_key *key);

/* Adds an item that holds what a file gets for the keys that it leaves out. */
void *list_add_as_read(const billow_key *list, void *owner, billow_error *error);

/* What the keyframe at `index` carries over. */
billow_keyframe keyframe_before(const billow_shape *shape, int index);

/* Where a value lies in a scene, such as "emitters.0.radius". */
typedef struct key_path {
    char text[160];
} key_path;

key_path path_to_key(const key_path *parent, const char *name);
key_path path_to_item(const key_path *parent, int index);

#endif

/* A scene's YAML as a tree of nodes that know where they came from. Nodes are named by libyaml's
 * numbers, and 0 is a value that was left out. */
#ifndef SOURCE_H
#define SOURCE_H

#include <yaml.h>

#include "scene/keys.h"

enum { SOURCE_MAX_BYTES = 16 << 20, SOURCE_MAX_NESTING = 32 };

#define NO_BREAK_SPACE "\xc2\xa0"

typedef struct source {
    const char *label;           /* Starts each message: the file's name. */
    const char *path;            /* Of the file, or NULL for text that has none. */
    const char *const *settings; /* NULL-terminated, or NULL. */
    billow_error *error;
    yaml_document_t document;
    int root;
} source;

/* Builds the tree, within the limits on nesting, aliases and values. Close it even on failure. */
bool source_open(source *from, const char *text, size_t size);
void source_close(source *from);

/* Adds the YAML value of a setting to the document, unattached. Negative on failure. */
int source_import(source *from, const char *text, int setting);

/* Changes the tree as the settings say. */
bool source_apply_settings(source *from);

/* Fills a scene that holds the defaults. */
bool source_read(source *from, billow_scene *scene);

/* Pointers to nodes last until the next node is added. */
yaml_node_t *node_at(source *from, int node);
bool node_is(source *from, int node, yaml_node_type_t type);
bool node_is_null(source *from, int node);
bool node_is_blank(source *from, int node); /* Null, or empty text. */

/* NULL unless it is a scalar. */
const char *node_text(source *from, int node);

/* Items of a sequence, or pairs of a mapping. */
int node_length(source *from, int node);
int node_item(source *from, int sequence, int index);
yaml_node_pair_t node_pair(source *from, int mapping, int index);

/* The value of a key in a mapping, or in those that it merges with "<<". */
int node_find(source *from, int mapping, const char *name);

/* The place of a node that a setting made. */
yaml_mark_t setting_mark(int setting);

/* These fail with "where: path: message", where is a file and line or a setting. */
__attribute__((format(printf, 4, 5))) bool source_fail(source *from, int node, const key_path *path,
                                                       const char *format, ...);
bool source_fail_at(source *from, yaml_mark_t mark, const char *subject, const char *message);
bool source_fail_unknown_key(source *from, int node, const key_path *path, const char *name,
                             const billow_key *table);

/* The node that `path` leads to, or the last one on the way there. */
int source_locate(source *from, const key_path *path);

#endif

/* Finding nodes, and saying where they lie. */
#include "scene/source.h"

#include <stdarg.h>
#include <stdint.h>

#include "base/fail.h"
#include "scene/words.h"

/* A node from a setting has this for its line, and the setting's index for its column. */
static const size_t from_setting = SIZE_MAX;

/* --- Nodes --- */

yaml_node_t *node_at(source *from, int node)
{
    return yaml_document_get_node(&from->document, node);
}

bool node_is(source *from, int node, yaml_node_type_t type)
{
    return node > 0 && node_at(from, node)->type == type;
}

const char *node_text(source *from, int node)
{
    if (!node_is(from, node, YAML_SCALAR_NODE))
        return NULL;
    return (const char *)node_at(from, node)->data.scalar.value;
}

bool node_is_null(source *from, int node)
{
    static const char *const nulls[] = {"null", "~", NULL};
    const char *text = node_text(from, node);
    return node == 0 || (text && word_index(nulls, text) >= 0 &&
                         node_at(from, node)->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
}

bool node_is_blank(source *from, int node)
{
    const char *text = node_text(from, node);
    return node_is_null(from, node) || (text && !*text);
}

int node_length(source *from, int node)
{
    const yaml_node_t *at = node_at(from, node);
    if (node_is(from, node, YAML_SEQUENCE_NODE))
        return (int)(at->data.sequence.items.top - at->data.sequence.items.start);
    if (node_is(from, node, YAML_MAPPING_NODE))
        return (int)(at->data.mapping.pairs.top - at->data.mapping.pairs.start);
    return 0;
}

int node_item(source *from, int sequence, int index)
{
    return node_at(from, sequence)->data.sequence.items.start[index];
}

yaml_node_pair_t node_pair(source *from, int mapping, int index)
{
    return node_at(from, mapping)->data.mapping.pairs.start[index];
}

int node_find(source *from, int mapping, const char *name)
{
    for (int depth = 0; depth < SOURCE_MAX_NESTING && node_is(from, mapping, YAML_MAPPING_NODE);
         depth++) {
        int merged = 0;
        for (int index = 0; index < node_length(from, mapping); index++) {
            yaml_node_pair_t pair = node_pair(from, mapping, index);
            const char *key = node_text(from, pair.key);
            if (key && same_word(key, name))
                return pair.value;
            if (key && same_word(key, "<<"))
                merged = pair.value;
        }
        mapping = merged;
    }
    return 0;
}

yaml_mark_t setting_mark(int setting)
{
    return (yaml_mark_t){.line = from_setting, .column = (size_t)setting};
}

int source_locate(source *from, const key_path *path)
{
    int node = from->root;
    for (const char *rest = path->text; *rest; rest += *rest == '.') {
        key_path name = {""};
        size_t length = strcspn(rest, ".");
        memcpy(name.text, rest, length);
        rest += length;
        long index = strtol(name.text, NULL, 10);
        int next = node_find(from, node, name.text);
        if (node_is(from, node, YAML_SEQUENCE_NODE) && index < node_length(from, node))
            next = node_item(from, node, (int)index);
        if (!next && node_find(from, node, "all"))
            next = node_find(from, node, "all");
        if (!next)
            break;
        node = next;
    }
    return node;
}

/* --- Messages --- */

bool source_fail_at(source *from, yaml_mark_t mark, const char *subject, const char *message)
{
    const char *colon = *subject ? ": " : "";
    if (mark.line == from_setting)
        return fail(from->error, BILLOW_BAD_INPUT, "setting '%.200s': %s%s%s",
                    from->settings[mark.column], subject, colon, message);
    return fail(from->error, BILLOW_BAD_INPUT, "%s:%zu: %s%s%s", from->label, mark.line + 1,
                subject, colon, message);
}

bool source_fail(source *from, int node, const key_path *path, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (strstr(message, NO_BREAK_SPACE))
        append(message, sizeof message, " (the text holds a no-break space; use a plain one)");
    return source_fail_at(from, node ? node_at(from, node)->start_mark : (yaml_mark_t){0},
                          path->text, message);
}

static void offer_keys(suggestion *hint, const billow_key *table)
{
    for (const billow_key *key = table; key->name; key++) {
        if (key->type == BILLOW_KEY_GROUP)
            offer_keys(hint, key->keys);
        else if (key_find(table, key->name) == key)
            suggestion_offer(hint, key->name);
    }
}

bool source_fail_unknown_key(source *from, int node, const key_path *path, const char *name,
                             const billow_key *table)
{
    if (*name >= '0' && *name <= '9')
        return source_fail(from, node, path,
                           "stray '%.60s' after a comma; write decimals with a point, as in 0.5",
                           name);
    if (strpbrk(name, ":="))
        return source_fail(from, node, path,
                           "cannot read '%.60s'; put a colon and a space between key and value",
                           name);
    for (const billow_key *section = table; section->name; section++)
        if (section->type == BILLOW_KEY_SECTION && section->keys != side_keys &&
            key_find(section->keys, name))
            return source_fail(from, node, path, "the key '%s' belongs under '%s'", name,
                               section->name);
    suggestion hint = {.wrong = name};
    offer_keys(&hint, table);
    return source_fail(from, node, path, "unknown key '%.60s'; did you mean '%s'? The keys are %s",
                       name, hint.nearest, hint.all);
}

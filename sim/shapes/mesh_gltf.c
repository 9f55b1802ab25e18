/* Counts a glTF file's triangles from its JSON alone. JSON is YAML, so the scene's parser reads it.
 * Whatever is amiss counts as no triangles, and is left for assimp to judge. */
#include <stdlib.h>

#include "base/os.h"
#include "scene/source.h"
#include "shapes/mesh.h"

enum { GLB_HEADER = 20, LONGEST_NAME = 16, DEEPEST_NODE = 256 };
enum { TRIANGLES = 4, STRIP, FAN }; /* A primitive's modes. */

typedef struct gltf {
    source json;
    int nodes, meshes, accessors;
    int visits_left; /* Bounds the work, as the nodes of a damaged file may form a loop. */
    uint64_t triangles;
} gltf;

/* Copies a string's first letters. Only keys matter, and a value may hold a whole buffer. */
static char *copy_string(FILE *stream, char *to)
{
    const char *full = to + LONGEST_NAME;
    for (int c = getc_unlocked(stream); c != '"' && c != EOF; c = getc_unlocked(stream)) {
        if (c == '\\')
            getc_unlocked(stream);
        else if (to < full && c >= 'A' && c <= 'z')
            *to++ = (char)c;
    }
    *to++ = '"';
    return to;
}

/* The JSON without white space or long strings, or NULL. Free it. */
static char *read_outline(FILE *stream, size_t *size)
{
    bool is_glb = fgetc(stream) == 'g';
    char *text = malloc(SOURCE_MAX_BYTES + LONGEST_NAME + 2), *end = text;
    if (!text || !os_seek(stream, is_glb ? GLB_HEADER : 0)) {
        free(text);
        return NULL;
    }
    int depth = 0;
    for (int c = getc_unlocked(stream); c != EOF && end < text + SOURCE_MAX_BYTES;
         c = getc_unlocked(stream)) {
        if (c > ' ')
            *end++ = (char)c;
        if (c == '"')
            end = copy_string(stream, end);
        depth += (c == '{') - (c == '}');
        if (c == '}' && depth == 0)
            break;
    }
    *end = '\0';
    *size = (size_t)(end - text);
    return text;
}

static int member(gltf *file, int object, const char *name)
{
    return node_find(&file->json, object, name);
}

static long number(gltf *file, int value, long otherwise)
{
    const char *text = node_text(&file->json, value);
    return text ? strtol(text, NULL, 10) : otherwise;
}

/* 0 past either end of the array. */
static int item(gltf *file, int array, long index)
{
    bool exists = node_is(&file->json, array, YAML_SEQUENCE_NODE) && index >= 0 &&
                  index < node_length(&file->json, array);
    return exists ? node_item(&file->json, array, (int)index) : 0;
}

/* The item that a value of the file points to. */
static int follow(gltf *file, int array, int index)
{
    return item(file, array, number(file, index, -1));
}

static uint64_t triangles_in_primitive(gltf *file, int primitive)
{
    int indices = member(file, primitive, "indices");
    int positions = member(file, member(file, primitive, "attributes"), "POSITION");
    int accessor = follow(file, file->accessors, indices ? indices : positions);
    long corners = number(file, member(file, accessor, "count"), 0);
    long mode = number(file, member(file, primitive, "mode"), TRIANGLES);
    if (corners < 3 || mode < TRIANGLES || mode > FAN)
        return 0;
    return mode == TRIANGLES ? corners / 3 : corners - 2;
}

static bool goes_on(gltf *file)
{
    return file->triangles <= BILLOW_MAX_TRIANGLES && file->visits_left-- > 0;
}

/* A mesh counts once for each node that shows it. */
static void count_nodes(gltf *file, int indices, int depth)
{
    for (int i = 0; item(file, indices, i) && depth < DEEPEST_NODE && goes_on(file); i++) {
        int node = follow(file, file->nodes, item(file, indices, i));
        int shown = follow(file, file->meshes, member(file, node, "mesh"));
        int primitives = member(file, shown, "primitives");
        for (int j = 0; item(file, primitives, j) && goes_on(file); j++)
            file->triangles += triangles_in_primitive(file, item(file, primitives, j));
        count_nodes(file, member(file, node, "children"), depth + 1);
    }
}

uint64_t gltf_triangles(FILE *stream)
{
    gltf file = {.json.label = "glTF", .visits_left = 1000000};
    size_t size = 0;
    char *text = read_outline(stream, &size);
    if (text && source_open(&file.json, text, size)) {
        int root = file.json.root;
        file.nodes = member(&file, root, "nodes");
        file.meshes = member(&file, root, "meshes");
        file.accessors = member(&file, root, "accessors");
        long chosen = number(&file, member(&file, root, "scene"), 0);
        int scene = item(&file, member(&file, root, "scenes"), chosen);
        count_nodes(&file, member(&file, scene, "nodes"), 0);
    }
    source_close(&file.json);
    free(text);
    return file.triangles;
}

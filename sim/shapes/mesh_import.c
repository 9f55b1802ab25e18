/* Reading a mesh's triangles through assimp. */
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/fail.h"
#include "base/os.h"
#include "scene/words.h"
#include "shapes/mesh.h"

enum { MAX_FILE_BYTES = 2000 << 20 };

static const char too_many[] = "it has more than the limit of 10,000,000 triangles";

typedef struct file_format {
    const char *suffix;
    billow_up_axis up;
    uint64_t (*triangles)(FILE *stream);
    const char *(*fault)(const char *data, size_t size); /* NULL if assimp finds them all. */
    bool opens_others;                                   /* It may name files beside it. */
} file_format;

static const file_format formats[] = {
    {"stl", BILLOW_Z_UP, stl_triangles, stl_fault, false},
    {"ply", BILLOW_Z_UP, ply_triangles, ply_fault, false},
    {"obj", BILLOW_Y_UP, obj_triangles, obj_fault, false},
    {"glb", BILLOW_Y_UP, gltf_triangles, NULL, false},
    {"gltf", BILLOW_Y_UP, gltf_triangles, NULL, true},
};

/* x' = at * (x, y, z, 1). */
typedef struct transform {
    double at[3][4];
} transform;

/* The first pass over the file's nodes measures, and the second, with `corners`, stores. */
typedef struct gathering {
    const struct aiScene *scene;
    double lower[3], upper[3];
    int64_t triangles;
    bool finite;
    mesh_vector *corners;
    double longest_side;
} gathering;

const embedded_file *mesh_builtin(const char *file)
{
    static const char prefix[] = "builtin:";
    char name[128] = "meshes/";
    if (strncmp(file, prefix, strlen(prefix)) != 0)
        return NULL;
    append(name, sizeof name, "%s", file + strlen(prefix));
    return embedded_find(embedded_assets, name);
}

static bool refuse(billow_error *error, const char *file, const char *fault)
{
    return fail(error, BILLOW_BAD_INPUT, "cannot use the mesh %s: %s", file, fault);
}

bool mesh_no_memory(billow_error *error, const char *file)
{
    return fail(error, BILLOW_OUT_OF_MEMORY, "no memory for the mesh %s", file);
}

/* --- The file --- */

static const file_format *format_of(const char *file)
{
    const char *dot = strrchr(file, '.');
    for (size_t index = 0; dot && index < sizeof formats / sizeof *formats; index++)
        if (same_word(formats[index].suffix, dot + 1))
            return &formats[index];
    return NULL;
}

/* assimp keeps the reason for a failure in one global string, so threads take turns. */
static const struct aiScene *import(const char *file, const file_format *format, const char *data,
                                    size_t size, billow_error *error)
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&turn);
    const struct aiScene *scene =
        format->opens_others ? aiImportFile(file, 0)
                             : aiImportFileFromMemory(data, (unsigned)size, 0, format->suffix);
    if (!scene && strstr(aiGetErrorString(), "bad_alloc"))
        mesh_no_memory(error, file);
    else if (!scene)
        fail(error, BILLOW_BAD_INPUT, "cannot use the mesh %s: it is damaged or cut short (%s)",
             file, aiGetErrorString());
    pthread_mutex_unlock(&turn);
    return scene;
}

static const struct aiScene *parse_bytes(const char *file, const file_format *format,
                                         const char *data, size_t size, billow_error *error)
{
    if (strncmp(data, "\xef\xbb\xbf", 3) == 0) {
        data += 3;
        size -= 3;
    }
    const char *fault = size == 0       ? "the file is empty"
                        : format->fault ? format->fault(data, size)
                                        : NULL;
    if (!fault)
        return import(file, format, data, size, error);
    refuse(error, file, fault);
    return NULL;
}

/* Spares reading a file into memory only to refuse it. */
static bool has_too_many_triangles(const char *file, const file_format *format)
{
    uint64_t size = os_file_size(file);
    FILE *stream = size > 0 && size <= MAX_FILE_BYTES ? fopen(file, "rbe") : NULL;
    if (!stream)
        return false;
    uint64_t count = format->triangles(stream);
    fclose(stream);
    return count > BILLOW_MAX_TRIANGLES;
}

static const struct aiScene *parse_file(const char *file, const file_format *format,
                                        billow_error *error)
{
    const embedded_file *builtin = mesh_builtin(file);
    if (builtin)
        return parse_bytes(file, format, builtin->data, builtin->size, error);
    if (has_too_many_triangles(file, format)) {
        refuse(error, file, too_many);
        return NULL;
    }
    size_t size;
    char *data = os_read_file(file, MAX_FILE_BYTES, &size, error);
    const struct aiScene *scene = data ? parse_bytes(file, format, data, size, error) : NULL;
    free(data);
    return scene;
}

/* What assimp's triangulation would trip over, or NULL. */
static const char *face_fault(const struct aiMesh *part, bool *has_polygons)
{
    for (unsigned index = 0; index < part->mNumVertices; index++) {
        const struct aiVector3D *vertex = part->mVertices ? &part->mVertices[index] : NULL;
        if (!vertex || !isfinite(vertex->x) || !isfinite(vertex->y) || !isfinite(vertex->z))
            return "a vertex is not a finite number (NaN or infinity)";
    }
    for (unsigned index = 0; index < part->mNumFaces; index++) {
        const struct aiFace *face = part->mFaces ? &part->mFaces[index] : NULL;
        if (!face || !face->mNumIndices || !face->mIndices)
            return "a face has no corners";
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= part->mNumVertices)
                return "a face names a vertex that does not exist";
        *has_polygons |= face->mNumIndices > 3;
    }
    return NULL;
}

/* Takes over `scene`, and returns it with polygons cut into triangles, or NULL. */
static const struct aiScene *triangulate(const struct aiScene *scene, const char *file,
                                         billow_error *error)
{
    const char *fault = scene->mRootNode ? NULL : "it holds no triangles";
    bool has_polygons = false;
    for (unsigned index = 0; !fault && index < scene->mNumMeshes; index++)
        fault = face_fault(scene->mMeshes[index], &has_polygons);
    if (fault)
        aiReleaseImport(scene);
    else if (has_polygons)
        scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
    if (!fault && scene)
        return scene;
    refuse(error, file, fault ? fault : "its polygons cannot be cut into triangles");
    return NULL;
}

/* --- Its triangles --- */

static transform compose(const transform *outer, const struct aiMatrix4x4 *m)
{
    const double inner[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                                {m->b1, m->b2, m->b3, m->b4},
                                {m->c1, m->c2, m->c3, m->c4},
                                {0, 0, 0, 1}};
    transform both = {{{0}}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 4; k++)
                both.at[row][column] += outer->at[row][k] * inner[k][column];
    return both;
}

static bool mirrors(const transform *place)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += place->at[0][i] * (place->at[1][(i + 1) % 3] * place->at[2][(i + 2) % 3] -
                                          place->at[1][(i + 2) % 3] * place->at[2][(i + 1) % 3]);
    return determinant < 0;
}

static void gather_corner(gathering *all, const transform *place, struct aiVector3D vertex,
                          int corner)
{
    for (int axis = 0; axis < 3; axis++) {
        const double *row = place->at[axis];
        double value = row[0] * vertex.x + row[1] * vertex.y + row[2] * vertex.z + row[3];
        if (all->corners) {
            double middle = (all->lower[axis] + all->upper[axis]) / 2;
            all->corners[3 * all->triangles + corner].at[axis] =
                (float)((value - middle) / all->longest_side);
        } else {
            all->finite &= fabs(value) < 1e30;
            all->lower[axis] = value < all->lower[axis] ? value : all->lower[axis];
            all->upper[axis] = value > all->upper[axis] ? value : all->upper[axis];
        }
    }
}

static void gather_node(gathering *all, const struct aiNode *node, const transform *parent)
{
    transform place = compose(parent, &node->mTransformation);
    bool mirrored = mirrors(&place);
    for (unsigned index = 0; index < node->mNumMeshes; index++) {
        if (node->mMeshes[index] >= all->scene->mNumMeshes || all->triangles > BILLOW_MAX_TRIANGLES)
            continue;
        const struct aiMesh *part = all->scene->mMeshes[node->mMeshes[index]];
        for (unsigned face = 0; face < part->mNumFaces; face++) {
            if (part->mFaces[face].mNumIndices != 3)
                continue;
            for (int corner = 0; corner < 3; corner++)
                gather_corner(all, &place, part->mVertices[part->mFaces[face].mIndices[corner]],
                              mirrored ? 2 - corner : corner);
            all->triangles++;
        }
    }
    for (unsigned child = 0; child < node->mNumChildren; child++)
        gather_node(all, node->mChildren[child], &place);
}

static bool gather(mesh *model, const struct aiScene *scene, billow_up_axis up, const char *file,
                   billow_error *error)
{
    static const transform to_z_up[] = {
        [BILLOW_X_UP] = {{{0, 0, -1, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}}},
        [BILLOW_Y_UP] = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}},
        [BILLOW_Z_UP] = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
    };
    gathering all = {
        scene, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, .finite = true};
    gather_node(&all, scene->mRootNode, &to_z_up[up]);
    for (int axis = 0; axis < 3; axis++)
        all.longest_side = fmax(all.longest_side, all.upper[axis] - all.lower[axis]);
    if (all.triangles == 0)
        return refuse(error, file, "it holds no triangles");
    if (all.triangles > BILLOW_MAX_TRIANGLES)
        return refuse(error, file, too_many);
    if (!all.finite)
        return refuse(error, file, "a vertex lies at NaN or beyond 1e30");
    if (all.longest_side == 0)
        return refuse(error, file, "all its vertices lie at one point");

    model->triangle_count = (int)all.triangles;
    model->longest_side = all.longest_side;
    for (int axis = 0; axis < 3; axis++)
        model->extent[axis] = (all.upper[axis] - all.lower[axis]) / (2 * all.longest_side);
    model->corners = all.corners = calloc(3 * (size_t)all.triangles, sizeof *all.corners);
    if (!all.corners)
        return mesh_no_memory(error, file);
    all.triangles = 0;
    gather_node(&all, scene->mRootNode, &to_z_up[up]);
    return true;
}

bool mesh_import(mesh *model, const billow_shape *form, billow_error *error)
{
    const file_format *format = format_of(form->file);
    if (!format)
        return refuse(error, form->file, "its name must end in .stl, .obj, .ply, .gltf or .glb");
    billow_up_axis up = form->up == BILLOW_UP_BY_FORMAT ? format->up : form->up;

    const struct aiScene *scene = parse_file(form->file, format, error);
    scene = scene ? triangulate(scene, form->file, error) : NULL;
    if (!scene)
        return false;
    bool ok = gather(model, scene, up, form->file, error);
    aiReleaseImport(scene);
    return ok;
}

void mesh_release(mesh *model)
{
    free(model->corners);
    free(model->nodes);
    free(model->cells);
}

double mesh_scale(const mesh *model, const billow_shape *form)
{
    static const double metres[] = {
        [BILLOW_METRES] = 1,      [BILLOW_CENTIMETRES] = 0.01, [BILLOW_MILLIMETRES] = 0.001,
        [BILLOW_INCHES] = 0.0254, [BILLOW_FEET] = 0.3048,
    };
    return form->units == BILLOW_NO_UNITS ? form->size[0]
                                          : model->longest_side * metres[form->units];
}

bool billow_mesh_describe(const billow_shape *shape, billow_mesh_info *info, billow_error *error)
{
    if (shape->type != BILLOW_MESH || (unsigned)shape->units > BILLOW_FEET ||
        (unsigned)shape->up > BILLOW_Z_UP)
        return fail(error, BILLOW_BAD_INPUT, "the shape is not a valid mesh");
    mesh model = {0};
    bool ok = mesh_import(&model, shape, error) &&
              (mesh_build_grid(&model) || mesh_no_memory(error, shape->file));
    if (ok) {
        *info = (billow_mesh_info){.triangles = model.triangle_count, .solid = model.solid};
        uLong sum = crc32_z(0, (const Bytef *)&model.longest_side, sizeof model.longest_side);
        info->checksum = (uint32_t)crc32_z(sum, (const Bytef *)model.corners,
                                           3 * sizeof *model.corners * (size_t)info->triangles);
        for (int axis = 0; axis < 3; axis++)
            info->size[axis] = 2 * model.extent[axis] * mesh_scale(&model, shape);
    }
    mesh_release(&model);
    return ok;
}

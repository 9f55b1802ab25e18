/* Scenes from files, from text and from the binary itself. */
#include "base/embedded.h"
#include "base/fail.h"
#include "base/os.h"
#include "scene/check.h"
#include "scene/source.h"
#include "scene/words.h"

bool billow_scene_builtin(int index, billow_builtin *builtin)
{
    static const char folder[] = "scenes/";
    for (const embedded_file *file = embedded_assets; file->name; file++) {
        if (strncmp(file->name, folder, strlen(folder)) != 0 || index-- != 0)
            continue;
        *builtin = (billow_builtin){.text = file->data};
        copy_stem(builtin->name, file->name);
        const char *comment = file->data + strspn(file->data, "# ");
        if (*file->data == '#')
            append(builtin->summary, sizeof builtin->summary, "%.*s", (int)strcspn(comment, "\n"),
                   comment);
        return true;
    }
    return false;
}

static bool check_source(source *from, const billow_scene *scene)
{
    problem found;
    return scene_check(scene, &found) ||
           source_fail(from, source_locate(from, &found.path), &found.path, "%s", found.text);
}

/* An empty file is more likely a failed save than a wish for an empty box. */
static bool has_content(source *from)
{
    return from->root || !from->path ||
           fail(from->error, BILLOW_BAD_INPUT, "%s: the file holds no scene", from->label);
}

static billow_scene *read_text(source *from, const char *text, size_t size, const char *name)
{
    billow_scene defaults = billow_scene_defaults();
    copy_stem(defaults.name, name);
    billow_scene *scene = billow_scene_copy(&defaults, from->error);
    bool ok = scene && source_open(from, text, size) && has_content(from) &&
              source_apply_settings(from) && source_read(from, scene) && check_source(from, scene);
    source_close(from);
    if (ok)
        return scene;
    billow_scene_free(scene);
    return NULL;
}

billow_scene *billow_scene_parse(const char *yaml, const char *const *settings, billow_error *error)
{
    source from = {.label = "scene", .settings = settings, .error = error};
    return read_text(&from, yaml, strlen(yaml), "");
}

/* Offers the names that it passes to `hint`. */
static bool find_builtin(suggestion *hint, billow_builtin *builtin)
{
    for (int index = 0; billow_scene_builtin(index, builtin); index++) {
        if (same_word(builtin->name, hint->wrong))
            return true;
        suggestion_offer(hint, builtin->name);
    }
    return false;
}

billow_scene *billow_scene_load(const char *path_or_name, const char *const *settings,
                                billow_error *error)
{
    source from = {.label = path_or_name, .settings = settings, .error = error};
    suggestion hint = {.wrong = path_or_name};
    billow_builtin builtin;
    bool is_builtin = find_builtin(&hint, &builtin);
    billow_error unread;
    size_t size;
    char *text = os_read_file(path_or_name, SOURCE_MAX_BYTES, &size, &unread);
    if (text) {
        from.path = path_or_name;
        billow_scene *scene = read_text(&from, text, size, path_or_name);
        free(text);
        if (!scene && is_builtin && error)
            append(error->message, sizeof error->message,
                   " (the file ./%s hides the built-in scene of that name)", path_or_name);
        return scene;
    }

    /* A folder of a built-in scene's name, such as its output, does not hide the scene. */
    if (is_builtin)
        return read_text(&from, builtin.text, strlen(builtin.text), builtin.name);
    if (os_file_stamp(path_or_name) || strpbrk(path_or_name, "./"))
        fail(error, unread.status, "%s", unread.message);
    else
        fail(error, BILLOW_BAD_INPUT,
             "no file or built-in scene '%s'; did you mean '%s'? The built-in scenes are %s",
             path_or_name, hint.nearest, hint.all);
    return NULL;
}

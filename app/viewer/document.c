/* The scene that the user edits: opening, applying, reloading and saving it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "scene/words.h"
#include "state.h"

static void copy_path(char to[BILLOW_PATH_SIZE], const char *from)
{
    if (to != from)
        snprintf(to, BILLOW_PATH_SIZE, "%s", from);
}

static void start_watching(watch *w, uint64_t stamp)
{
    *w = (watch){stamp, stamp};
}

/* Waiting for a second look skips a file that is half written, or missing during a rename. */
static bool has_changed(watch *w, uint64_t stamp)
{
    bool changed = stamp != 0 && stamp == w->seen && stamp != w->applied;
    w->seen = stamp;
    if (changed)
        w->applied = stamp;
    return changed;
}

/* From here on the scene is just what `path` says: --set, --resolution and --resume are spent. */
static options plain_source(const viewer *v, const char *path)
{
    static const char *no_settings[] = {NULL};
    options source = *v->given;
    source.scene = path;
    source.settings = no_settings;
    source.resolution = 0;
    source.resume = NULL;
    return source;
}

static void note_file_values(document *d, const billow_scene *scene)
{
    d->file_camera = scene->camera;
    d->file_resolution = scene->domain.resolution;
}

static void note_name(document *d)
{
    char stem[BILLOW_NAME_SIZE];
    copy_stem(stem, d->path);
    d->has_own_name = *d->path && strcmp(stem, d->scene->name) != 0;
}

/* A folder of a built-in scene's name, such as its output, is not its file. */
static uint64_t file_stamp(const document *d)
{
    return os_kind_of(d->path) == OS_FILE ? os_file_stamp(d->path) : 0;
}

static void name_document(document *d, const char *path)
{
    copy_path(d->path, path);
    start_watching(&d->file, file_stamp(d));
    if (d->file.applied)
        copy_path(d->save_path, d->path);
    else
        snprintf(d->save_path, sizeof d->save_path, "%s.yaml", d->scene->name);
    d->unsaved = false;
}

bool document_load(viewer *v, billow_error *error)
{
    document *d = &v->document;
    d->source = *v->given;
    d->scene = load_scene(&d->source, "campfire", error);
    if (!d->scene)
        return false;
    note_file_values(d, d->scene);
    name_document(d, v->given->scene ? v->given->scene : "");
    note_name(d);
    if (v->given->kernel_directory)
        start_watching(&d->kernels, os_folder_stamp(v->given->kernel_directory));
    return true;
}

void document_edited(viewer *v, bool physical)
{
    v->document.unsaved = true;
    v->document.unapplied |= physical;
    viewer_refresh(v);
}

static bool apply(viewer *v, const billow_scene *scene)
{
    billow_error error;
    viewer_refresh(v);
    return viewer_report(v, SCENE_TROUBLE, billow_sim_set_scene(v->sim, scene, &error), &error);
}

/* A new grid waits until its slider is let go. */
static void apply_edits(viewer *v)
{
    const billow_domain *edited = &v->document.scene->domain;
    const billow_domain *running = &billow_sim_scene(v->sim)->domain;
    bool resized = edited->resolution != running->resolution, reshaped = false;
    for (int axis = 0; axis < 3; axis++)
        reshaped |= edited->size[axis] != running->size[axis];
    if ((resized || reshaped) && panel_is_busy())
        return;
    v->document.unapplied = false;
    if (apply(v, v->document.scene) && (resized || reshaped))
        viewer_set_tuning(v, v->playback.tuning && !resized);
}

/* Takes `scene` over, whether or not it can run. */
static bool replace_scene(viewer *v, billow_scene *scene)
{
    document *d = &v->document;
    if (!apply(v, scene)) {
        billow_scene_free(scene);
        return false;
    }
    billow_scene_free(d->scene);
    d->scene = scene;
    d->unapplied = d->unsaved = false;
    v->pointer.shape = -1;
    return true;
}

static billow_scene *read_scene(viewer *v, const options *source)
{
    billow_error error;
    billow_scene *scene = load_scene(source, NULL, &error);
    if (!scene)
        viewer_report(v, SCENE_TROUBLE, false, &error);
    return scene;
}

static void open_now(viewer *v)
{
    document *d = &v->document;
    options source = plain_source(v, d->to_open);
    billow_scene *scene = read_scene(v, &source);
    if (!scene)
        return;
    billow_scene as_filed = *scene;
    int parallel_resolution = viewer_first_resolution(v, scene, BILLOW_PARALLEL);
    scene->domain.resolution = viewer_first_resolution(v, scene, billow_sim_solver(v->sim));
    if (!replace_scene(v, scene))
        return;
    note_file_values(d, &as_filed);
    name_document(d, d->to_open);
    note_name(d);
    d->source = plain_source(v, d->path);
    v->playback.parallel_resolution = parallel_resolution;
    viewer_reset(v);
    playback_restart(v);
    viewer_say(v, "Opened %s", d->path);
}

static bool same_camera(const billow_camera *a, const billow_camera *b)
{
    return a->azimuth == b->azimuth && a->elevation == b->elevation && a->zoom == b->zoom &&
           a->field_of_view == b->field_of_view &&
           glms_vec3_eqv(vector_of(a->offset), vector_of(b->offset));
}

static void reload_now(viewer *v)
{
    document *d = &v->document;
    billow_scene *scene = read_scene(v, &d->source);
    if (!scene)
        return;
    billow_scene as_filed = *scene;
    bool resized = scene->domain.resolution != d->file_resolution;
    if (!resized)
        scene->domain.resolution = billow_sim_scene(v->sim)->domain.resolution;
    if (same_camera(&scene->camera, &d->file_camera))
        scene->camera = d->scene->camera;
    if (!replace_scene(v, scene))
        return;
    note_file_values(d, &as_filed);
    note_name(d);
    viewer_set_tuning(v, v->playback.tuning && !resized);
    viewer_say(v, "Reloaded %s", d->path);
}

static void reload_kernels(viewer *v)
{
    billow_error error;
    bool rebuilt =
        billow_sim_reload_kernels(v->sim, &error) && renderer_reload(v->renderer, &error);
    if (viewer_report(v, KERNEL_TROUBLE, rebuilt, &error))
        viewer_say(v, "Rebuilt the kernels");
    viewer_refresh(v);
}

static void go_ahead(viewer *v, question asked)
{
    if (asked == ASK_QUIT)
        v->quit = true;
    else if (asked == ASK_OPEN)
        open_now(v);
    else if (asked == ASK_RELOAD)
        reload_now(v);
}

static void ask(viewer *v, question asked)
{
    v->document.asked = asked;
    if (asked == ASK_REPLACE)
        viewer_say(v, "Replace %s? Y replaces it, Escape cancels", v->document.save_path);
    else if (asked == ASK_RELOAD)
        viewer_say(v, "The file has changed. D drops your edits and reloads it, Escape keeps them");
    else
        viewer_say(v, "The scene has unsaved edits. Y saves them, D drops them, Escape cancels");
}

static void ask_if_unsaved(viewer *v, question asked)
{
    if (v->document.unsaved)
        ask(v, asked);
    else
        go_ahead(v, asked);
}

void document_update(viewer *v)
{
    const double seconds_between_looks = 0.2;
    document *d = &v->document;
    if (d->unapplied)
        apply_edits(v);
    if (os_seconds() < d->next_look)
        return;
    d->next_look = os_seconds() + seconds_between_looks;
    if (d->asked == NO_QUESTION && has_changed(&d->file, file_stamp(d))) {
        d->replaceable[0] = '\0';
        ask_if_unsaved(v, ASK_RELOAD);
    }
    const char *kernels = v->given->kernel_directory;
    if (kernels && has_changed(&d->kernels, os_folder_stamp(kernels)))
        reload_kernels(v);
}

void document_open(viewer *v, const char *path_or_name)
{
    copy_path(v->document.to_open, path_or_name);
    ask_if_unsaved(v, ASK_OPEN);
}

void document_quit(viewer *v)
{
    ask_if_unsaved(v, ASK_QUIT);
}

static bool write_scene(const document *d, billow_error *error)
{
    billow_scene saved = *d->scene;
    if (!d->has_own_name)
        saved.name[0] = '\0'; /* The file's name will name it. */
    char *text = billow_scene_format(&saved, error);
    bool written = text && os_write_file(d->save_path, text, strlen(text), error);
    free(text);
    return written;
}

/* Saves, asking first before it replaces a file that it did not write, and then does `next`. */
static void save_then(viewer *v, question next)
{
    document *d = &v->document;
    billow_error error;
    if (os_file_stamp(d->save_path) && strcmp(d->save_path, d->replaceable) != 0) {
        d->after_saving = next;
        ask(v, ASK_REPLACE);
    } else if (write_scene(d, &error)) {
        copy_path(d->replaceable, d->save_path);
        note_file_values(d, d->scene);
        name_document(d, d->save_path);
        d->source = plain_source(v, d->path);
        viewer_say(v, "Saved %s", d->path);
        go_ahead(v, next);
    } else {
        viewer_say(v, "Not saved: %s", error.message);
    }
}

void document_save(viewer *v)
{
    save_then(v, NO_QUESTION);
}

void document_answer(viewer *v, answer reply)
{
    document *d = &v->document;
    question asked = d->asked;
    if (asked == (reply == ANSWER_SAVE ? ASK_RELOAD : ASK_REPLACE) && reply != ANSWER_CANCEL)
        return; /* Not one of that question's answers. */
    d->asked = NO_QUESTION;
    v->notice_until = 0;
    if (reply == ANSWER_DISCARD) {
        go_ahead(v, asked);
    } else if (reply == ANSWER_SAVE && asked == ASK_REPLACE) {
        copy_path(d->replaceable, d->save_path);
        save_then(v, d->after_saving);
    } else if (reply == ANSWER_SAVE) {
        save_then(v, asked);
    }
}

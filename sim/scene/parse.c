/* From text to YAML nodes, within limits. */
#include "base/fail.h"
#include "scene/source.h"
#include "scene/words.h"

enum { MAX_ANCHORS = 1000, MAX_ALIASES = 10000, MAX_VALUES = 1500000 };

/* libyaml compares each with all before it, and copies its prefix into every node that uses it. */
static const char no_tags[] = "a scene takes no %TAG directive";

/* Text to parse: the file, or the value of one setting. */
typedef struct yaml_text {
    const char *text;
    size_t size;
    int setting; /* -1 for the file. */
} yaml_text;

static bool fail_parsing(source *from, const yaml_text *input, yaml_mark_t mark,
                         const char *message)
{
    return source_fail_at(from, input->setting < 0 ? mark : setting_mark(input->setting), "",
                          message);
}

/* Names what a line may have picked up from an editor or a web page. */
static const char *hint_for_line(const char *text, size_t line)
{
    const char *odd_space = strstr(text, NO_BREAK_SPACE);
    for (; line > 0 && strchr(text, '\n'); line--)
        text = strchr(text, '\n') + 1;
    if (text[strspn(text, " -")] == '\t')
        return "; indent with spaces, not tabs";
    if (odd_space && odd_space < text + strcspn(text, "\n"))
        return "; the text up to here holds a no-break space, which YAML takes for a letter";
    return *text == '`' ? "; remove the Markdown fence" : "";
}

static bool fail_syntax(source *from, const yaml_text *input, const yaml_parser_t *parser)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return fail(from->error, BILLOW_OUT_OF_MEMORY, "no memory to read %s", from->label);
    char message[512] = "";
    yaml_mark_t mark = parser->problem_mark;
    append(message, sizeof message, "not valid YAML: %s", parser->problem);
    if (parser->error == YAML_READER_ERROR) {
        for (size_t at = 0; at < parser->problem_offset && at < input->size; at++)
            mark.line += input->text[at] == '\n';
        append(message, sizeof message, "; a scene is text, saved as UTF-8");
    } else if (parser->context) {
        append(message, sizeof message, " %s from line %zu", parser->context,
               parser->context_mark.line + 1);
    }
    append(message, sizeof message, "%s", hint_for_line(input->text, mark.line));
    return fail_parsing(from, input, mark, message);
}

static bool parser_open(source *from, const yaml_text *input, yaml_parser_t *parser)
{
    if (!yaml_parser_initialize(parser))
        return fail(from->error, BILLOW_OUT_OF_MEMORY, "no memory to read %s", from->label);
    yaml_parser_set_input_string(parser, (const unsigned char *)input->text, input->size);
    return true;
}

typedef struct tally {
    int documents, depth, anchors, aliases, values;
} tally;

/* Counts an event. Returns the limit that it breaks, or NULL. */
static const char *count_event(tally *seen, const yaml_event_t *event)
{
    yaml_event_type_t type = event->type;
    bool scalar = type == YAML_SCALAR_EVENT;
    bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
    bool closes = type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT;
    seen->documents += type == YAML_DOCUMENT_START_EVENT;
    seen->depth += opens - closes;
    seen->values += scalar || opens;
    seen->aliases += type == YAML_ALIAS_EVENT;
    seen->anchors += (scalar && event->data.scalar.anchor) ||
                     (type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
                     (type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);

    if (seen->documents > 1 && (opens || (scalar && event->data.scalar.length > 0)))
        return "a second YAML document starts here; a file holds one scene";
    if (type == YAML_DOCUMENT_START_EVENT && event->data.document_start.tag_directives.start)
        return no_tags;
    if (seen->depth > SOURCE_MAX_NESTING)
        return "nested deeper than the limit of 32 levels";
    if (seen->anchors > MAX_ANCHORS)
        return "more than the limit of 1,000 anchors";
    if (seen->aliases > MAX_ALIASES)
        return "more than the limit of 10,000 aliases";
    if (seen->values > MAX_VALUES)
        return "more than the limit of 1,500,000 keys and values";
    if (scalar && event->data.scalar.length >= BILLOW_PATH_SIZE)
        return "a value is longer than the limit of 4,095 bytes";
    if (scalar && strlen((const char *)event->data.scalar.value) != event->data.scalar.length)
        return "a value holds a zero byte";
    return NULL;
}

/* libyaml's loader has no limits, and its time grows with the square of nesting and of anchors,
 * so a first pass measures the text. */
static bool within_limits(source *from, const yaml_text *input)
{
    yaml_parser_t parser;
    if (strstr(input->text, "\n%TAG "))
        return fail_parsing(from, input, (yaml_mark_t){0}, no_tags);
    if (!parser_open(from, input, &parser))
        return false;
    tally seen = {0};
    bool ok = true;
    for (bool ended = false; ok && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            ok = fail_syntax(from, input, &parser);
            break;
        }
        const char *broken = count_event(&seen, &event);
        if (broken)
            ok = fail_parsing(from, input, event.start_mark, broken);
        ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return ok;
}

static bool load(source *from, const yaml_text *input, yaml_document_t *document)
{
    yaml_parser_t parser;
    if (!within_limits(from, input) || !parser_open(from, input, &parser))
        return false;
    bool ok = yaml_parser_load(&parser, document) || fail_syntax(from, input, &parser);
    yaml_parser_delete(&parser);
    return ok;
}

bool source_open(source *from, const char *text, size_t size)
{
    if (size > SOURCE_MAX_BYTES)
        return fail(from->error, BILLOW_BAD_INPUT, "%s: larger than the limit of %d MiB",
                    from->label, SOURCE_MAX_BYTES >> 20);
    if (!load(from, &(yaml_text){text, size, -1}, &from->document))
        return false;
    from->root = yaml_document_get_root_node(&from->document) ? 1 : 0;
    return true;
}

void source_close(source *from)
{
    yaml_document_delete(&from->document);
}

/* Copies a node whose children's numbers all rise by `shift`. Returns 0 without memory. */
static int import_node(yaml_document_t *to, const yaml_node_t *node, int shift)
{
    if (node->type == YAML_SCALAR_NODE)
        return yaml_document_add_scalar(to, NULL, node->data.scalar.value, -1,
                                        node->data.scalar.style);
    bool is_list = node->type == YAML_SEQUENCE_NODE;
    int copy = is_list ? yaml_document_add_sequence(to, NULL, YAML_ANY_SEQUENCE_STYLE)
                       : yaml_document_add_mapping(to, NULL, YAML_ANY_MAPPING_STYLE);
    if (!copy)
        return 0;

    /* libyaml takes only children that exist already, so each gets its number afterwards. */
    yaml_node_t *added = yaml_document_get_node(to, copy);
    if (is_list) {
        for (const int *item = node->data.sequence.items.start;
             item < node->data.sequence.items.top; item++) {
            if (!yaml_document_append_sequence_item(to, copy, copy))
                return 0;
            added->data.sequence.items.top[-1] = *item + shift;
        }
        return copy;
    }
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        if (!yaml_document_append_mapping_pair(to, copy, copy, copy))
            return 0;
        added->data.mapping.pairs.top[-1] =
            (yaml_node_pair_t){pair->key + shift, pair->value + shift};
    }
    return copy;
}

int source_import(source *from, const char *text, int setting)
{
    yaml_document_t value;
    if (!load(from, &(yaml_text){text, strlen(text), setting}, &value))
        return -1;
    int shift = (int)(from->document.nodes.top - from->document.nodes.start);
    int root = value.nodes.top > value.nodes.start ? shift + 1 : 0;
    for (const yaml_node_t *node = value.nodes.start; root > 0 && node < value.nodes.top; node++) {
        int copy = import_node(&from->document, node, shift);
        if (copy) {
            node_at(from, copy)->start_mark = setting_mark(setting);
        } else {
            fail(from->error, BILLOW_OUT_OF_MEMORY, "no memory for a setting");
            root = -1;
        }
    }
    yaml_document_delete(&value);
    return root;
}

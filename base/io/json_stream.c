/* yajl reports a document as a series of events. The stream keeps, for each level of nesting,
 * the set of routes whose path matches so far. A container that no route leads into is skipped.
 * Where a route ends, the value is built as a tree in an arena, handed over and dropped, so
 * memory holds one entry of a feed at a time. */
#include "base/io/json_stream.h"

#include <string.h>
#include <strings.h>
#include <yajl/yajl_parse.h>

#include "base/io/bounds.h"

static const struct node absent = {.key = "", .text = ""};

const struct node *node_at(const struct node *node, const char *path)
{
    size_t length = strcspn(path, "/");
    FOR_EACH_NODE (child, node) {
        if ((child->key[0] | 0x20) == (path[0] | 0x20) &&
            strncasecmp(child->key, path, length) == 0 && !child->key[length])
            return path[length] ? node_at(child, path + length + 1) : child;
    }
    return &absent;
}

const char *node_text(const struct node *node, const char *path)
{
    return node_at(node, path)->text;
}

/* The parser is in one of three states: following routes, skipping a container, or building one. */
struct stream {
    struct json_reader *reader;
    yajl_handle parser;
    const char *file;
    struct error *err;

    const char *piece; /* NULL where lines are not counted */
    size_t counted_bytes;
    long line;
    size_t quiet_bytes; /* since the last value ended */

    int depth;
    uint32_t live[JSON_ROUTE_DEPTH + 2]; /* a bit for each route that leads through here */
    int skipped_depth;

    const struct json_route *building;
    int tree_depth;
    struct node *open[MAX_NESTING];
    struct node **tail[MAX_NESTING];
    const char *key;
    size_t tree_bytes;
    size_t max_tree_bytes;
    struct arena tree;
};

static long count_lines_to(struct stream *s, size_t offset)
{
    if (!s->piece || offset <= s->counted_bytes)
        return s->line;
    const char *end = s->piece + offset;
    for (const char *c = s->piece + s->counted_bytes; (c = memchr(c, '\n', (size_t)(end - c))); c++)
        s->line++;
    s->counted_bytes = offset;
    return s->line;
}

static long current_line(struct stream *s)
{
    return count_lines_to(s, yajl_get_bytes_consumed(s->parser));
}

static bool refuse(struct stream *s, struct label cause)
{
    return error_at(s->err, s->file, current_line(s), "%s", cause.text);
}

static bool ends_here(const struct json_route *route, int depth)
{
    return depth == JSON_ROUTE_DEPTH || !route->path[depth];
}

/* The routes that lead to the value which starts now. */
static uint32_t routes_here(const struct stream *s)
{
    if (s->depth == 0)
        return UINT32_MAX >> (32 - s->reader->route_count);
    uint32_t live = 0;
    for (size_t r = 0; s->depth <= JSON_ROUTE_DEPTH && r < s->reader->route_count; r++) {
        const char *step = s->reader->routes[r].path[s->depth - 1];
        if ((s->live[s->depth - 1] >> r & 1) && step &&
            (step[0] == '*' || strcasecmp(step, s->reader->keys[s->depth - 1].text) == 0))
            live |= 1U << r;
    }
    return live;
}

static const struct json_route *route_ending(const struct stream *s, uint32_t live, bool at_close)
{
    for (size_t r = 0; r < s->reader->route_count; r++) {
        const struct json_route *route = &s->reader->routes[r];
        if ((live >> r & 1) && ends_here(route, s->depth) && route->at_close == at_close)
            return route;
    }
    return NULL;
}

static bool hand_over(struct stream *s, const struct node *root)
{
    bool ok = s->building->take(s->reader, root, s->err);
    s->building = NULL;
    s->tree_bytes = 0;
    arena_reset(&s->tree);
    return ok;
}

static bool build(struct stream *s, enum node_kind kind, const char *text, size_t length)
{
    if ((s->tree_bytes += sizeof(struct node) + length) > s->max_tree_bytes)
        return refuse(s, bound_on_size("a list or object, once in memory,", s->max_tree_bytes));
    int top = s->tree_depth - 1;
    struct node *node = arena_zeroed(&s->tree, 1, sizeof *node);
    *node = (struct node){kind,
                          s->key,
                          length ? arena_text(&s->tree, text, length) : "",
                          kind >= NODE_OBJECT || top < 0 ? current_line(s) : s->open[top]->line,
                          NULL,
                          NULL};
    s->key = "";
    if (top >= 0) {
        *s->tail[top] = node;
        s->tail[top] = &node->next;
    }
    if (kind < NODE_OBJECT)
        return top >= 0 || hand_over(s, node);
    s->open[s->tree_depth] = node;
    s->tail[s->tree_depth++] = &node->child;
    return true;
}

static bool follow(struct stream *s, enum node_kind kind, const char *text, size_t length)
{
    uint32_t live = routes_here(s);
    const struct json_route *route = route_ending(s, live, false);
    s->key = s->depth && live ? s->reader->keys[s->depth - 1].text : "";
    if (route && (!route->wants || route->wants(s->reader, s->key))) {
        s->building = route;
        return build(s, kind, text, length);
    }
    if (kind < NODE_OBJECT)
        return true;
    if (route || !live) {
        s->skipped_depth = 1;
        return true;
    }
    if (s->depth < JSON_ROUTE_DEPTH)
        s->reader->keys[s->depth].text[0] = '\0';
    s->live[s->depth++] = live;
    return true;
}

static int on_value(struct stream *s, enum node_kind kind, const char *text, size_t length)
{
    s->quiet_bytes = 0;
    if (length > MAX_RUN_BYTES)
        return refuse(s, bound_on_size("a text", MAX_RUN_BYTES));
    if (kind >= NODE_OBJECT && s->depth + s->tree_depth + s->skipped_depth == MAX_NESTING)
        return refuse(s, bound_on_nesting());
    if (!s->skipped_depth)
        return (s->building ? build : follow)(s, kind, text, length);
    s->skipped_depth += kind >= NODE_OBJECT;
    return true;
}

static int on_close(void *context)
{
    struct stream *s = context;
    if (s->skipped_depth) {
        s->skipped_depth--;
        return true;
    }
    if (s->building)
        return --s->tree_depth > 0 || hand_over(s, s->open[0]);
    s->depth--;
    const struct json_route *route = route_ending(s, s->live[s->depth], true);
    struct node end = {.key = "", .text = "", .line = current_line(s)};
    return !route || route->take(s->reader, &end, s->err);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    struct stream *s = context;
    if (length > MAX_CELL_BYTES)
        return refuse(s, bound_on_size("a key", MAX_CELL_BYTES));
    if (s->building) {
        s->tree_bytes += length;
        s->key = arena_text(&s->tree, (const char *)key, length);
    } else if (!s->skipped_depth && s->depth <= JSON_ROUTE_DEPTH) {
        struct label *label = &s->reader->keys[s->depth - 1];
        length = length < sizeof label->text ? length : sizeof label->text - 1;
        memcpy(label->text, key, length);
        label->text[length] = '\0';
    }
    return true;
}

static int on_null(void *context)
{
    return on_value(context, NODE_NULL, "", 0);
}

static int on_boolean(void *context, int is_true)
{
    return on_value(context, NODE_TEXT, is_true ? "true" : "false", is_true ? 4 : 5);
}

static int on_number(void *context, const char *digits, size_t length)
{
    return on_value(context, NODE_NUMBER, digits, length);
}

static int on_text(void *context, const unsigned char *text, size_t length)
{
    return on_value(context, NODE_TEXT, (const char *)text, length);
}

static int on_object(void *context)
{
    return on_value(context, NODE_OBJECT, "", 0);
}

static int on_array(void *context)
{
    return on_value(context, NODE_ARRAY, "", 0);
}

static void begin(struct stream *s)
{
    static const yajl_callbacks callbacks = {on_null,   on_boolean, NULL,      NULL,
                                             on_number, on_text,    on_object, on_key,
                                             on_close,  on_array,   on_close};
    s->parser = yajl_alloc(&callbacks, NULL, s);
    yajl_config(s->parser, yajl_allow_multiple_values, 1);
    yajl_config(s->parser, yajl_allow_comments, 1);
    yajl_config(s->parser, yajl_dont_validate_strings, 1); /* those who keep text check it */
}

static bool parse(struct stream *s, const char *bytes, size_t length)
{
    s->counted_bytes = 0;
    s->quiet_bytes += length;
    yajl_status status = yajl_parse(s->parser, (const unsigned char *)bytes, length);
    if (status == yajl_status_error) {
        unsigned char *cause = yajl_get_error(s->parser, 0, NULL, 0);
        error_fill(s->err, s->file, current_line(s), "not valid JSON (%.*s)",
                   (int)strcspn((char *)cause, "\n"), (char *)cause);
        yajl_free_error(s->parser, cause);
    }
    count_lines_to(s, length);
    return status == yajl_status_ok &&
           (s->quiet_bytes <= MAX_RUN_BYTES || refuse(s, bound_on_size("a text", MAX_RUN_BYTES)));
}

static bool end(struct stream *s, bool ok)
{
    s->piece = NULL;
    if (ok && (yajl_complete_parse(s->parser) != yajl_status_ok || s->depth || s->building ||
               s->skipped_depth))
        ok = error_at(s->err, s->file, s->line, "the JSON ends too early: the file is cut off");
    yajl_free(s->parser);
    arena_free(&s->tree);
    return ok;
}

/* Indentation is a third of a large file, and yajl is slowest at white space. No string holds a
 * line end, so what follows one is outside any. Returns the new length. */
static size_t drop_indentation(char *text, size_t length)
{
    char *to = text;
    for (const char *from = text, *end = text + length; from < end;) {
        const char *newline = memchr(from, '\n', (size_t)(end - from));
        size_t line = (size_t)((newline ? newline + 1 : end) - from);
        memmove(to, from, line);
        to += line;
        for (from += line; end - from >= 2 && from[0] == ' ' && from[1] == ' ';)
            from += 2;
    }
    return (size_t)(to - text);
}

/* A bracket may also open a table's title, as in "[Draft] Prices". */
bool json_starts(const char *text)
{
    const char *first = text + strspn(text, " \t\r\n");
    while (text_starts_with(first, "//")) {
        first += strcspn(first, "\n");
        first += strspn(first, " \t\r\n");
    }
    const char *second = *first ? first + 1 + strspn(first + 1, " \t\r\n") : first;
    return *first == '{' || (*first == '[' && strchr("{[\"]", *second));
}

bool json_stream(struct input *input, struct json_reader *reader, struct error *err)
{
    struct stream s = {.reader = reader,
                       .file = input->name,
                       .err = err,
                       .line = 1,
                       .max_tree_bytes = MAX_ENTRY_BYTES};
    bool ok = true;
    begin(&s);
    while (ok && input->piece.length) {
        s.piece = input->piece.bytes;
        ok = parse(&s, s.piece, drop_indentation(input->piece.bytes, input->piece.length)) &&
             input_next(input, err);
    }
    return end(&s, ok);
}

bool json_stream_text(const char *file, long line, const char *text, struct json_reader *reader,
                      struct error *err)
{
    struct stream s = {.reader = reader,
                       .file = file,
                       .err = err,
                       .piece = line ? NULL : text,
                       .line = line ? line : 1,
                       .max_tree_bytes = MAX_TREE_BYTES};
    begin(&s);
    return end(&s, parse(&s, text, strlen(text)));
}

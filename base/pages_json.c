/* JSON as a table. The rows are a list of objects, bare or under any key; what stands beside the
 * list holds for every row. A nested key follows its parent's: "price unit". */
#include <stdlib.h>
#include <string.h>

#include "base/json_stream.h"
#include "base/pages.h"

enum { MOST_KEYS = 500 };

struct tabulator {
    struct json_reader reader;
    const char *file;
    struct grid *grid;
    struct lines keys;
    const char *cells[MOST_KEYS];
    bool is_own[MOST_KEYS]; /* set by the row itself, not by what stands beside the list */
    struct arena scratch;
};

static bool is_list_of_rows(const struct node *node)
{
    return node->kind == NODE_ARRAY && node->child && node->child->kind == NODE_OBJECT;
}

/* A list inside a row is one cell: [{"month": 4, "nodes": 16}] is "month 4 nodes 16". */
static void add_words(const struct node *node, struct buffer *out)
{
    buffer_printf(out, "%s%s%s ", node->key, node->key[0] ? " " : "",
                  node->kind == NODE_NUMBER ? grid_number_cell(node->text).text : node->text);
    FOR_EACH_NODE (child, node) {
        add_words(child, out);
        buffer_printf(out, "%s", node->kind == NODE_ARRAY && child->next ? "; " : "");
    }
}

static bool put_cell(struct tabulator *t, const char *key, const struct node *node, bool is_own,
                     struct error *err)
{
    size_t column = 0;
    while (column < t->keys.count && !text_equal(t->keys.items[column], key))
        column++;
    if (column == MOST_KEYS)
        return error_at(err, t->file, node->line, "has over %d different keys", MOST_KEYS);
    if (column == t->keys.count)
        lines_add(&t->keys, "%s", key);
    if (is_own && t->is_own[column])
        return error_at(err, t->file, node->line, "'%.60s' is given twice; keep one", key);
    struct buffer text = {0};
    struct node value = *node;
    value.key = "";
    add_words(&value, &text);
    const char *cell = buffer_finish(&text, &t->scratch);
    if (cell[strspn(cell, " ")]) /* a blank leaves what stands beside the list */
        t->cells[column] = cell;
    t->is_own[column] = is_own;
    return true;
}

static bool put_members(struct tabulator *t, const struct node *object, const char *prefix,
                        const struct node *list, struct error *err)
{
    bool ok = true;
    for (const struct node *member = object->child; ok && member; member = member->next) {
        const char *key =
            arena_printf(&t->scratch, "%s%s%s", prefix, prefix[0] ? " " : "", member->key);
        if (member != list)
            ok = member->kind == NODE_OBJECT ? put_members(t, member, key, list, err)
                                             : put_cell(t, key, member, list == NULL, err);
    }
    return ok;
}

static bool add_row(struct tabulator *t, const struct node *row, const struct node *around,
                    const struct node *list, struct error *err)
{
    if (row->kind != NODE_OBJECT)
        return error_at(err, t->file, row->line, "each row should be an object, in { }");
    for (size_t i = 0; i < MOST_KEYS; i++) {
        t->cells[i] = "";
        t->is_own[i] = false;
    }
    if ((around && !put_members(t, around, "", list, err)) || !put_members(t, row, "", NULL, err))
        return false;
    /* Rows that share a line are counted on from it. */
    long last = t->grid->items[t->grid->count - 1].number;
    grid_add(t->grid,
             &(struct grid_row){row->line > last ? row->line : last + 1, t->keys.count, t->cells});
    arena_reset(&t->scratch);
    return true;
}

static bool take_document(struct json_reader *reader, const struct node *root, struct error *err)
{
    struct tabulator *t = (struct tabulator *)reader;
    const struct node *list = root->kind == NODE_ARRAY ? root : NULL;
    FOR_EACH_NODE (member, root) {
        if (list == root || !is_list_of_rows(member) || strstr(member->key, "ramp"))
            continue;
        if (list)
            return error_at(err, t->file, member->line,
                            "has two lists of rows, '%.40s' and '%.40s'; keep one", list->key,
                            member->key);
        list = member;
    }
    if (!list)
        return add_row(t, root, NULL, NULL, err);
    FOR_EACH_NODE (row, list) {
        if (!add_row(t, row, list == root ? NULL : root, list, err))
            return false;
    }
    return true;
}

/* The first row becomes the header, now that all keys are known. */
static void finish_grid(struct tabulator *t)
{
    struct grid *grid = t->grid;
    grid_widen(grid, &grid->items[0], t->keys.count);
    for (size_t c = 0; c < t->keys.count; c++)
        grid->items[0].cells[c] = text_normalise(t->keys.items[c], &grid->arena);
    grid->count = t->keys.count ? grid->count : 0;
}

bool pages_read_json(struct pages *pages, const char *file, const char *text, struct error *err)
{
    static const struct json_route whole = {.take = take_document};
    struct page page = {.name = ""};
    struct tabulator t = {
        .reader = {.routes = &whole, .route_count = 1}, .file = file, .grid = &page.grid};
    LIST_APPEND(&page.grid, (struct grid_row){0});
    bool ok = json_stream_text(file, 0, text, &t.reader, err);
    finish_grid(&t);
    LIST_APPEND(pages, page);
    lines_free(&t.keys);
    arena_free(&t.scratch);
    return ok;
}

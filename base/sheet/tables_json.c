/* JSON as a table. The rows are a list of objects, bare or under any key; what stands beside the
 * list holds for every row. A nested key follows its parent's: "price unit". */
#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/io/bounds.h"
#include "base/io/json_stream.h"
#include "base/sheet/tables.h"

/* What one object gives: a row, or what stands beside the list. A cell is NULL until it is met. */
struct given {
    const char *cells[MAX_TABLE_COLUMNS];
    struct arena text;
};

struct tabulator {
    struct json_reader reader;
    const char *file;
    struct grid *grid;
    struct lines keys;
    struct index columns;
    struct buffer name; /* of the member that is being read */
    struct buffer words;
    struct given row;
    struct given around;
};

static bool is_list_of_rows(const struct node *node)
{
    return node->kind == NODE_ARRAY && node->child && node->child->kind == NODE_OBJECT;
}

/* A list inside a row is one cell: [{"month": 4, "nodes": 16}] is "month 4 nodes 16". */
static void add_words(const struct node *node, struct buffer *out)
{
    struct label number =
        node->kind == NODE_NUMBER ? grid_number_cell(node->text) : (struct label){""};
    const char *text = number.text[0] ? number.text : node->text;
    buffer_add(out, node->key, strlen(node->key));
    buffer_add(out, " ", node->key[0] != '\0');
    buffer_add(out, text, strlen(text));
    buffer_add(out, " ", 1);
    FOR_EACH_NODE (child, node) {
        add_words(child, out);
        buffer_add(out, "; ", node->kind == NODE_ARRAY && child->next ? 2 : 0);
    }
}

static bool put_cell(struct tabulator *t, const struct buffer *name, const struct node *node,
                     struct given *given, struct error *err)
{
    size_t column =
        index_intern(&t->columns, &(struct key){name->bytes, name->length}, t->keys.count);
    if (name->length > MAX_CELL_BYTES)
        return error_at(err, t->file, node->line, "%s",
                        bound_on_size("a key", MAX_CELL_BYTES).text);
    if (column == MAX_TABLE_COLUMNS)
        return error_at(err, t->file, node->line, "%s",
                        bound_on_count("different keys", MAX_TABLE_COLUMNS).text);
    if (column == t->keys.count)
        lines_add(&t->keys, "%s", name->bytes);
    if (given->cells[column])
        return error_at(err, t->file, node->line, "'%.60s' is given twice; keep one", name->bytes);
    struct node value = *node;
    value.key = "";
    t->words.length = 0;
    add_words(&value, &t->words);
    bool is_blank = !t->words.bytes[strspn(t->words.bytes, " ")];
    given->cells[column] =
        is_blank ? "" : arena_text(&given->text, t->words.bytes, t->words.length - 1);
    return true;
}

static bool put_members(struct tabulator *t, const struct node *object, const struct node *list,
                        struct given *given, struct error *err)
{
    size_t prefix = t->name.length;
    bool ok = true;
    for (const struct node *member = object->child; ok && member; member = member->next) {
        buffer_join(&t->name, " ", member->key);
        if (member != list)
            ok = member->kind == NODE_OBJECT ? put_members(t, member, list, given, err)
                                             : put_cell(t, &t->name, member, given, err);
        t->name.length = prefix;
    }
    return ok;
}

static void forget(struct given *given, size_t columns)
{
    memset(given->cells, 0, columns * sizeof *given->cells);
    arena_reset(&given->text);
}

static bool add_row(struct tabulator *t, const struct node *row, struct error *err)
{
    if (row->kind != NODE_OBJECT)
        return error_at(err, t->file, row->line, "each row should be an object, in { }");
    forget(&t->row, t->keys.count);
    if (!put_members(t, row, NULL, &t->row, err))
        return false;
    const char **cells = t->row.cells;
    for (size_t c = 0; c < t->keys.count; c++)
        if (!cells[c] || !cells[c][0])
            cells[c] = t->around.cells[c] ? t->around.cells[c] : "";
    /* Rows that share a line are counted on from it. */
    long last = t->grid->items[t->grid->count - 1].number;
    struct grid_row whole = {row->line > last ? row->line : last + 1, t->keys.count, cells};
    if (grid_keep(t->grid, &whole, err))
        return true;
    error_locate(err, t->file, row->line, NULL);
    return false;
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
    forget(&t->around, t->keys.count);
    if (!list)
        return add_row(t, root, err);
    if (list != root && !put_members(t, root, list, &t->around, err))
        return false;
    FOR_EACH_NODE (row, list) {
        if (!add_row(t, row, err))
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

bool tables_read_json(struct file_tables *tables, const char *file, const char *text,
                      struct error *err)
{
    static const struct json_route whole = {.take = take_document};
    struct file_table table = {.name = ""};
    struct tabulator t = {
        .reader = {.routes = &whole, .route_count = 1}, .file = file, .grid = &table.grid};
    LIST_APPEND(&table.grid, (struct grid_row){0});
    bool ok = json_stream_text(file, 0, text, &t.reader, err);
    finish_grid(&t);
    LIST_APPEND(tables, table);
    lines_free(&t.keys);
    index_free(&t.columns);
    buffer_free(&t.name);
    buffer_free(&t.words);
    arena_free(&t.row.text);
    arena_free(&t.around.text);
    return ok;
}

/* The explanation as a tree that opens a row at a time. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "report/explain/explanation.h"
#include "tui/explain/view.h"
#include "tui/shell/query.h"

enum { DEEPEST = 8, NAME_AND_VALUE_WIDTH = 74, DETAIL_ROWS = 5, WIDEST_VALUE = 24 };

/* A row that is in sight. */
struct node {
    size_t row;
    int depth;
    struct label path;
    bool has_children;
    bool is_open;
};

struct tree {
    const struct table *table; /* NULL until it is worked out */
    LIST_OF(node) nodes;
};

static void find_outline(const struct query_job *job, struct query_answer *out)
{
    out->table = explanation_outline(&job->question.result->plan, job->options[0]);
}

static int depth_at(const struct table *table, size_t row)
{
    return row < table_rows(table) ? (int)table_number(table, row, OUTLINE_DEPTH) : 0;
}

static int place_of(const struct lines *lines, const char *text)
{
    for (size_t i = 0; i < lines->count; i++)
        if (text_equal(lines->items[i], text))
            return (int)i;
    return -1;
}

/* The total starts open. The caller frees the nodes. */
static struct tree tree_of(struct screen *screen)
{
    const struct explain_state *state = explain_state(screen);
    const struct option *option = screen_option(screen);
    const struct query_answer *found =
        option ? query_ask(screen, (struct query){find_outline, {option->rank}}) : NULL;
    struct tree tree = {found ? &found->table : NULL};
    uint64_t paths[DEEPEST + 1] = {HASH_SEED};
    int deepest_shown = 0;
    for (size_t row = 0; found && row < table_rows(tree.table); row++) {
        const char *name = table_cell(tree.table, row, OUTLINE_NAME);
        int depth = int_min(depth_at(tree.table, row), DEEPEST - 1);
        if (depth > deepest_shown)
            continue;
        paths[depth + 1] = hash_bytes(paths[depth], name, strlen(name));
        struct node node = {row, depth, label_printf("%" PRIx64, paths[depth + 1]),
                            depth_at(tree.table, row + 1) > depth};
        node.is_open = node.has_children && (state->opens_all || row == 0) !=
                                                (place_of(&state->flipped, node.path.text) >= 0);
        deepest_shown = depth + node.is_open;
        LIST_APPEND(&tree.nodes, node);
    }
    return tree;
}

void outline_toggle(struct screen *screen)
{
    struct explain_state *state = explain_state(screen);
    struct tree tree = tree_of(screen);
    if (!tree.nodes.count)
        return;
    int *cursor = &state->position.cursor;
    *cursor = int_max(0, int_min(*cursor, (int)tree.nodes.count - 1));
    const struct node *node = &tree.nodes.items[*cursor];
    while (!node->has_children && node->depth && tree.nodes.items[*cursor].depth >= node->depth)
        --*cursor;
    const char *path = tree.nodes.items[*cursor].path.text;
    int place = place_of(&state->flipped, path);
    if (place < 0)
        lines_add(&state->flipped, "%s", path);
    else
        state->flipped.items[place] = state->flipped.items[--state->flipped.count];
    free(tree.nodes.items);
}

void outline_toggle_all(struct screen *screen)
{
    struct explain_state *state = explain_state(screen);
    lines_free(&state->flipped);
    state->opens_all = !state->opens_all;
    state->position = (struct position){0};
    state->page = EXPLAIN_OUTLINE;
}

/* A row with no figure has its words after its name. */
static void draw_node(const struct tree *tree, const struct node *node, struct area line,
                      enum style style)
{
    const struct glyphs *glyphs = terminal_glyphs();
    const char *name = table_cell(tree->table, node->row, OUTLINE_NAME);
    const char *value = table_cell(tree->table, node->row, OUTLINE_VALUE);
    const char *basis = table_cell(tree->table, node->row, OUTLINE_BASIS);
    const char *sign = node->is_open ? glyphs->falling : glyphs->more;
    enum style aside = style == STYLE_SELECTED ? style : STYLE_FAINT;
    paint_text(line, style, "");
    area_cut_left(&line, 2 * node->depth);
    paint_text(area_cut_left(&line, 2), style, node->has_children ? sign : "");
    if (!value[0] && basis[0]) {
        paint_text(area_cut_left(&line, text_width(name) + 2), style, name);
        paint_text(line, aside, basis);
        return;
    }
    struct area pair = area_cut_left(&line, NAME_AND_VALUE_WIDTH - 2 * node->depth);
    paint_text(area_cut_right(&pair, int_min(text_width(value), WIDEST_VALUE)), style, value);
    area_cut_right(&pair, 1);
    paint_text(pair, style, name);
    area_cut_left(&line, 2);
    if (line.width >= 16)
        paint_text(line, aside, basis);
}

static void draw_detail(const struct table *table, size_t row, struct area area)
{
    const char *value = table_cell(table, row, OUTLINE_VALUE);
    const char *basis = table_cell(table, row, OUTLINE_BASIS);
    struct buffer title = {0};
    buffer_printf(&title, "%s%s%s", table_cell(table, row, OUTLINE_NAME), value[0] ? ": " : "",
                  value);
    paint_heading(&area, title.bytes);
    paint_paragraph(&area, STYLE_PLAIN, "", basis);
    buffer_free(&title);
}

void outline_draw(struct screen *screen, struct area area)
{
    struct position *position = &explain_state(screen)->position;
    struct tree tree = tree_of(screen);
    int count = (int)tree.nodes.count;
    if (!count) {
        paint_text(area, STYLE_FAINT, "Working it out..");
        return;
    }
    struct area detail = area_cut_bottom(&area, int_min(DETAIL_ROWS, area.height / 3));
    position_settle(position, count, area.height);
    for (int i = position->top; i < count && area.height > 0; i++) {
        const struct node *node = &tree.nodes.items[i];
        struct area line = area_cut_top(&area, 1);
        enum style style = node->is_open ? STYLE_STRONG : STYLE_PLAIN;
        screen_add_hotspot(screen, (struct hotspot){line, .target = &position->cursor, .value = i,
                                                    .key = node->has_children ? KEYS_ENTER : 0});
        draw_node(&tree, node, line, i == position->cursor ? STYLE_SELECTED : style);
    }
    draw_detail(tree.table, tree.nodes.items[position->cursor].row, detail);
    screen_hint(
        screen,
        label_printf("%d of %d. Enter opens a row with %s, down to its inputs and their sources.",
                     position->cursor + 1, count, terminal_glyphs()->more)
            .text);
    free(tree.nodes.items);
}

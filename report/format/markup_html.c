/* A document as one HTML file, which loads nothing and runs nothing. It suits A4 and Letter. */
#include "report/format/markup.h"

static const char style[] =
    "@page{margin:11mm 13mm}\n"
    "*{box-sizing:border-box;-webkit-print-color-adjust:exact;print-color-adjust:exact}\n"
    "html{font:8.5pt/1.3 Helvetica,Arial,sans-serif;color:#1a1f26;background:#fff}\n"
    "body{margin:0;overflow-wrap:break-word}\n"
    "@media screen{html{font-size:11pt}body{max-width:62em;margin:2em auto;padding:0 1.5em}}\n"
    "h1{font-size:1.8em;margin:0;color:#1f3a5f}\n"
    "h2{font-size:1.15em;margin:.9em 0 .3em;color:#1f3a5f;border-bottom:1px solid #1f3a5f;"
    "break-after:avoid}\n"
    "p,ul{margin:.3em 0}ul{padding-left:1.3em}li{margin:.1em 0}\n"
    ".lead,.warning{font-weight:bold;padding:.5em .7em;border-left:4px solid}\n"
    ".lead{font-size:1.15em;margin:.6em 0;background:#e8f0fa;border-color:#1f5fa8}\n"
    ".warning{background:#fdf1df;border-color:#e08e2f}\n"
    ".note{color:#535e6b;font-size:.92em}\n"
    "table{width:100%;border-collapse:collapse;margin:.3em 0;font-size:.94em}\n"
    "th,td{padding:.16em .45em;text-align:left;vertical-align:top;border-bottom:1px solid "
    "#e3e7ec}\n"
    "th{color:#535e6b;vertical-align:bottom}\n"
    ".n{text-align:right;font-variant-numeric:tabular-nums}td.n,td.w{white-space:nowrap}\n"
    "td.t{overflow-wrap:anywhere}.marked{font-weight:bold;background:#e8f0fa}\n"
    "tr,svg,li,.row,.box{break-inside:avoid}\n"
    "svg{display:block;width:100%;margin:.4em 0;font-size:10px;fill:#38424e}\n"
    ".row{display:flex;gap:.8em;margin:.5em 0}.row div{flex:1;color:#535e6b}\n"
    ".figure{border:1px solid #cfd6de;padding:.35em .6em}\n"
    ".figure b{display:block;font-size:1.25em;color:#1a1f26}\n"
    ".box{border:1.5px solid #1f3a5f;padding:0 .4em;margin:.4em 0}.box th+th{color:#1a1f26}\n"
    ".box td:first-child{color:#535e6b;white-space:nowrap;width:1%}.box tr:last-child "
    "td{border:0}\n"
    ".blank{border-top:1px solid;margin-top:2.8em}\n";

/* Shorter text in a table, such as a date, stays on one line. */
enum { MAX_UNBROKEN_WIDTH = 14 };

static void escape(struct buffer *out, const char *at)
{
    buffer_printf(out, "&#%d;", *at);
}

static void add_element(struct buffer *out, const char *tag, const char *class, const char *text)
{
    buffer_printf(out, "<%s", tag);
    if (class)
        buffer_printf(out, " class=\"%s\"", class);
    buffer_printf(out, ">");
    markup_add_text(out, text, "&<>\"", escape);
    buffer_printf(out, "</%s>", tag);
}

static void begin(struct buffer *out, const char *title)
{
    buffer_printf(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n");
    add_element(out, "title", NULL, title);
    buffer_printf(out, "\n<style>\n%s</style>\n</head>\n<body>\n", style);
}

static void add_text(struct buffer *out, enum text_role role, const char *text)
{
    static const char *const elements[TEXT_ROLE_COUNT][2] = {[TEXT_TITLE] = {"h1"},
                                                             [TEXT_HEADING] = {"h2"},
                                                             [TEXT_PLAIN] = {"p"},
                                                             [TEXT_LEAD] = {"p", "lead"},
                                                             [TEXT_WARNING] = {"p", "warning"},
                                                             [TEXT_NOTE] = {"p", "note"}};
    add_element(out, elements[role][0], elements[role][1], text);
    buffer_printf(out, "\n");
}

static void add_list(struct buffer *out, const struct lines *items)
{
    buffer_printf(out, "<ul>\n");
    for (size_t i = 0; i < items->count; i++) {
        add_element(out, "li", NULL, items->items[i]);
        buffer_printf(out, "\n");
    }
    buffer_printf(out, "</ul>\n");
}

static void add_table(struct buffer *out, const struct table *table, int marked_row)
{
    buffer_printf(out, "<table>\n<tr>");
    for (size_t c = 0; c < table->column_count; c++)
        add_element(out, "th", table->columns[c].is_number ? "n" : NULL, table->columns[c].name);
    for (size_t row = 0; row < table_rows(table); row++) {
        buffer_printf(out, "</tr>\n<tr%s>", (int)row == marked_row ? " class=\"marked\"" : "");
        for (size_t c = 0; c < table->column_count; c++) {
            const char *text = table_cell(table, row, c);
            const char *class = text_width(text) > MAX_UNBROKEN_WIDTH ? "t" : "w";
            add_element(out, "td", table->columns[c].is_number ? "n" : class, text);
        }
    }
    buffer_printf(out, "</tr>\n</table>\n");
}

static void add_box(struct buffer *out, const struct table *table)
{
    buffer_printf(out, "<div class=\"box\">\n");
    add_table(out, table, NO_ROW);
    buffer_printf(out, "</div>\n");
}

static void add_figures(struct buffer *out, const struct table *table)
{
    buffer_printf(out, "<div class=\"row\">\n");
    for (size_t c = 0; c < table->column_count; c++) {
        buffer_printf(out, "<div class=\"figure\">");
        add_element(out, "b", NULL, table_cell(table, 0, c));
        add_element(out, "span", NULL, table->columns[c].name);
        buffer_printf(out, "</div>\n");
    }
    buffer_printf(out, "</div>\n");
}

static void add_graph(struct buffer *out, const struct graph *graph)
{
    graph_to_svg(graph, out);
}

static void add_blanks(struct buffer *out, const char *const *titles)
{
    buffer_printf(out, "<div class=\"row\">");
    for (; *titles; titles++)
        add_element(out, "div", "blank", *titles);
    buffer_printf(out, "</div>\n");
}

const struct markup html_markup = {begin,       add_text,  add_list,   add_table,           add_box,
                                   add_figures, add_graph, add_blanks, "</body>\n</html>\n"};

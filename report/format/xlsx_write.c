#include "report/format/xlsx_write.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xlsxwriter.h>

#include "base/io/file.h"
#include "base/io/xml.h"

enum { INK = 0x1F3A5F, PALE = 0xE8F0FA, GREY = 0x595959, RULE = 0xD9D9D9 };
enum { MIN_WIDTH = 6, MAX_TEXT_WIDTH = 48, MAX_PROSE_WIDTH = 52, MAX_HEADER_WIDTH = 14 };
enum { MAX_TEXT_BYTES = 8000, PAGE_WIDTH = 260, CHART_ROWS = 15, CHART_PIXELS = 480 };
enum { UNIX_EPOCH_SERIAL = 25569, LINE_POINTS = 15, MAX_ROW_LINES = 26, PIXELS_PER_CHARACTER = 7 };

struct xlsx_sheet {
    struct xlsx *workbook;
    lxw_worksheet *worksheet;
    struct xlsx_sheet *next;
    int row;
    int column;
    enum row_style style;
    int row_lines;
    int header_row;
    int fixed_columns;
    struct {
        int *items;
        size_t count;
        size_t capacity;
    } widths;
};

struct xlsx {
    struct output output;
    lxw_workbook *file;
    lxw_format *formats[ROW_STYLE_COUNT][CELL_KIND_COUNT];
    struct xlsx_sheet *sheets;
    lxw_error fault; /* the first */
    struct arena arena;
};

static const struct {
    const char *format;
    int decimals; /* for its width */
    bool is_to_the_right;
} kinds[CELL_KIND_COUNT] = {
    [CELL_AMOUNT] = {"#,##0.00", 2, true},    [CELL_PRICE] = {"#,##0.00####", 4, true},
    [CELL_QUANTITY] = {"#,##0.000", 3, true}, [CELL_WHOLE] = {"#,##0", 0, true},
    [CELL_SHARE] = {"0.0#%", 4, true},        [CELL_GENERAL] = {NULL, 4, true},
    [CELL_DATE] = {"yyyy\\-mm\\-dd", 3},      [CELL_MONTH] = {"mmm\\ yyyy", 2, true},
};

static const struct {
    bool is_bold;
    int points;
    lxw_color_t colour;
    lxw_color_t fill;
} styles[ROW_STYLE_COUNT] = {
    [ROW_HEADER] = {true, 0, 0xFFFFFF, INK}, [ROW_TOTAL] = {true},
    [ROW_MARKED] = {true, .fill = PALE},     [ROW_TITLE] = {true, 16, INK},
    [ROW_HEADING] = {true, 12, INK},         [ROW_NOTE] = {.colour = GREY},
};

static void check(struct xlsx *workbook, lxw_error fault)
{
    workbook->fault = workbook->fault ? workbook->fault : fault;
}

static lxw_format *format_of(const struct xlsx_sheet *sheet, enum cell_kind kind)
{
    lxw_format **kept = &sheet->workbook->formats[sheet->style][kind];
    if (*kept)
        return *kept;
    lxw_format *format = *kept = workbook_add_format(sheet->workbook->file);
    if (!format)
        alloc_fail();
    format_set_align(format, kinds[kind].is_to_the_right ? LXW_ALIGN_RIGHT : LXW_ALIGN_LEFT);
    format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
    format_set_indent(format, 1);

    if (kinds[kind].format)
        format_set_num_format(format, kinds[kind].format);
    if (kind == CELL_PROSE || sheet->style == ROW_HEADER)
        format_set_text_wrap(format);
    if (styles[sheet->style].is_bold)
        format_set_bold(format);
    if (styles[sheet->style].points)
        format_set_font_size(format, styles[sheet->style].points);
    if (styles[sheet->style].colour)
        format_set_font_color(format, styles[sheet->style].colour);
    if (styles[sheet->style].fill)
        format_set_bg_color(format, styles[sheet->style].fill);
    if (sheet->style == ROW_TOTAL)
        format_set_top(format, LXW_BORDER_THIN);
    return format;
}

/* Printable and valid in XML. A spreadsheet would read _x0041_ as A, unless its start is escaped.
 */
static char *cell_text(struct xlsx *workbook, const char *text)
{
    struct buffer clean = {0};
    while (*text && clean.length < MAX_TEXT_BYTES) {
        bool is_escape = text[0] == '_' && text[1] == 'x' &&
                         strspn(text + 2, "0123456789abcdefABCDEF") == 4 && text[6] == '_';
        uint32_t c = text_next(&text);
        buffer_add_code_point(&clean, c == TEXT_INVALID || (c | 1) == 0xFFFF ? '?' : c);
        if (is_escape)
            buffer_printf(&clean, "x005F_");
    }
    char *out = arena_printf(&workbook->arena, "%s", buffer_text(&clean));
    buffer_free(&clean);
    text_make_printable(out);
    return out;
}

struct xlsx *xlsx_begin(const char *path, const char *title, struct date made_on, struct error *err)
{
    struct xlsx *workbook = alloc_zeroed(1, sizeof *workbook);
    if (!output_open(&workbook->output, path, err)) {
        free(workbook);
        return NULL;
    }
    workbook->file =
        workbook_new(workbook->output.way_in.length ? workbook->output.way_in.bytes : path);
    if (!workbook->file)
        alloc_fail();
    lxw_doc_properties properties = {.title = cell_text(workbook, title),
                                     .created = (time_t)made_on.day * HOURS_PER_DAY *
                                                (time_t)SECONDS_PER_HOUR};
    check(workbook, workbook_set_properties(workbook->file, &properties));
    return workbook;
}

struct xlsx_sheet *xlsx_add_sheet(struct xlsx *workbook, const char *name)
{
    struct xlsx_sheet *sheet = arena_zeroed(&workbook->arena, 1, sizeof *sheet);
    *sheet = (struct xlsx_sheet){workbook, workbook_add_worksheet(workbook->file, name),
                                 workbook->sheets, -1};
    if (!sheet->worksheet)
        alloc_fail();
    return workbook->sheets = sheet;
}

static int total_width(const struct xlsx_sheet *sheet)
{
    int total = 0;
    for (size_t c = 0; c < sheet->widths.count; c++)
        total += sheet->widths.items[c];
    return total;
}

static void lay_out(struct xlsx_sheet *sheet)
{
    for (size_t c = 0; c < sheet->widths.count; c++)
        worksheet_set_column(sheet->worksheet, (lxw_col_t)c, (lxw_col_t)c, sheet->widths.items[c],
                             NULL);
    if (sheet->fixed_columns)
        worksheet_gridlines(sheet->worksheet, LXW_HIDE_ALL_GRIDLINES);
    else
        worksheet_set_landscape(sheet->worksheet);
    worksheet_set_margins(sheet->worksheet, 0.5, 0.5, 0.6, 0.7);
    worksheet_fit_to_pages(sheet->worksheet,
                           (uint16_t)int_max(1, total_width(sheet) / PAGE_WIDTH + 1), 0);
    worksheet_set_footer(sheet->worksheet, "&L&A&R&P / &N");
    free(sheet->widths.items);
}

static void ignore_tag(struct xml_reader *reader, const char *name, const char *const *attributes)
{
    (void)reader;
    (void)name;
    (void)attributes;
}

/* The library puts each part in a temporary file first, and does not notice if that is cut short.
 */
static bool is_whole(const char *path)
{
    struct input input;
    struct archive archive = {0};
    struct error ignored;
    bool ok = input_open(&input, path, &ignored) && archive_open(&archive, &input, &ignored);
    for (size_t i = 0; ok && archive_member(&archive, i); i++)
        ok = xml_read(&archive, archive_member(&archive, i), &(struct xml_reader){ignore_tag},
                      &ignored);
    archive_close(&archive);
    input_close(&input);
    return ok;
}

/* The library also reports a failure on standard error, where it would mark the screen. */
static lxw_error close_quietly(lxw_workbook *file)
{
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    int nowhere = kept < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    lxw_error fault = workbook_close(file);
    fflush(stderr);
    if (kept >= 0) {
        dup2(kept, STDERR_FILENO);
        close(kept);
    }
    return fault;
}

bool xlsx_finish(struct xlsx *workbook, struct error *err)
{
    struct output *output = &workbook->output;
    for (struct xlsx_sheet *sheet = workbook->sheets; sheet; sheet = sheet->next)
        lay_out(sheet);
    check(workbook, close_quietly(workbook->file));
    bool ok = !workbook->fault && (!output->way_in.length || is_whole(output->way_in.bytes));
    if (ok) {
        ok = output_commit(output, err);
    } else {
        error_fill(err, output->name, 0, "cannot write: %s",
                   workbook->fault ? lxw_strerror(workbook->fault)
                                   : "it was cut short; check the room on its disk and in /tmp");
        output_abandon(output);
    }
    arena_free(&workbook->arena);
    free(workbook);
    return ok;
}

int xlsx_row(struct xlsx_sheet *sheet, enum row_style style)
{
    sheet->style = style;
    sheet->column = 0;
    sheet->row_lines = 1;
    sheet->row++;
    if (styles[style].points)
        worksheet_set_row(sheet->worksheet, (lxw_row_t)sheet->row, 1.5 * styles[style].points,
                          NULL);
    return sheet->row;
}

int xlsx_column(const struct xlsx_sheet *sheet)
{
    return sheet->column;
}

struct label xlsx_cell_name(int row, int column)
{
    struct label name;
    lxw_rowcol_to_cell(name.text, (lxw_row_t)row, (lxw_col_t)column);
    return name;
}

/* Makes room for the next cell, and returns its column. */
static lxw_col_t take_cell(struct xlsx_sheet *sheet, int width)
{
    int column = sheet->column++;
    while ((int)sheet->widths.count <= column)
        LIST_APPEND(&sheet->widths, MIN_WIDTH);
    if (column >= sheet->fixed_columns)
        sheet->widths.items[column] = int_max(sheet->widths.items[column], width + 4);
    return (lxw_col_t)column;
}

/* Not every spreadsheet fits a row to its text, and none to a merged cell. */
static void fit_row(struct xlsx_sheet *sheet, const char *text, int width)
{
    struct lines lines = {0};
    lines_wrap(&lines, "", text, width);
    if ((int)lines.count > sheet->row_lines) {
        sheet->row_lines = int_min(MAX_ROW_LINES, (int)lines.count);
        worksheet_set_row(sheet->worksheet, (lxw_row_t)sheet->row, LINE_POINTS * sheet->row_lines,
                          NULL);
    }
    lines_free(&lines);
}

void xlsx_text(struct xlsx_sheet *sheet, enum cell_kind kind, const char *text)
{
    int max = kind == CELL_PROSE ? MAX_PROSE_WIDTH : MAX_TEXT_WIDTH;
    if (sheet->style == ROW_HEADER && strchr(text, ' '))
        max = MAX_HEADER_WIDTH;
    if (kind == CELL_PROSE || sheet->style == ROW_HEADER)
        fit_row(sheet, text,
                sheet->column < sheet->fixed_columns ? sheet->widths.items[sheet->column] : max);
    check(sheet->workbook,
          worksheet_write_string(sheet->worksheet, (lxw_row_t)sheet->row,
                                 take_cell(sheet, int_min(max, text_width(text))),
                                 cell_text(sheet->workbook, text), format_of(sheet, kind)));
}

static int number_width(enum cell_kind kind, double value)
{
    return text_width(number_grouped(value, kinds[kind].decimals).text);
}

void xlsx_number(struct xlsx_sheet *sheet, enum cell_kind kind, double value)
{
    if (!isfinite(value))
        xlsx_text(sheet, kind, "");
    else
        check(sheet->workbook, worksheet_write_number(sheet->worksheet, (lxw_row_t)sheet->row,
                                                      take_cell(sheet, number_width(kind, value)),
                                                      value, format_of(sheet, kind)));
}

void xlsx_cents(struct xlsx_sheet *sheet, int64_t cents)
{
    xlsx_number(sheet, CELL_AMOUNT, (double)cents / 100);
}

void xlsx_date(struct xlsx_sheet *sheet, enum cell_kind kind, struct date date)
{
    xlsx_number(sheet, kind, date.day ? (double)(date.day + UNIX_EPOCH_SERIAL) : (double)NAN);
}

void xlsx_formula(struct xlsx_sheet *sheet, enum cell_kind kind, double value, const char *format,
                  ...)
{
    va_list args;
    va_start(args, format);
    const char *formula = arena_vprintf(&sheet->workbook->arena, format, args);
    va_end(args);
    check(sheet->workbook, worksheet_write_formula_num(sheet->worksheet, (lxw_row_t)sheet->row,
                                                       take_cell(sheet, number_width(kind, value)),
                                                       formula, format_of(sheet, kind), value));
}

void xlsx_sum(struct xlsx_sheet *sheet, int first_row, int last_row, int64_t cents)
{
    if (last_row < first_row)
        xlsx_cents(sheet, cents);
    else
        xlsx_formula(sheet, CELL_AMOUNT, (double)cents / 100, "=SUM(%s:%s)",
                     xlsx_cell_name(first_row, sheet->column).text,
                     xlsx_cell_name(last_row, sheet->column).text);
}

void xlsx_skip_to(struct xlsx_sheet *sheet, int column)
{
    while (sheet->column < column)
        xlsx_text(sheet, CELL_TEXT, "");
}

void xlsx_line(struct xlsx_sheet *sheet, enum row_style style, const char *text)
{
    lxw_row_t row = (lxw_row_t)xlsx_row(sheet, style);
    check(sheet->workbook,
          worksheet_write_string(sheet->worksheet, row, 0, cell_text(sheet->workbook, text),
                                 format_of(sheet, CELL_TEXT)));
}

void xlsx_paragraph(struct xlsx_sheet *sheet, enum row_style style, const char *text)
{
    lxw_row_t row = (lxw_row_t)xlsx_row(sheet, style);
    fit_row(sheet, text, total_width(sheet));
    check(sheet->workbook, worksheet_merge_range(
                               sheet->worksheet, row, 0, row, (lxw_col_t)(sheet->fixed_columns - 1),
                               cell_text(sheet->workbook, text), format_of(sheet, CELL_PROSE)));
}

void xlsx_fix_widths(struct xlsx_sheet *sheet, const int *widths, int count)
{
    for (; sheet->fixed_columns < count; sheet->fixed_columns++)
        LIST_APPEND(&sheet->widths, widths[sheet->fixed_columns]);
}

void xlsx_freeze(struct xlsx_sheet *sheet, int columns)
{
    sheet->header_row = sheet->row;
    worksheet_freeze_panes(sheet->worksheet, (lxw_row_t)sheet->row + 1, (lxw_col_t)columns);
    worksheet_repeat_rows(sheet->worksheet, (lxw_row_t)sheet->row, (lxw_row_t)sheet->row);
    if (columns)
        worksheet_repeat_columns(sheet->worksheet, 0, (lxw_col_t)(columns - 1));
}

void xlsx_filter(struct xlsx_sheet *sheet)
{
    worksheet_autofilter(sheet->worksheet, (lxw_row_t)sheet->header_row, 0, (lxw_row_t)sheet->row,
                         (lxw_col_t)(sheet->widths.count - 1));
}

static void add_series(lxw_chart *drawn, const struct xlsx_chart *chart, int index)
{
    static const lxw_color_t colours[] = {0x1F5FA8, 0xD9822B, 0x7A8794, 0x3C8D5A};
    static const uint8_t dashes[] = {LXW_CHART_LINE_DASH_SOLID, LXW_CHART_LINE_DASH_DASH,
                                     LXW_CHART_LINE_DASH_SQUARE_DOT, LXW_CHART_LINE_DASH_DASH_DOT};
    size_t look = (size_t)index % COUNT_OF(colours);
    const char *name = chart->data->worksheet->name;
    lxw_row_t header = (lxw_row_t)chart->data->header_row;
    lxw_row_t last = header + (lxw_row_t)chart->months;
    lxw_col_t column = (lxw_col_t)(chart->first_column + index);
    lxw_chart_series *series = chart_add_series(drawn, NULL, NULL);
    chart_series_set_name_range(series, name, header, column);
    chart_series_set_categories(series, name, header + 1, 0, last, 0);
    chart_series_set_values(series, name, header + 1, column, last, column);
    if (chart->is_lines)
        chart_series_set_line(series, &(lxw_chart_line){.color = colours[look],
                                                        .width = index ? 1.75F : 2.5F,
                                                        .dash_type = dashes[look]});
    else
        chart_series_set_fill(series, &(lxw_chart_fill){.color = colours[look]});
    if (chart->is_lines && chart->months == 1)
        chart_series_set_marker_type(series, LXW_CHART_MARKER_CIRCLE);
}

void xlsx_add_chart(struct xlsx_sheet *sheet, const struct xlsx_chart *chart)
{
    lxw_chart *drawn = workbook_add_chart(
        sheet->workbook->file, chart->is_lines ? LXW_CHART_LINE : LXW_CHART_COLUMN_STACKED);
    for (int i = 0; i < chart->series; i++)
        add_series(drawn, chart, i);
    chart_title_set_name(drawn, chart->title.text);
    chart_title_set_name_font(drawn, &(lxw_chart_font){.size = 11, .color = INK});
    chart_legend_set_position(drawn, LXW_CHART_LEGEND_BOTTOM);
    chart_axis_set_num_format(drawn->x_axis, kinds[CELL_MONTH].format);
    chart_axis_set_label_position(drawn->x_axis, LXW_CHART_AXIS_LABEL_POSITION_LOW);
    chart_axis_set_interval_unit(drawn->x_axis, (uint16_t)divide_up(chart->months, 10));
    chart_axis_set_num_format(drawn->y_axis, kinds[CELL_WHOLE].format);
    chart_axis_major_gridlines_set_line(drawn->y_axis, &(lxw_chart_line){.color = RULE});
    if (chart->starts_at_zero)
        chart_axis_set_min(drawn->y_axis, 0);
    chart_set_series_gap(drawn, 40);
    lxw_chart_options place = {
        .x_scale = (double)total_width(sheet) * PIXELS_PER_CHARACTER / CHART_PIXELS, .y_scale = 1};
    check(sheet->workbook,
          worksheet_insert_chart_opt(sheet->worksheet, (lxw_row_t)xlsx_row(sheet, ROW_PLAIN), 0,
                                     drawn, &place));
    sheet->row += CHART_ROWS - 1;
}

bool xlsx_write(const struct table *tables, size_t count, const char *path, struct error *err)
{
    struct xlsx *workbook = xlsx_begin(path, tables->name, (struct date){0}, err);
    for (const struct table *table = tables; workbook && table < tables + count; table++) {
        struct xlsx_sheet *sheet = xlsx_add_sheet(workbook, table->name);
        xlsx_row(sheet, ROW_HEADER);
        for (size_t c = 0; c < table->column_count; c++)
            xlsx_text(sheet, CELL_TEXT, table->columns[c].name);
        xlsx_freeze(sheet, 0);
        for (size_t row = 0; row < table_rows(table); row++) {
            xlsx_row(sheet, ROW_PLAIN);
            for (size_t c = 0; c < table->column_count; c++)
                if (table_is_figure(table, row, c))
                    xlsx_number(sheet, CELL_GENERAL, table_number(table, row, c));
                else
                    xlsx_text(sheet, CELL_PROSE, table_cell(table, row, c));
        }
    }
    return workbook && xlsx_finish(workbook, err);
}

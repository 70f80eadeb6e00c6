#include "report/workbook.h"

#include <xlsxwriter.h>

#include "base/file.h"

static void write_sheet(lxw_worksheet *sheet, const struct table *table, lxw_format *heading)
{
    worksheet_freeze_panes(sheet, 1, 0);
    for (size_t c = 0; c < table->column_count; c++) {
        int width = int_max(10, text_width(table->columns[c].name));
        worksheet_write_string(sheet, 0, (lxw_col_t)c, table->columns[c].name, heading);
        for (size_t row = 0; row < table_rows(table); row++) {
            worksheet_write_string(sheet, (lxw_row_t)row + 1, (lxw_col_t)c,
                                   table_cell(table, row, c), NULL);
            width = int_max(width, text_width(table_cell(table, row, c)));
        }
        worksheet_set_column(sheet, (lxw_col_t)c, (lxw_col_t)c, width + 3, NULL);
    }
}

bool workbook_write(const struct table *tables, size_t count, const char *path, struct error *err)
{
    struct output output;
    if (!output_open(&output, path, err))
        return false;
    lxw_workbook *book = workbook_new(output.aside.length ? output.aside.bytes : path);
    lxw_format *heading = workbook_add_format(book);
    format_set_bold(heading);
    format_set_bottom(heading, LXW_BORDER_THIN);
    for (size_t i = 0; i < count; i++)
        write_sheet(workbook_add_worksheet(book, tables[i].name), &tables[i], heading);
    lxw_error fault = workbook_close(book);
    if (fault == LXW_NO_ERROR)
        return output_commit(&output, err);
    output_abandon(&output);
    return error_at(err, path, 0, "cannot write: %s", lxw_strerror(fault));
}

#include "tui/terminal.h"

struct area area_cut_top(struct area *area, int rows)
{
    rows = int_max(0, int_min(rows, area->height));
    area->top += rows;
    area->height -= rows;
    return (struct area){area->top - rows, area->left, rows, area->width};
}

struct area area_cut_bottom(struct area *area, int rows)
{
    rows = int_max(0, int_min(rows, area->height));
    area->height -= rows;
    return (struct area){area->top + area->height, area->left, rows, area->width};
}

struct area area_cut_left(struct area *area, int columns)
{
    columns = int_max(0, int_min(columns, area->width));
    area->left += columns;
    area->width -= columns;
    return (struct area){area->top, area->left - columns, area->height, columns};
}

struct area area_cut_right(struct area *area, int columns)
{
    columns = int_max(0, int_min(columns, area->width));
    area->width -= columns;
    return (struct area){area->top, area->left + area->width, area->height, columns};
}

bool area_holds(struct area area, int row, int column)
{
    return row >= area.top && row < area.top + area.height && column >= area.left &&
           column < area.left + area.width;
}

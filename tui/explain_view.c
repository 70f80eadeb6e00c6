#include "report/explanation.h"
#include "tui/widgets.h"

static void draw(struct screen *screen, struct area area)
{
    const struct option *option = screen_option(screen);
    struct lines lines = {0};
    if (option) {
        struct explanation explanation = explanation_of(&screen->result->plan, option);
        explanation_to_lines(&explanation, area.width, &lines);
        table_free(&explanation.table);
    }
    widget_page(screen, area, &lines);
}

static const struct binding keys[] = {{0}};
const struct view explain_view = {"Explain", .draw = draw, .keys = keys};

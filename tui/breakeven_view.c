#include "tui/widgets.h"

static void draw(struct screen *screen, struct area area)
{
    (void)screen;
    widget_text(area, STYLE_FAINT, " Not built yet.");
}

static const struct binding keys[] = {{0}};
const struct view breakeven_view = {"Break-even", .draw = draw, .keys = keys};

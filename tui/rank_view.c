/* The first screen: the recommendation, and under it the plan beside its ranking. */
#include "report/words.h"
#include "tui/screen.h"

enum { HEADLINE_ROWS = 2, NARROW_FORM = 26, WIDE_FORM = 38, WIDE_SCREEN = 120 };

void rank_draw(struct screen *screen, struct area area)
{
    struct buffer sentence = {0};
    struct lines headline = {0};
    words_recommendation(&screen->result->ranking, &sentence);
    lines_wrap(&headline, " ", sentence.bytes, area.width - 1);
    int rows = int_min(int_max(HEADLINE_ROWS, (int)headline.count), HEADLINE_ROWS + 1);
    for (int i = 0; i < rows && i < (int)headline.count; i++)
        terminal_put(area.top + i, 0, area.width, STYLE_STRONG, headline.items[i]);
    lines_free(&headline);
    buffer_free(&sentence);
    int form_width = area.width < WIDE_SCREEN ? NARROW_FORM : WIDE_FORM;
    form_draw(screen, (struct area){area.top + rows, 0, area.height - rows, form_width});
    options_draw(screen, (struct area){area.top + rows, form_width + 1, area.height - rows,
                                       area.width - form_width - 1});
}

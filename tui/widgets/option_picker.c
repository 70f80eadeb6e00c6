#include "tui/widgets/option_picker.h"

#include <stdlib.h>

#include "report/describe/describe.h"

enum { NAME_WIDTH = 34 };

static const char no_option[] = "No offer can carry this plan. 1 shows which limit to relax.";

static void add_choice(const struct option *option, struct lines *choices)
{
    struct buffer name = {0};
    table_pad_cell(&name, describe_product(option).text, NAME_WIDTH, false);
    lines_add(choices, "%d\t%s %7s %s%s", option->rank, buffer_text(&name),
              money_cents_compact(option->totals.present_value_cents).text,
              option->needs ? " needs " : "", describe_needs(option->needs).text);
    buffer_free(&name);
}

/* NULL unless the text is a rank. */
static const struct option *ranked_as(const struct screen *screen, const char *text)
{
    const struct ranking *ranking = &screen->result->ranking;
    char *end = NULL;
    long rank = strtol(text, &end, 10);
    return !*end && rank >= 1 && (size_t)rank <= ranking->options.count
               ? &ranking->options.items[rank - 1]
               : NULL;
}

bool option_picker_ask(struct screen *screen, const char *question, const struct shortlist *among,
                       bool (*accept)(struct screen *, const char *))
{
    const struct ranking *ranking = &screen->result->ranking;
    struct lines choices = {0};
    size_t count = among ? among->count : ranking->options.count;
    for (size_t i = 0; i < count; i++)
        add_choice(among ? among->items[i] : &ranking->options.items[i], &choices);
    if (!choices.count) {
        screen_say(screen, STYLE_CAUTION, "%s", screen_unless_ranking(screen, no_option));
        return false;
    }
    prompt_ask(screen, label_printf("%s", question), "", accept);
    prompt_offer(screen, PICK_ONE, choices);
    return true;
}

const struct option *option_picked(struct screen *screen, const char *text)
{
    const struct option *option = ranked_as(screen, text);
    if (!option)
        screen_say(screen, STYLE_CAUTION,
                   "No option matches. Type a rank, a provider or a chip, or use the arrows.");
    return option;
}

void option_draw_none(const struct screen *screen, struct area area)
{
    paint_paragraph(&area, STYLE_CAUTION, "", screen_unless_ranking(screen, no_option));
}

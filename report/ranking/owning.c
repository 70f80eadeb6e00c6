#include "report/ranking/owning.h"

#include "base/text/money.h"
#include "report/describe/describe.h"

enum { RACK_CHIPS = 72 };

static bool is_owned_rack(const struct offer *offer)
{
    return offer_is_owned(offer) && offer->chips_per_instance >= RACK_CHIPS;
}

static bool owns_a_rack(const struct option *option)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (is_owned_rack(option->purchases[i].offer))
            return true;
    return false;
}

static const char *nearest_miss(const struct ranking *ranking)
{
    for (size_t i = 0; i < ranking->rejections.count; i++)
        if (is_owned_rack(ranking->rejections.items[i].offer))
            return ranking->rejections.items[i].reason;
    return "none is on offer";
}

struct rack_question owning_a_rack(const struct ranking *ranking, struct buffer *answer)
{
    struct rack_question found = {0};
    for (size_t i = ranking->options.count; i-- > 0;)
        *(owns_a_rack(&ranking->options.items[i]) ? &found.owning : &found.other) =
            &ranking->options.items[i];
    if (!found.owning) {
        buffer_printf(answer, "An NVL72 is left out: %s.", nearest_miss(ranking));
        return found;
    }
    const struct totals *totals = &found.owning->totals;
    buffer_printf(answer, "Owning an NVL72 comes to %s",
                  money_cents_compact(totals->total_cents).text);
    if (totals->resale_cents > 0)
        buffer_printf(answer, " after a guessed resale of %s",
                      money_cents_compact(totals->resale_cents).text);
    if (found.other)
        buffer_printf(answer, ", against %s without one",
                      money_cents_compact(found.other->totals.total_cents).text);
    buffer_printf(answer, ".");
    return found;
}

#include "finance/price_source.h"
#include "planner/plan/fields.h"

void ledger_price_source(const struct plan *plan, const struct ledger_row *row,
                         struct buffer *source, struct date *as_of)
{
    if (row->rate) {
        *as_of = row->rate->as_of;
        buffer_printf(source, "%s", row->rate->source);
    } else if (row->assumption) {
        const struct field *field = field_find(SECTION_ASSUMPTIONS, row->assumption);
        *as_of = plan->today;
        buffer_printf(source, "assumption %s: %s", field->name,
                      field_given(field, &plan->scenario, NULL) ? "set in the scenario"
                                                                : field->source);
    } else {
        const struct offer *offer = row->purchase->offer;
        const struct offer *lender =
            row->category == CATEGORY_INSTALLATION ? offer->facts.install_from : NULL;
        *as_of = (lender ? lender : offer)->as_of;
        if (lender)
            buffer_printf(source, "assumed, scaled from %s: ", lender->instance);
        buffer_printf(source, "%s", (lender ? lender : offer)->source);
    }
}

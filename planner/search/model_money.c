/* Money in the model. The objective is the present value, less what goes toward promised spend.
 *
 *   cash in each month                  <= monthly_cash_usd
 *   all cash, before resale             <= budget_usd
 *   hardware, installation and spares   <= capex_usd
 *   credits used in a month             <= that month's cash to the offer
 *   credits used in all                 <= credits_usd
 *   promised spend met in a month       <= that month's cash to the provider
 *   promised spend met in all           <= the promise */
#include <math.h>

#include "base/text/money.h"
#include "planner/catalog/contract.h"
#include "planner/search/model_parts.h"

/* Promised spend counts for this much of its value, so that ties go to the lower total. */
#define TIE_SHARE 1e-3
#define LIMIT_PENALTY 1e3

static int *rows_by_month(struct purchasing_model *model, int **place)
{
    if (!*place)
        *place = model_ints(model, MAX_LEDGER_MONTHS);
    return *place;
}

static void put_cash(struct purchasing_model *model, const struct source *source, int month,
                     double usd)
{
    struct program *program = &model->program;
    double units = usd / model->unit_usd;
    program_put(program, model->budget_row, units);
    if (!isnan(model->plan->scenario.limits.monthly_cash_usd))
        program_put(program, model_row(model, &model->cash_rows[month], ROOT_GROUP, ROW_AT_MOST, 0),
                    units);
    if (source && source->is_promised && !(units < 0 && offer_is_owned(source->offer))) {
        int *rows = rows_by_month(model, &model->spend_rows[source->provider]);
        program_put(program, model_row(model, &rows[month], ROOT_GROUP, ROW_AT_MOST, 0), -units);
    }
    if (source && source->offer->credits_micros > 0 &&
        !(units < 0 && offer_is_owned(source->offer))) {
        int *rows = rows_by_month(model, &model->credit_rows[source->number]);
        program_put(
            program,
            model_row(model, &rows[month], model->group_of_source[source->number], ROW_AT_MOST, 0),
            -units);
    }
}

void model_charge(struct purchasing_model *model, const struct source *source, int month,
                  double value_usd)
{
    program_charge(&model->program, value_usd / model->unit_usd);
    if (value_usd != 0 && (model->follows_cash || source))
        put_cash(model, source, month, value_usd / model->plan->discount[month]);
}

void model_charge_outlay(struct purchasing_model *model, const struct source *source,
                         const struct outlay *outlay, double times)
{
    program_charge(&model->program, times * outlay->value_usd / model->unit_usd);
    program_put(&model->program, model->budget_row, times * outlay->resale_usd / model->unit_usd);
    program_put(&model->program, model->capex_row, times * outlay->capex_usd / model->unit_usd);
    for (int m = outlay->first_month; m < outlay->end_month; m++)
        if (outlay->usd[m] != 0)
            put_cash(model, source, m, times * outlay->usd[m]);
}

void model_charge_fixed(struct purchasing_model *model, int month, double value_usd)
{
    model->program.fixed_cost += value_usd / model->unit_usd;
    model->fixed_usd[month] += value_usd / model->plan->discount[month];
}

static int limit_row(struct purchasing_model *model, double limit)
{
    return isnan(limit) ? NO_ROW : program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, limit);
}

void model_open_limits(struct purchasing_model *model)
{
    const struct limits *limits = &model->plan->scenario.limits;
    model->budget_row =
        limit_row(model, limits->budget_usd * model->settings.limit_share / model->unit_usd);
    model->capex_row = limit_row(model, limits->capex_usd / model->unit_usd);
    model->power_row = limit_row(model, limits->power_kw);
    model->follows_cash = model->budget_row || model->capex_row || !isnan(limits->monthly_cash_usd);
    for (size_t i = 0; i < model->market->sources.count; i++) {
        const struct source *held = model->market->sources.items[i];
        for (int m = 0; held->offer->facts.is_held && m < model->plan->horizon_months; m++)
            model->fixed_usd[m] += (double)amount_or_none(held->offer->hourly_micros) /
                                   MICROS_PER_USD * orders_held(model->plan, &held->holding, 1, m) *
                                   plan_hours(model->plan, m, 1);
    }
    model->spend_rows = arena_zeroed(&model->arena, model->market->providers.count, sizeof(int *));
    model->credit_rows = arena_zeroed(&model->arena, model->market->sources.count, sizeof(int *));
}

static void add_credits(struct purchasing_model *model, const struct source *source)
{
    const struct contract *contract = source->offer->facts.contract;
    const int *rows = model->credit_rows[source->number];
    int group = model->group_of_source[source->number];
    double units = (double)source->offer->credits_micros / MICROS_PER_USD / model->unit_usd;
    int total_row = program_row(&model->program, group, ROW_CAPACITY, units);
    int end = MAX_LEDGER_MONTHS;
    if (contract->credits_until.day)
        end = int_min(end, month_of((struct date){contract->credits_until.day + 1}).index -
                               model->plan->start.index + contract_payment_months(source->offer));
    for (int m = 0; m < end; m++) {
        if (rows[m] == NO_ROW)
            continue;
        program_column(&model->program, group, VALUES_CONTINUOUS, units);
        program_put(&model->program, total_row, 1);
        if (offer_is_owned(source->offer))
            program_put(&model->program, rows[m], 1);
        model_charge(model, source, m, -model->unit_usd * model->plan->discount[m]);
    }
}

static void add_promise(struct purchasing_model *model, const struct workload *promise,
                        const int *rows)
{
    double units = promise->usd / model->unit_usd;
    int total_row = program_row(&model->program, ROOT_GROUP, ROW_AT_MOST, units);
    int first = promise->start_month - 1;
    int end = promise->months == BLANK ? model->plan->horizon_months : first + promise->months;
    for (int m = first; m < end && units > 0; m++) {
        if (rows[m] == NO_ROW)
            continue;
        program_column(&model->program, ROOT_GROUP, VALUES_CONTINUOUS, units);
        program_put(&model->program, total_row, 1);
        program_put(&model->program, rows[m], 1);
        program_charge(&model->program, -(1 - TIE_SHARE) * model->plan->discount[m]);
    }
}

static void close_limits(struct purchasing_model *model)
{
    double monthly_usd =
        model->plan->scenario.limits.monthly_cash_usd * model->settings.limit_share;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        double fixed = model->fixed_usd[m] / model->unit_usd;
        if (model->budget_row)
            model->program.rows.items[model->budget_row].limit -= fixed;
        if (isnan(monthly_usd) || (fixed == 0 && !model->cash_rows[m]))
            continue;
        int row = model_row(model, &model->cash_rows[m], ROOT_GROUP, ROW_AT_MOST, 0);
        model->program.rows.items[row].limit = monthly_usd / model->unit_usd - fixed;
        model_add_artificial(model, row, -1, LIMIT_PENALTY);
    }
    if (model->budget_row)
        model_add_artificial(model, model->budget_row, -1, LIMIT_PENALTY);
}

double model_close_money(struct purchasing_model *model)
{
    const struct market *market = model->market;
    const struct entries *promises = &model->plan->scenario.promises;
    double promised_usd = 0;
    for (size_t i = 0; i < market->sources.count; i++)
        if (model->credit_rows[i])
            add_credits(model, market->sources.items[i]);
    for (size_t p = 0; p < market->providers.count; p++) {
        for (int i = 0; model->spend_rows[p] && i < promises->count; i++) {
            if (!text_same_name(promises->items[i].provider, market->providers.items[p].name))
                continue;
            add_promise(model, &promises->items[i], model->spend_rows[p]);
            promised_usd += promises->items[i].usd;
        }
    }
    close_limits(model);
    return TIE_SHARE * promised_usd;
}

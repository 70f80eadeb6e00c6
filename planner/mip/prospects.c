/* Groups are priced as in column generation. The open rows' prices give each closed column a
 * reduced cost. Where that is negative, the column bids for its capacity row. Once the bids are in,
 * the row is priced at the bid that its smallest lot would just meet, and what the higher bids
 * offer beyond that price is its surplus. Both pass on to whatever supplies the row, the price for
 * each unit and the surplus once. So a rack is not valued as if all of its chips had the best
 * chip's work. */
#include "planner/mip/prospects.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 1e-6

struct bid {
    double price;
    double quantity;
    size_t next; /* from 1, the highest first */
};

struct auction {
    size_t first_bid;
    bool is_settled;
    double surplus;
};

struct prospect {
    bool has_least;
    double least_cost; /* of the smallest use of it */
    double most_gain;
};

struct pricing {
    const struct program *program;
    double *prices;
    struct auction *auctions; /* by row */
    struct prospect *prospects;
    LIST_OF(bid) bids;
};

static bool is_closed_capacity(const struct program *program, int row)
{
    return program->rows.items[row].kind == ROW_CAPACITY &&
           !program->groups.items[program->rows.items[row].group].is_open;
}

static void add_bid(struct pricing *p, int row, struct bid bid)
{
    LIST_APPEND(&p->bids, bid);
    size_t *link = &p->auctions[row].first_bid;
    while (*link && p->bids.items[*link - 1].price > bid.price)
        link = &p->bids.items[*link - 1].next;
    p->bids.items[p->bids.count - 1].next = *link;
    *link = p->bids.count;
}

static void settle(struct pricing *p, int row)
{
    struct auction *auction = &p->auctions[row];
    double left = p->program->rows.items[row].least_supply;
    double met = 0;
    double offered = 0;
    for (size_t i = auction->is_settled ? 0 : auction->first_bid; p->bids.items && i;
         i = p->bids.items[i - 1].next) {
        const struct bid *bid = &p->bids.items[i - 1];
        if (met + bid->quantity >= left) {
            p->prices[row] = -bid->price;
            break;
        }
        met += bid->quantity;
        offered += bid->quantity * bid->price;
    }
    auction->surplus += offered + met * p->prices[row];
    auction->is_settled = true;
}

static void price_column(struct pricing *p, size_t j)
{
    const struct program *program = p->program;
    const struct program_column *column = &program->columns.items[j];
    const struct program_entry *capacity = NULL;
    const struct program_entry *end = program_entries_end(program, j);
    double reduced = column->cost;
    double surplus = 0;
    for (const struct program_entry *e = program_entries(program, j); e < end; e++) {
        if (is_closed_capacity(program, e->row)) {
            if (!capacity && e->coefficient > 0 && !p->auctions[e->row].is_settled) {
                capacity = e;
                continue;
            }
            settle(p, e->row);
            surplus += e->coefficient < 0 ? p->auctions[e->row].surplus : 0;
        }
        reduced -= e->coefficient * p->prices[e->row];
    }
    if (capacity) {
        p->auctions[capacity->row].surplus += surplus;
        if (reduced < 0)
            add_bid(p, capacity->row,
                    (struct bid){-reduced / capacity->coefficient,
                                 capacity->coefficient * column->max});
        return;
    }
    struct prospect *prospect = &p->prospects[column->group];
    double least = column->least_used > 0 ? column->least_used : column->kind == VALUES_INTEGER;
    double added = reduced * (reduced < -TOLERANCE ? column->max : least) - surplus;
    prospect->most_gain += added < -TOLERANCE ? -added : 0;
    if (column->least_used > 0) {
        added = double_max(0, added);
        prospect->least_cost =
            prospect->has_least ? double_min(prospect->least_cost, added) : added;
        prospect->has_least = true;
    }
}

void prospects_find(const struct program *program, double *prices, double *least_added)
{
    struct pricing p = {program, NULL, alloc_zeroed(program->rows.count, sizeof *p.auctions),
                        alloc_zeroed(program->groups.count, sizeof *p.prospects)};
    p.prices = prices;
    for (size_t j = 0; j < program->columns.count; j++)
        if (!program->groups.items[program->columns.items[j].group].is_open)
            price_column(&p, j);
    for (int i = 1; i < (int)program->rows.count; i++) {
        const struct program_row *row = &program->rows.items[i];
        if (!is_closed_capacity(program, i) || row->limit <= 0)
            continue;
        settle(&p, i);
        p.prospects[row->group].most_gain +=
            p.auctions[i].surplus - (prices[i] < 0 ? prices[i] * row->limit : 0);
    }
    for (size_t g = 0; g < program->groups.count; g++) {
        const struct prospect *own = &p.prospects[g];
        least_added[g] =
            program->groups.items[g].is_open || (!own->has_least && own->most_gain < TOLERANCE)
                ? (double)INFINITY
                : own->least_cost - own->most_gain;
    }
    free(p.auctions);
    free(p.prospects);
    free(p.bids.items);
}

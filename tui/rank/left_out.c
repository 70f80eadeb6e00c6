/* The offers that are left out, and why. */
#include <stdlib.h>

#include "report/describe/describe.h"
#include "tui/rank/view.h"
#include "tui/shell/jobs.h"

enum { REASON_ROWS = 4 };

struct list_job {
    struct screen_job job;
    struct listing made;
};

static bool make_rows(struct screen_job *job)
{
    static const struct table_column columns[] = {{"Provider", .min_width = 10},
                                                  {"Instance", .min_width = 14},
                                                  {"Region", .min_width = 12, .drop_order = 2},
                                                  {"Chip", .drop_order = 1},
                                                  TEXT_COLUMN("Buy as"),
                                                  {"Why", .min_width = 38}};
    const struct ranking *ranking = &job->result->ranking;
    struct table table = table_new("rejected", columns, COUNT_OF(columns));
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        const struct offer *offer = ranking->rejections.items[i].offer;
        table_add(&table, describe_seller(offer).text);
        table_add(&table, offer_item(offer));
        table_add(&table, offer->region);
        table_add(&table, offer->chip);
        table_add(&table, describe_buy_as(offer).text);
        table_add(&table, ranking->rejections.items[i].reason);
    }
    listing_fill(&((struct list_job *)job)->made, table);
    return true;
}

static void release_rows(struct screen_job *job)
{
    listing_free(&((struct list_job *)job)->made);
}

static const struct job_type list_job = {JOB_ANSWER, make_rows, .release = release_rows};

static struct screen_job *new_list_job(struct screen *screen)
{
    struct list_job *job = alloc_zeroed(1, sizeof *job);
    job->made = listing_like(&screen->rank->left_out);
    return &job->job;
}

static struct listing *listing_of(struct screen *screen)
{
    struct rank_state *state = rank_state(screen);
    struct listing *listing = &state->left_out;
    if (state->left_out_version == screen->ranking_version)
        return listing;
    listing_await(listing);
    struct screen_job *job = job_ask(screen, &list_job, 0, new_list_job);
    if (job) {
        listing_take(listing, &((struct list_job *)job)->made);
        listing_catch_up(screen, listing);
        state->left_out_version = screen->ranking_version;
    }
    return listing;
}

static void draw_left_out(struct screen *screen, struct area area)
{
    const struct ranking *ranking = &screen->result->ranking;
    struct listing *listing = listing_of(screen);
    area_cut_left(&area, 1);
    paint_heading(
        &area, screen_unless_ranking(
                   screen, label_printf("%.30s left out, nearest misses first",
                                        number_of((double)ranking->rejections.count, "offer").text)
                               .text));
    struct area foot = area_cut_bottom(&area, REASON_ROWS);
    listing_draw(screen, listing, area, &left_out_view);
    screen_hint(screen, listing_status(listing).text);
    if (listing_row(listing) < 0)
        return;
    const struct rejection *rejection = &ranking->rejections.items[listing_row(listing)];
    struct buffer title = {0};
    buffer_printf(&title, "%s %s", describe_machine(rejection->offer).text,
                  rejection->offer->region);
    paint_heading(&foot, title.bytes);
    paint_paragraph(&foot, STYLE_PLAIN, "", rejection->reason);
    buffer_free(&title);
}

static const struct binding keys[] = {{0}};
const struct view left_out_view = {"Left out", &options_view, draw_left_out, keys, listing_of};

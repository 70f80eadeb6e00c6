/* Shared by the files that build the model, and by no others. */
#ifndef PLANNER_SEARCH_MODEL_PARTS_H
#define PLANNER_SEARCH_MODEL_PARTS_H

#include "planner/mip/program.h"
#include "planner/search/floors.h"
#include "planner/search/model.h"

enum { MAX_SLICES = 3 };

/* Work that is left over starts at this many times its price. */
#define UNSERVED_FACTOR 3.0

/* A month is cut into slices at the deadlines of its runs, and the week into bands of like load. A
 * slot is one band in one slice. In a large plan months are not cut, but joined into stretches,
 * whose slots go by their first month. */
struct timetable {
    bool is_coarse; /* months are joined where they can be */
    int band_count;
    int band_of[HOURS_PER_WEEK]; /* by period */
    int stretch_start[MAX_HORIZON_MONTHS];
    double stretch_share[MAX_HORIZON_MONTHS]; /* that a month has of its stretch */
    int slice_count[MAX_HORIZON_MONTHS];
    double slice_end[MAX_HORIZON_MONTHS][MAX_SLICES]; /* in hours */
};

/* Chips that standing work can use without caring whose they are: the committed machines of one
 * kind, or the rentals of one account. */
struct fleet {
    struct source_list sources; /* none for an account */
    int account;
    int group;
    double least_chips; /* in which it can be had */
    int *slot_rows;     /* by month, then by slot */
    int *lot_rows;      /* by stretch, where it has no holdings; see model_use_lots */
    int *supply_rows;   /* by month */
    int *gang_rows;     /* by month, for an account */
    double *peak_chips; /* by month, the most that could be of use */
};

/* A pool in the model. */
struct site_rows {
    int fleet;
    int group;      /* 0 if none of its sources is in the scope */
    int *gang_rows; /* by month */
    int early_row;  /* of the chips that start before a large commitment could */
};

/* What a column's value says about the candidate. */
struct meaning {
    enum { MEANS_ORDER, MEANS_SEAT, MEANS_SHARE } kind;
    int column;
    struct booking booking; /* of a value of 1 */
    size_t gang;
    size_t end_gang; /* the seat is for all of them */
    struct seat seat;
    int workload; /* these four are of a share, which is on a commitment if the source is NULL */
    int month;
    int end_month;
    double weight;
};

struct staff_row {
    int row;
    int month;
    double max_instances;
    const struct source *source;
};

struct machine {
    const struct hardware *hardware;
    uint32_t workloads;
};

/* All that the scope could run on. */
struct machines {
    LIST_OF(machine) kinds;
    uint32_t by_token;
    int unit_chips; /* of which every instance and holding is a multiple */
    bool is_exact;  /* there is one machine, which is always paid for in full */
};

struct rent_row {
    int row;
    double chip_cost; /* by which a committed chip lowers it */
};

struct purchasing_model {
    struct market *market;
    const struct plan *plan;
    const struct scope *scope;
    struct rentals *rentals;
    struct model_settings settings;
    struct program program;
    struct arena arena;
    double unit_usd;                 /* of money in the program */
    double rough_usd[MAX_WORKLOADS]; /* that all of each workload costs */
    struct timetable time;
    struct machines machines;
    struct rent_row rent_rows[MAX_HORIZON_MONTHS];
    LIST_OF(fleet) fleets;
    int *fleet_of_account;
    struct site_rows *pools;
    int *group_of_source;
    LIST_OF(meaning) meanings;
    bool has_preferences; /* some account is subsidised, or has fees */
    bool is_hopeless;     /* some work has nowhere to go */

    bool follows_cash; /* month by month, for a limit or a promise */
    double fixed_usd[MAX_LEDGER_MONTHS];
    int cash_rows[MAX_LEDGER_MONTHS];
    int budget_row;
    int capex_row;
    int power_row;
    int required_row;
    int **spend_rows;  /* by provider, then by month */
    int **credit_rows; /* by source, then by month */
    int owning_group;  /* of the staff's rows, and the parent of each owned fleet */
    LIST_OF(staff_row) staff_rows;
};

int *model_ints(struct purchasing_model *model, int count);
/* The row at a place, which is made if there is none yet. */
int model_row(struct purchasing_model *model, int *place, int group, enum row_kind kind,
              double limit);
/* Lets a row be broken at a cost, until the groups that can meet it have come in. */
void model_add_artificial(struct purchasing_model *model, int row, double coefficient, double cost);
bool model_has_source(const struct purchasing_model *model, const struct source *source);

/* model_money.c. The first two charge the last column, and the source may be NULL. */
void model_charge(struct purchasing_model *model, const struct source *source, int month,
                  double value_usd);
void model_charge_outlay(struct purchasing_model *model, const struct source *source,
                         const struct outlay *outlay, double times);
void model_charge_fixed(struct purchasing_model *model, int month, double value_usd);
void model_open_limits(struct purchasing_model *model);
/* Returns how far the objective may be above the added value, for breaking ties. */
double model_close_money(struct purchasing_model *model);

/* model_time.c */
void timetable_make(const struct purchasing_model *model, struct timetable *time);
double timetable_slice_start(const struct timetable *time, int month, int slice);

/* model_rounding.c */
void model_find_machines(struct purchasing_model *model);
/* Sets, by band, the spare chips as a share of one workload's. False if they are not known. */
bool model_find_spare_shares(const struct purchasing_model *model, int workload, int month,
                             double *shares);
void model_open_rent_row(struct purchasing_model *model, int month);
/* Each counts rent toward that row: the last column's, or a fixed amount. */
void model_count_rent(struct purchasing_model *model, int month, double usd);
void model_count_fixed_rent(struct purchasing_model *model, int month, double usd);

/* model_demand.c and model_gangs.c */
void model_add_standing_work(struct purchasing_model *model);
void model_add_gangs(struct purchasing_model *model);

/* model_supply.c */
void model_open_fleets(struct purchasing_model *model);
/* Each puts chips of the last column in a fleet's rows. */
void model_use_slot(struct purchasing_model *model, struct fleet *fleet, int month, int slot,
                    double chips);
void model_use_for_gang(struct purchasing_model *model, struct fleet *fleet, int pool, int month,
                        double hours, double chips);
/* The last column is a share of some work. Those that share `row` are together at most the staff's
 * column for the work's last month, if the fleet needs staff. Else a system could be run by a
 * sliver of a team. */
void model_use_staff(struct purchasing_model *model, const struct fleet *fleet, int month,
                     int *row);
/* The last column is this share of a stretch's standing work. The shares on a fleet are together at
 * most its number of smallest orders. Else a third of a rack could carry all of a small plan. */
void model_use_lots(struct purchasing_model *model, struct fleet *fleet, int first_month,
                    int end_month, double share);
void model_add_supply(struct purchasing_model *model);

#endif

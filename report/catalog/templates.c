#include "report/catalog/templates.h"

#include <stdlib.h>

struct template_column {
    const char *name;
    const char *guide;
};

static const struct template_column quotes[] = {
    {"provider", "Your company"},
    {"name", "Your reference for this offer. Use a row for each chip and term"},
    {"region", "Where the machines are"},
    {"instance", "Your name for the machine"},
    {"chip", "Such as H100 SXM, H200, B200 or GB200 NVL72"},
    {"chips_per_instance", "GPUs in one node"},
    {"network_gbps_per_gpu", "The cluster network for each GPU, in Gb/s"},
    {"purchase", "reserved, on-demand, spot, savings-plan, capacity-block, owned or api"},
    {"term_months", "The length of the commitment"},
    {"price", "Before tax"},
    {"unit", "Per GPU, node or rack, and per hour, month or year; or: whole contract"},
    {"currency", "Such as USD or EUR"},
    {"min_instances", "The fewest nodes at this price"},
    {"max_instances", "The most nodes at this price"},
    {"ramp", "If nodes come in stages, those held from each month: 1:8; 4:16 nodes"},
    {"price_ramp", "If the price changes, its value from each month: 1:2.30; 13:2.10"},
    {"upfront per node", "A fee on top of the price, paid at the start"},
    {"prepay_share", "The part of the contract's value that is paid ahead: 20%"},
    {"prepay_due", "signing, start, 30 days before, or a date"},
    {"prepay_credited", "The months that the prepayment pays: evenly, first or last"},
    {"payment_days", "Days to pay an invoice"},
    {"credits", "For the whole contract"},
    {"credits_expire", "A date, or a time from the start: 6 months"},
    {"support", "A share of the charges (5%), or an amount per month"},
    {"monthly fee", "Any fixed charge for the whole contract"},
    {"setup fee", "Any one-time charge for the whole contract"},
    {"storage per GB-month", "Fast shared storage; 0 if it is included"},
    {"egress per GB", "0 if it is free"},
    {"spare_instances", "Spare nodes kept ready"},
    {"spares_billed", "yes or no"},
    {"capacity_guaranteed", "yes or no"},
    {"available_from", "The day the machines are ready: 2027-03-01"},
    {"valid_until", "The day this offer lapses"},
    {"sla", "Uptime promised, and the remedy"},
    {"late_delivery", "The remedy if machines come late"},
    {"exit_rights", "How the contract can be ended early"},
    {"upgrade_rights", "Any right to move to newer chips"},
    {"notes", "Anything else"},
    {"model", "For a per-token service, the model. Leave the machine, term and price blank"},
    {"input price per 1M tokens", "For a per-token service"},
    {"output price per 1M tokens", "For a per-token service"},
    {0},
};

static const struct template_column chips[] = {
    {"chip", "A short name, which offers and scenarios use"},
    {"name", "The full name"},
    {"vendor", "Such as NVIDIA or AMD"},
    {"family", "Whose fitted constants apply: hopper, blackwell, cdna4 and so on; blank is other"},
    {"year", "Of its release"},
    {"memory_gb", "As the vendor labels it"},
    {"memory_tb_s", "Memory bandwidth"},
    {"tflops_bf16", "Dense, never sparse"},
    {"tflops_fp8", "Dense; blank if it has none"},
    {"tflops_fp4", "Dense; blank if it has none"},
    {"scale_up_gb_s_per_direction", "One chip's links together, in one direction"},
    {"scale_up_domain", "Chips on one such fabric; 1 for a PCIe card"},
    {"topology", "switched, ring, full-mesh, pair, pcie, torus-2d or torus-3d"},
    {"tdp_w", "Its power"},
    {"source", "Where the figures come from"},
    {0},
};

static const struct template_column instances[] = {
    {"provider", "Such as aws"},
    {"instance", "Exactly as the provider's price list names it"},
    {"chip", "As `gpuplan chips` lists them"},
    {"chips", "How many it has"},
    {"vcpus", "Needed to add up a price at Google"},
    {"ram_gib", "Needed to add up a price at Google"},
    {"scale_up_domain", "Chips on one NVLink or like fabric; 1 for PCIe cards"},
    {"network_gbps_total", "The cluster network of the whole instance"},
    {"fabric", "infiniband, roce, efa, tcpx, ici or ethernet"},
    {"source", "Where the figures come from"},
    {0},
};

static const struct template_column systems[] = {
    {"system", "A name for a server or rack to own"},
    {"chip", "As `gpuplan chips` lists them"},
    {"chips", "How many it has"},
    {"scale_up_domain", "Chips on one NVLink or like fabric"},
    {"price_usd_typical", "An estimate. A vendor's own price belongs in a quote"},
    {"network_storage_usd", "Its share of network, storage and installation"},
    {"power_kw", "IT load, before PUE"},
    {"cooling", "air or liquid"},
    {"network_gbps_per_gpu", "The cluster network"},
    {"lead_time_weeks", "From order to delivery"},
    {"as_of", "When the price was seen"},
    {"source", "Where the figures come from"},
    {0},
};

const char *const template_names[] = {"quotes", "chips", "instances", "systems", NULL};
static const struct template_column *const templates[] = {quotes, chips, instances, systems};

static void add_columns(const struct template_column *columns, struct table *sheet,
                        struct table *guide)
{
    for (const struct template_column *column = columns; column->name; column++) {
        table_add_column(sheet, (struct table_column)TEXT_COLUMN(column->name));
        table_add(guide, column->name);
        table_add(guide, column->guide);
    }
}

static void begin_tables(const char *name, struct table *sheet, struct table *guide)
{
    static const struct table_column guide_columns[] = {TEXT_COLUMN("Column"),
                                                        TEXT_COLUMN("What to enter")};
    *sheet = (struct table){.name = name};
    *guide = table_new("guide", guide_columns, COUNT_OF(guide_columns));
}

void template_tables(int which, struct table *sheet, struct table *guide)
{
    begin_tables(template_names[which], sheet, guide);
    add_columns(templates[which], sheet, guide);
}

void template_for_request(struct table *sheet, struct table *guide)
{
    static const struct template_column requested[] = {
        {REQUESTED_GPUS,
         "What we need at first. Leave the price blank in a row that you do not bid for"},
        {REQUESTED_START, "When we need it. If you cannot start then, fill in available_from"},
        {REQUESTED_GROWTH, "The GPUs that we expect to need later"},
        {0}};
    begin_tables(template_names[0], sheet, guide);
    add_columns(requested, sheet, guide);
    add_columns(quotes, sheet, guide);
}

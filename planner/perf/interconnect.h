/* The time of collectives, such as an all-gather. There are two tiers: a fast domain, such as an
 * NVLink node or a TPU slice, and the network between domains. */
#ifndef PLANNER_PERF_INTERCONNECT_H
#define PLANNER_PERF_INTERCONNECT_H

#include "planner/catalog/hardware.h"
#include "planner/perf/constants.h"

/* Rates are what one chip reaches, in one direction. */
struct interconnect {
    int domain;
    enum topology topology;
    double link_bytes_per_s;
    double network_bytes_per_s;

    double host_bytes_per_s;
    double collective_s; /* latency for each doubling of the ranks */
    double hop_s;        /* latency of leaving the domain */
};

/* The ranks of a collective: `local` of them in each of `domains` domains. */
struct group {
    double local;
    double domains;
    bool on_one_axis; /* on a torus, it can use the links of only one axis */
};

struct interconnect interconnect_for_training(const struct constants *k,
                                              const struct hardware *hardware);
struct interconnect interconnect_for_serving(const struct constants *k,
                                             const struct hardware *hardware);

/* How a collective's ranks are spread over domains, when each is `stride` chips from the next. */
struct group interconnect_group(const struct interconnect *net, double ranks, double stride);
/* A small group on a mesh or a torus reaches only some of a chip's links. */
double interconnect_link_bytes_per_s(const struct interconnect *net, struct group group);
/* An all-gather or a reduce-scatter of `bytes` in all. An all-reduce is one of each. */
double interconnect_gather_s(const struct interconnect *net, struct group group, double bytes);
/* The two parts of a gather's time. */
double interconnect_transfer_s(const struct interconnect *net, struct group group, double bytes);
double interconnect_latency_s(const struct interconnect *net, struct group group);
/* Each chip sends each of its tokens to `fan_out` ranks, crossing once to any other domain. */
double interconnect_all_to_all_s(const struct interconnect *net, struct group group,
                                 double token_bytes, double fan_out);
/* The time to send `bytes` from one pipeline stage to the next, in a job of `chips`. */
double interconnect_send_s(const struct interconnect *net, double chips, double bytes);

#endif

#include "planner/perf/interconnect.h"

#include <math.h>

enum { MESH_LINKS = 7 };

static bool goes_through_tcp(const struct hardware *hardware)
{
    return hardware->fabric == FABRIC_ETHERNET || hardware->fabric == FABRIC_TCPX;
}

static struct interconnect at_shares(const struct constants *k, const struct hardware *hardware,
                                     double link_share, double network_share, double hop_us)
{
    double network_gb_s = double_min(hardware->network_gbps / 8, hardware->link_gb_s);
    if (goes_through_tcp(hardware))
        network_share *= hardware->fabric == FABRIC_TCPX ? k->tcpx_share : k->ethernet_share;
    return (struct interconnect){
        .domain = hardware->domain,
        .topology = hardware->topology,
        .link_bytes_per_s = hardware->link_gb_s * BYTES_PER_GB * link_share,
        .network_bytes_per_s = network_gb_s * BYTES_PER_GB * network_share,
        .host_bytes_per_s = hardware_pcie_gb_s(hardware->chip) * BYTES_PER_GB * link_share,
        .hop_s = hop_us * 1e-6 * (goes_through_tcp(hardware) ? k->ethernet_latency : 1),
    };
}

struct interconnect interconnect_for_training(const struct constants *k,
                                              const struct hardware *hardware)
{
    struct interconnect net =
        at_shares(k, hardware, k->train_link_share, k->train_network_share, k->train_domain_hop_us);
    net.collective_s = k->train_collective_us * 1e-6;

    return net;
}

struct interconnect interconnect_for_serving(const struct constants *k,
                                             const struct hardware *hardware)
{
    double link_share =
        hardware->topology == TOPOLOGY_PCIE ? k->serve_pcie_share : k->serve_link_share;
    struct interconnect net =
        at_shares(k, hardware, link_share, k->serve_network_share, k->serve_hop_us);
    net.collective_s = k->serve_collective_us * 1e-6;

    return net;
}

struct group interconnect_group(const struct interconnect *net, double ranks, double stride)
{
    double local = double_min(ranks, double_max(1, floor(net->domain / stride)));
    double domains = ceil(ranks / local);
    return (struct group){.local = ranks / domains, .domains = domains};
}

double interconnect_link_bytes_per_s(const struct interconnect *net, struct group group)
{
    double share = 1;
    if (net->topology == TOPOLOGY_FULL_MESH) /* a small group may do better over the network */
        return double_max(net->network_bytes_per_s,
                          net->link_bytes_per_s *
                              double_min(1, double_max(1, group.local - 1) / MESH_LINKS));
    if (group.on_one_axis && net->topology == TOPOLOGY_TORUS_2D)
        share = 1.0 / 2;
    else if (group.on_one_axis && net->topology == TOPOLOGY_TORUS_3D)
        share = 1.0 / 3;
    return net->link_bytes_per_s * share;
}

double interconnect_transfer_s(const struct interconnect *net, struct group group, double bytes)
{
    double inside_s = bytes * (1 - 1 / group.local) / interconnect_link_bytes_per_s(net, group);
    if (group.domains <= 1)
        return inside_s;
    return double_max(inside_s,
                      bytes * (1 - 1 / group.domains) / (group.local * net->network_bytes_per_s));
}

double interconnect_latency_s(const struct interconnect *net, struct group group)
{
    return net->collective_s * log2(group.local * group.domains) +
           net->hop_s * sqrt(group.domains - 1);
}

double interconnect_gather_s(const struct interconnect *net, struct group group, double bytes)
{
    if (group.local * group.domains <= 1)
        return 0;
    return interconnect_transfer_s(net, group, bytes) + interconnect_latency_s(net, group);
}

double interconnect_all_to_all_s(const struct interconnect *net, struct group group,
                                 double token_bytes, double fan_out)
{
    double leaving = fan_out * (1 - 1 / (group.local * group.domains));
    double inside_s = token_bytes * leaving / interconnect_link_bytes_per_s(net, group);
    if (group.domains <= 1)
        return inside_s;
    double other_domains = (group.domains - 1) * (1 - pow(1 - 1 / group.domains, fan_out));
    return double_max(inside_s, token_bytes * other_domains / net->network_bytes_per_s);
}

double interconnect_send_s(const struct interconnect *net, double chips, double bytes)
{
    if (chips > net->domain)
        return bytes / net->network_bytes_per_s;
    return bytes / interconnect_link_bytes_per_s(net, (struct group){2, 1, true});
}

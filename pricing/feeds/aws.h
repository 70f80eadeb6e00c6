/* AWS's price lists, and its names for places. */
#ifndef PRICING_FEEDS_AWS_H
#define PRICING_FEEDS_AWS_H

#include "pricing/feeds/feed.h"

feed_reader aws_read_offer_json, aws_read_offer_csv, aws_read_products;
feed_reader aws_read_savings_json, aws_read_savings_csv;
feed_reader aws_read_spot_history, aws_read_spot_advisor;
feed_reader aws_read_web_file;
feed_reader aws_read_block_offerings;

/* Each gives a region's code, or NULL. */
const char *aws_region_at(const char *location);      /* "US East (N. Virginia)" */
const char *aws_region_billed_as(const char *prefix); /* "USE2" */
/* The region of a zone such as us-east-1a. A Local Zone is a region of its own. */
struct label aws_region_of_zone(const char *zone);
/* The code if there is one, else the location's. A location that is not known is noted. */
const char *aws_region(struct batch *batch, const char *code, const char *location);

#endif

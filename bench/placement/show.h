// A placement for people and for scripts.
#pragma once

#include <stdio.h>

#include "bench/placement/placement.h"

void placement_print_table(FILE *stream, const Node *node, const Placement *placement);
void placement_print_json(FILE *stream, const Placement *placement);

// Both pictures have a row for each L3 cache, and in it a cell for each core with its rank.
void placement_print_picture(FILE *stream, const Node *node, const Placement *placement);
void placement_print_svg(FILE *stream, const Node *node, const Placement *placement);

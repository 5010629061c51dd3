// Finds a node's GPUs.
#pragma once

#include "bench/placement/node.h"

// From the devices of node->topology.
void node_find_gpus(Node *node);

// Apart from partition.h, so that commands that start no ranks need not load MPI.
#pragma once

// With fewer cells than this per rank there is nothing to gain, and the cells stay where they are.
enum { FEWEST_CELLS_TO_PARTITION = 16 };

typedef enum {
    PARTITION_GRAPH,   // compact parts of equal work
    PARTITION_STRIPES, // two separate ranges of global ids for each rank: a poor cut, for checks
} PartitionMethod;

// What the results say, in words. Release each text with free().
#pragma once

#include "reports/analysis/analysis.h"
#include "verify/bitwise.h"

// Only a study in which every point of Lockstep's was compared and agreed is said to have passed.
bool answer_is_pass(const Tally *tally);

char *answer_on_bits(const Tally *tally);

// The fastest row, what it gains and how it scales. null if no row can be ranked.
char *answer_on_speed(const Group *group);

// Adds a sentence for each kind of time that is to be taken with care.
void answer_on_caveats(const Analysis *analysis, Words *sentences);

// Such as "32,768 cells, order 4, 10 steps"; empty if no launch completed.
char *answer_on_size(const Group *group);

// How far the prediction is from the measured points.
char *answer_on_prediction(const json_t *prediction);

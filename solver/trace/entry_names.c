#include "solver/trace/entry_names.h"

#include <stdio.h>
#include <stdlib.h>

#include "solver/files/draft.h"

static void print_variable(FILE *stream, Sizes sizes, int variable) {
    if (variable == 0)
        fputs("density", stream);
    else if (variable <= sizes.dimension)
        fprintf(stream, "momentum_%c", "xyz"[variable - 1]);
    else if (variable < sizes.variables)
        fputs("energy", stream);
    else
        fprintf(stream, "scalar_%d", variable - sizes.variables + 1);
}

static void print_coefficient(FILE *stream, Sizes sizes, int entry) {
    int polynomial = entry / sizes.terms;
    int term = entry % sizes.terms;
    int of_flow = sizes.flow_sheets * sizes.variables;
    print_variable(stream, sizes,
                   polynomial < of_flow ? polynomial % sizes.variables
                                        : polynomial - of_flow + sizes.variables);
    if (polynomial < of_flow && sizes.flow_sheets > 1)
        fprintf(stream, " for side %d", polynomial / sizes.variables);
    fputs(term == 0 ? ", constant term" : ", coefficient of", stream);
    for (int axis = 0; axis < sizes.dimension; axis++) {
        int exponent = term_exponent(sizes.dimension, term, axis);
        if (exponent > 0)
            fprintf(stream, " %c", "xyz"[axis]);
        if (exponent > 1)
            fprintf(stream, "^%d", exponent);
    }
}

static void print_gradient(FILE *stream, Sizes sizes, int entry) {
    int quantity = entry / (1 + sizes.dimension);
    int slope = entry % (1 + sizes.dimension);
    if (quantity < sizes.dimension)
        fprintf(stream, "velocity_%c", "xyz"[quantity]);
    else
        fputs("temperature", stream);
    if (slope > 0)
        fprintf(stream, ", slope along %c", "xyz"[slope - 1]);
}

json_t *entry_names(CellRecord record, Sizes sizes) {
    json_t *names = json_array();
    for (int entry = 0; entry < record_width(record, sizes); entry++) {
        Text text;
        text_open(&text);
        if (record == RECORD_POLYNOMIAL)
            print_coefficient(text.stream, sizes, entry);
        else if (record == RECORD_GRADIENT)
            print_gradient(text.stream, sizes, entry);
        else if (record == RECORD_CASCADE)
            fputs("level", text.stream);
        else
            print_variable(text.stream, sizes, entry);
        json_array_append_new(names, json_string(text_piece(&text).bytes));
        text_free(&text);
    }
    return names;
}

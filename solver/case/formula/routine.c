// Evaluates formulas one operation at a time over many points, so that the loops are vectorised.
#include <math.h>
#include <stdlib.h>

#include "solver/base/memory.h"
#include "solver/base/portable_math.h"
#include "solver/case/formula/graph.h"

// A comparison does not hide an operand that is not a number.
static double truth(bool holds, double a, double b) {
    return isnan(a) || isnan(b) ? (double)NAN : holds ? 1 : 0;
}

#define EACH(name, expression)                                                                     \
    case name:                                                                                     \
        for (size_t i = 0; i < count; i++) {                                                       \
            double a = first[i];                                                                   \
            [[maybe_unused]] double b = second[i];                                                 \
            results[i] = (expression);                                                             \
        }                                                                                          \
        break

void operation_apply(Operation operation, size_t count, const double *first, const double *second,
                     const double *third, double *results) {
    switch (operation) {
        EACH(OP_NEGATE, -a);
        EACH(OP_ABS, fabs(a));
        EACH(OP_SIGN, a > 0 ? 1 : a < 0 ? -1 : a);
        EACH(OP_FLOOR, floor(a));
        EACH(OP_CEIL, ceil(a));
        EACH(OP_SQRT, sqrt(a));
        EACH(OP_EXP, portable_exp(a));
        EACH(OP_LOG, portable_log(a));
        EACH(OP_SIN, portable_sincos(a).sin);
        EACH(OP_COS, portable_sincos(a).cos);
        EACH(OP_TAN, portable_tan(a));
        EACH(OP_ASIN, portable_atan2(a, sqrt((1 - a) * (1 + a))));
        EACH(OP_ACOS, portable_atan2(sqrt((1 - a) * (1 + a)), a));
        EACH(OP_ATAN, portable_atan2(a, 1));
        EACH(OP_SINH, portable_sinh(a));
        EACH(OP_COSH, (portable_exp(a) + portable_exp(-a)) / 2);
        EACH(OP_TANH, portable_tanh(a));
        EACH(OP_ERF, portable_erf(a));
        EACH(OP_ADD, a + b);
        EACH(OP_SUBTRACT, a - b);
        EACH(OP_MULTIPLY, a * b);
        EACH(OP_DIVIDE, a / b);
        EACH(OP_POWER, portable_pow(a, b));
        EACH(OP_MOD, a - b * floor(a / b));
        EACH(OP_MIN, a <= b || isnan(a) ? a : b);
        EACH(OP_MAX, a >= b || isnan(a) ? a : b);
        EACH(OP_ATAN2, portable_atan2(a, b));
        EACH(OP_LESS, truth(a < b, a, b));
        EACH(OP_AT_MOST, truth(a <= b, a, b));
        EACH(OP_EQUAL, truth(a == b, a, b));
        EACH(OP_UNEQUAL, truth(a != b, a, b));
        EACH(OP_SELECT, isnan(a) ? a : a != 0 ? b : third[i]);
    default:
        break;
    }
}

Routine routine_create(const Graph *graph, int result_count, const int *results) {
    Routine routine = {NEW(Node, graph->count), NEW(int, result_count), 0, result_count};
    bool *needed = graph_needed(graph, result_count, results);
    int *renumbered = NEW(int, graph->count);
    for (int index = 0; index < graph->count; index++) {
        if (!needed[index])
            continue;
        Node node = graph->nodes[index];
        for (int at = 0; at < operand_count(node.operation); at++)
            node.operands[at] = renumbered[node.operands[at]];
        renumbered[index] = routine.count;
        routine.nodes[routine.count++] = node;
    }
    for (int at = 0; at < result_count; at++)
        routine.results[at] = renumbered[results[at]];
    free(renumbered);
    free(needed);
    return routine;
}

// `rows` is [nodes][count].
static void fill_rows(const Routine *routine, size_t count, const Vector3 *positions, double time,
                      double *rows) {
    for (int index = 0; index < routine->count; index++) {
        const Node *node = &routine->nodes[index];
        double *row = rows + (size_t)index * count;
        if (node->operation > OP_NUMBER)
            operation_apply(node->operation, count, rows + (size_t)node->operands[0] * count,
                            rows + (size_t)node->operands[1] * count,
                            rows + (size_t)node->operands[2] * count, row);
        else if (node->operation < OP_T)
            for (size_t i = 0; i < count; i++)
                row[i] = positions[i].at[node->operation];
        else
            for (size_t i = 0; i < count; i++)
                row[i] = node->operation == OP_T ? time : node->number;
    }
}

void routine_run(const Routine *routine, size_t count, const Vector3 *positions, double time,
                 size_t stride, double *values) {
    if (routine->count == 0)
        return;
    double rows[2 * MAX_NODES];
    size_t most = 2 * (size_t)MAX_NODES / (size_t)routine->count;
    for (size_t start = 0; start < count; start += most) {
        size_t width = count - start < most ? count - start : most;
        fill_rows(routine, width, positions + start, time, rows);
        for (int result = 0; result < routine->result_count; result++)
            for (size_t i = 0; i < width; i++)
                // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): results are nodes
                values[(start + i) * stride + (size_t)result] =
                    rows[(size_t)routine->results[result] * width + i];
    }
}

void routine_free(Routine *routine) {
    free(routine->nodes);
    free(routine->results);
}
